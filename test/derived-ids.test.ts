// A retry under a later release must find the record that this one sealed, so what each id is
// derived from may never change.
import { expect, onTestFinished, test, vi } from 'vitest';
import { openArchive } from '../src/apps/library/index.ts';
import { SigningKey } from '../src/archive/signing-key.ts';
import { DiskStore } from '../src/archive/stores/disk.ts';
import { toBase64, toHex } from '../src/log/bytes.ts';
import { seal } from '../src/process/release/publication.ts';
import { sealExamples } from '../src/producers/symposium/examples.ts';
import { newArchive } from './archive.ts';
import { newDesk } from './desk.ts';
import { harnessLine, inspectSample, jsonLog, newImporter, saved } from './import.ts';
import { newQuiz } from './plan.ts';
import { QUESTION, withRegisters } from './registers.ts';
import { releaseDraft } from './release.ts';
import { scratch } from './scratch.ts';
import { exportOf, spanWith } from './spans.ts';

/** Each distinct origin that `work` derives an id from, with `ID` in place of an id. */
async function originsOf(work) {
  const spy = vi.spyOn(SigningKey.prototype, 'deriveId');
  onTestFinished(() => spy.mockRestore());
  await work();
  const ids = new Set(spy.mock.results.map(({ value }) => value));
  const origins = spy.mock.calls.map((origin) => origin.map((one) => (ids.has(one) ? 'ID' : one)));
  return [...new Set(origins.map((origin) => JSON.stringify(origin)))]
    .sort()
    .map((text) => JSON.parse(text));
}

// These were worked out in Python.
test('a saved key still gives the same ids, and the same keys for other uses', () => {
  const material = toBase64(Uint8Array.of(1, ...new Uint8Array(32)));
  const key = SigningKey.parse(['PRIVATE', 'KEY', 'a', 'f42caaea', material].join('+'), 'It');
  expect(key.deriveId('desk-act', 7, 'é')).toBe('91a839d162c701873f2d7c46d1fc08a3');
  expect(toHex(key.deriveSeed('test'))).toBe(
    '56aae5d714cf39aed58fb37ac1ee34f630a7cd426ff4915e539e6f67eb7be0ce',
  );
});

test('an imported sample or result has the origin that it had', async () => {
  const { run } = await newImporter();
  const messages = [{ role: 'user', content: 'Hei?' }];
  const greeting = { prompt: { raw: 'Greet' }, response: { output: 'Hei' }, success: true };
  const span = spanWith({ 'gen_ai.operation.name': 'chat', 'gen_ai.request.model': 'small' });
  const files = [
    saved('inspect.json', jsonLog([inspectSample(1)])),
    saved('samples.jsonl', harnessLine(0, 'B')),
    saved('chat.jsonl', JSON.stringify({ messages })),
    saved('traces.json', JSON.stringify(exportOf(span))),
    saved(
      'foo.json',
      JSON.stringify({ evalId: 'E', results: { version: 3, results: [greeting] } }),
    ),
  ];
  expect(await originsOf(() => run(files))).toEqual([
    ['edition', '2ddec66de1f1c16b36c6fbb3d8cee157f110bc873bd55817939c822457722a21'],
    ['edition', '5446499d92e03700deddd5c3211469638b9bfc50d0ba436941e5ffc1c474d50e'],
    ['edition', '8335c0b2a1080a1b4f5063bc2d1a583c6fb851a6dba2438d6f344fe444ab7a77'],
    ['result', 0, 'inspect', '47ad6c07227d23aa89562a635fea33ea9d41937507ce26aa23c4e00fe6a28dd7', 0],
    ['result', 0, 'lm-eval', '531c532d2d1ef570b335f7978a97575f482bafbf43fd1d63f8919a9f4e45814e', 0],
    [
      'result',
      0,
      'promptfoo',
      '8b53e51928dc5b68ebbd4502446719c2049ad2c168d6e9e4c77bca70e289e4e8',
      0,
    ],
    ['sample', 0, 'inspect', 'T', 'mockllm/model', 'R', '1', '1', 0],
    ['sample', 0, 'lm-eval', '75687aad127474755672c3c761913e66e3db2ca03d5400b410f946184b441c85', 0],
    [
      'sample',
      0,
      'openai-messages',
      'bc8715936ba50f51094e78a39865f73c731f6c7f83c772bd88e3b291427c45bb',
      0,
    ],
    ['sample', 0, 'otel', '0af7651916cd43dd8448eb211c80319c', '00f067aa0ba902b7'],
    [
      'sample',
      0,
      'promptfoo',
      '0cca1733922eae6131ff2c33dfc0a0be63d510237fe06a5a38538ce2a376d462',
      0,
    ],
  ]);
});

test('a plan, its runs and its result have the origins that they had', async () => {
  const quiz = await newQuiz(() => 'right', { cases: 1 });
  expect(await originsOf(quiz.run)).toEqual([
    ['plan', '685d948c4f3b6fc04d3dc6542c33be6f2a64302dfb282c025362ca0b6dd8bcfc', 0],
    ['result', 'ID'],
    ['run', 'ID', 0],
    ['test', '0'.repeat(64), 'a'],
  ]);
});

test("the Desk's acts and a release have the origins that they had", async () => {
  async function release() {
    const office = await newDesk({ skeleton: null });
    await seal(office.writer, (await releaseDraft(office)).body);
  }
  expect(await originsOf(release)).toEqual([
    ['desk-act', 0],
    ['desk-act', 1],
    ['desk-act', 2],
    ['release', 'deploy', '1'],
  ]);
});

test("a register's entry, an example and a named seal have the origins that they had", async () => {
  async function sealEach() {
    await withRegisters(await newArchive(), async (registers, writer) => {
      const { id } = await registers.open(QUESTION);
      await registers.change(id, { status: 'settled', note: 'It is.' });
      await sealExamples(writer);
    });
    const { store } = await newArchive({ store: new DiskStore(scratch()), env: process.env });
    const archive = await openArchive(store.location);
    const messages = [{ role: 'user', content: [{ type: 'text', text: 'Hei?' }] }];
    await archive.sealTranscript({ source: { format: 'app' }, messages }, { idempotencyKey: 'a' });
    await archive.close();
  }
  expect(await originsOf(sealEach)).toEqual([
    ['example', '1d4fe5eb8c1b22cd5f8d53caea154b93'],
    ['example', 'd2acaf826adfcae246e9af3d1d390396'],
    ['library', 'transcript', 'a'],
    ['question', 'change', 'ID'],
    [
      'question',
      'open',
      '{"act":"open","layer":"archive","title":"Is one disk enough?","fields":{"condition":"A year with no loss."},"cites":[]}',
    ],
  ]);
});
