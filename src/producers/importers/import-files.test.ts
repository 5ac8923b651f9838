import { createHash } from 'node:crypto';
import { mkdirSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import {
  HEADER,
  inspectSample,
  jsonLog,
  memberOf,
  newImporter,
  saved,
  zipOf,
} from '../../../test/import.ts';
import { scratch } from '../../../test/scratch.ts';
import { keysHolding, readerOf, withdrawFrom } from '../../../test/withdrawal.ts';
import { findMentions } from '../../archive/withdrawal/mentions.ts';
import { planWithdrawal } from '../../archive/withdrawal/withdraw.ts';
import { dryLedger } from './ledger.ts';
import { digestOf, originsByContent } from './origin.ts';

const KEY = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`;
const logOf = (...samples) => saved('log.json', jsonLog(samples));
const scored = (value) => logOf(inspectSample(1, { scores: { match: { value } } }));

describe('importing again', () => {
  test('adds nothing under another name, container or screening', async () => {
    const { run, records } = await newImporter();
    const sample = inspectSample(1, { messages: [{ role: 'user', content: 'I am ann@lab.org' }] });
    await run(logOf(sample));
    const zip = await zipOf([['header.json', HEADER], memberOf(sample)]);
    const copies = [
      saved('b.eval', zip),
      saved('c.gz', gzipSync(zip)),
      saved('d', gzipSync(jsonLog([sample]))),
    ];
    const screening = { credentials: false, personal: 'mask' };
    expect(await run(copies, { screening })).toMatchObject({ sealed: 0, skipped: 3, problems: [] });

    const sha256 = createHash('sha256')
      .update(jsonLog([sample]))
      .digest('hex');
    expect((await records()).map(({ body }) => body.source)).toMatchObject([
      { format: 'inspect', file: { name: 'log.json', sha256 }, position: '/samples/0' },
    ]);
  });

  test('adds only what a file has gained, and keeps identical samples apart', async () => {
    const { run } = await newImporter();
    const [one, two] = [inspectSample(1), inspectSample(2)];
    expect(await run(logOf(one, one))).toMatchObject({ sealed: 2, skipped: 0 });
    expect(await run(logOf(two, one, one, one))).toMatchObject({
      sealed: 2,
      skipped: 2,
      revised: 0,
    });
  });

  test('seals each rescoring as a revision of the last, and no older file again', async () => {
    const { run, records } = await newImporter();
    expect(await run(['I', 'P', 'C'].map(scored))).toMatchObject({ sealed: 3, revised: 2 });
    expect(await run(['P', 'I', 'C'].map(scored))).toMatchObject({
      sealed: 0,
      skipped: 3,
      superseded: 2,
    });
    const [first, second, third] = await records();
    expect(first.body.revises).toBeUndefined();
    expect(second.body.revises).toEqual({ id: first.id, sha256: first.sha256 });
    expect(third.body).toMatchObject({ revises: { id: second.id }, scores: [{ value: 'C' }] });
  });

  test('seals a change of metadata, and says so of a change that makes no revision', async () => {
    const { run } = await newImporter();
    const sample = inspectSample(1, { metadata: { level: 1, key: KEY }, events: [{ event: 'a' }] });
    await run(logOf(sample));
    const notices = [];
    const onNotice = (_, notice) => notices.push(notice);
    const grown = logOf(sample, inspectSample(2));
    expect(await run(grown, { onNotice })).toMatchObject({ skipped: 1, differing: 0 });
    const replayed = logOf({ ...sample, events: [{ event: 'b' }] });
    expect(await run(replayed, { onNotice })).toMatchObject({ sealed: 0, differing: 1 });
    expect(notices).toEqual([
      expect.stringContaining('events in /samples/0'),
      expect.stringContaining('header is not sealed again'),
    ]);
    expect(await run(logOf({ ...sample, metadata: { level: 2 } }))).toMatchObject({ revised: 1 });
  });

  test('makes one chain of two rescorings that race', async () => {
    const { run, records } = await newImporter();
    await run(scored('I'));
    await Promise.all([run(scored('P')), run(scored('C')), run(scored('C'))]);
    const chain = await records();
    expect(chain.map(({ body }) => body.scores[0].value).sort()).toEqual(['C', 'I', 'P']);
    expect(chain.map(({ body }) => body.revises?.id)).toEqual([
      undefined,
      chain[0].id,
      chain[1].id,
    ]);
  });

  test.each([0, 1, 2])('a withdrawal of revision %i takes the others with it', async (place) => {
    const { archive, run, records } = await newImporter();
    const said = (id, content, value) =>
      inspectSample(id, { messages: [{ role: 'user', content }], scores: { match: { value } } });
    await run(
      ['I', 'P', 'C'].map((value) => logOf(said(1, 'Ingrid', value), said(2, 'Olav', value))),
    );
    const chain = (await records()).filter(({ body }) => body.source.ids.sample === 1);
    const request = { ids: [chain[place].id], reason: 'personal-data', revisions: false };
    expect((await planWithdrawal(await readerOf(archive.store), request)).targets).toHaveLength(1);
    await withdrawFrom(archive, [chain[place]]);
    expect(await keysHolding(archive.store, 'Ingrid')).toEqual([]);
    expect(await keysHolding(archive.store, 'Olav')).toHaveLength(3);
  });

  test("keeps a run's error out of the header, which another sample's record holds", async () => {
    const { archive, run } = await newImporter();
    const header = { ...HEADER, status: 'error', error: { message: 'No such user: Ingrid' } };
    const notices = [];
    const onNotice = (_, notice) => notices.push(notice);
    await run(saved('log.json', jsonLog([inspectSample(1)], header)), { onNotice });
    expect(await keysHolding(archive.store, 'Ingrid')).toEqual([]);
    expect(notices).toEqual([expect.stringContaining('error is not sealed')]);
  });

  test.each([0, 1])('never revives a sample once record %i of it is withdrawn', async (place) => {
    const { archive, run, records } = await newImporter();
    await run(['I', 'P'].map(scored));
    await withdrawFrom(archive, [(await records())[place]]);
    expect(await run(['I', 'P'].map(scored))).toMatchObject({ sealed: 0, skipped: 2 });
    expect(await run(scored('C'))).toMatchObject({ sealed: 0, withdrawn: 1 });
  });

  test('finishes an import that was stopped, which kept all that it had begun', async () => {
    const { run, records } = await newImporter();
    const samples = Array.from({ length: 20 }, (_, id) => inspectSample(id));
    const path = saved('a.eval', await zipOf([['header.json', HEADER], ...samples.map(memberOf)]));
    const stop = new AbortController();
    let reads = 0;
    const onProgress = () => ++reads === 7 && stop.abort();
    expect(await run(path, { signal: stop.signal, onProgress })).toMatchObject({
      stopped: true,
      sealed: 5,
    });
    expect(await records()).toHaveLength(5);
    expect(await run(path)).toMatchObject({ stopped: false, sealed: 15, skipped: 5 });
  });

  test('rests on digests that no release may change', () => {
    const expected = createHash('sha256').update('{2,"b",[2,null,1,"a","x"').digest('hex');
    expect(digestOf({ b: [1, null], a: 'x' })).toBe(expected);
    const originOf = originsByContent('chat');
    expect([{ a: 1 }, { a: '1' }, { a: 1 }].map((one) => originOf(one)[2])).toEqual([0, 0, 1]);
  });
});

test('a dry run counts as the real one does, and leaves the archive alone', async () => {
  const { archive, run, records } = await newImporter();
  await run(scored('I'));
  const paths = [scored('I'), scored('C'), scored('C'), logOf(inspectSample(2))];
  const withLedger = async (use) =>
    use(await dryLedger(await readerOf(archive.store), archive.env));
  const dry = await run(paths, { withLedger });
  expect(await records()).toHaveLength(1);
  expect(dry).toMatchObject({ sealed: 2, skipped: 2, revised: 1 });
  expect(await run(paths)).toEqual(dry);
});

test("a sample is cited by its log's result, and its file's name and hash are no quote", async () => {
  const { archive, run, records } = await newImporter();
  await run(logOf(...[1, 2].map((id) => inspectSample(id, { input: `${id}`, messages: [] }))));
  const [{ id }] = await records();
  const reader = await readerOf(archive.store);
  const mentions = async (common) =>
    (await findMentions(reader, [await reader.lookUp(id)], { common })).records;
  expect(await mentions(false)).toMatchObject([{ type: 'result', cites: [id], quotes: [] }]);
  expect(await mentions(true)).toMatchObject([{ quotes: [id] }, { quotes: [id] }]);
});

test('a value that nests too deeply to keep is never dropped in silence', async () => {
  const nested = (depth) => `${'['.repeat(depth)}${']'.repeat(depth)}`;
  const lines = [300, 100_000].map(
    (depth) => `{"messages": [{"role": "user"}], "x": ${nested(depth)}}`,
  );
  const notices = [];
  const onNotice = (_, notice) => notices.push(notice);
  const report = await (await newImporter()).run(saved('log', lines.join('\n')), { onNotice });
  expect(report).toMatchObject({ sealed: 2, problemCount: 0 });
  expect(notices).toEqual(['A note replaces a value of line 2 that nests too deeply.']);
});

test('a failing archive ends the import with its error', async () => {
  const { run } = await newImporter();
  const ledger = { deriveId: () => '0'.repeat(32), find: async () => undefined };
  const seal = () => Promise.reject(new Error('The disk is full.'));
  const withLedger = (use) => use({ ...ledger, seal });
  await expect(run(scored('C'), { withLedger })).rejects.toThrow('The disk is full.');
});

test('a log that is cut short is not called empty, and only logs show progress', async () => {
  const { run } = await newImporter();
  const folder = scratch();
  saved('cut.json', jsonLog([inspectSample(1)]).slice(0, -30), folder);
  saved('notes.txt', 'Remember the milk.', folder);
  const shown = new Set();
  const onProgress = (path) => shown.add(basename(path));
  const report = await run(folder, { onProgress, onNotice: () => expect.unreachable() });
  expect(report).toMatchObject({ sealed: 0, problemCount: 1 });
  expect([...shown]).toEqual(['cut.json']);
});

describe('a folder', () => {
  test('is read on without a wait for the archive after a small file', async () => {
    const { run } = await newImporter();
    const folder = scratch();
    const sizes = [1, 600, 1, 1];
    for (const [n, size] of sizes.entries()) {
      saved(`${n}`, `{"messages":[{"role":"user","content":"Hi ${n}"}]}\n`.repeat(size), folder);
    }
    const ledger = await dryLedger(undefined, {});
    // The first seal ends only once another has begun.
    let release;
    const seal = async (...record) => {
      if (release) release();
      else
        await new Promise((resolve) => {
          release = resolve;
        });
      return ledger.seal(...record);
    };
    const report = await run(folder, { withLedger: (use) => use({ ...ledger, seal }) });
    expect(report.files.map(({ sealed }) => sealed)).toEqual(sizes);
  });

  test('has a problem for each compressed file that cannot be read', async () => {
    const { run } = await newImporter();
    const folder = scratch();
    saved('a.zip', (await zipOf([['header.json', HEADER]])).subarray(0, 60), folder);
    saved('b.gz', gzipSync(jsonLog([])).subarray(0, 14), folder);
    saved('c.zst', Buffer.from('28b52ffd0000', 'hex'), folder);
    saved('notes.gz', gzipSync('Remember the milk.'), folder);
    const { problems, passedOver } = await run(folder);
    expect(problems.map(({ path }) => basename(path))).toEqual(['a.zip', 'b.gz', 'c.zst']);
    expect(passedOver.map(({ path }) => basename(path))).toEqual(['notes.gz']);
  });

  test('is read to any depth, naming what it passes over, and never into an archive', async () => {
    const { run, records } = await newImporter();
    const folder = scratch();
    for (const name of ['deep', 'archive', '.git']) mkdirSync(join(folder, name));
    symlinkSync(folder, join(folder, 'deep/loop'));
    saved('deep/run.json', jsonLog([inspectSample(1)]), folder);
    saved('deep/run-scored.json', jsonLog([inspectSample(1, { scores: {} })]), folder);
    saved('archive/onrecord.json', '{}', folder);
    saved('archive/log.json', jsonLog([inspectSample(2)]), folder);
    saved('notes.txt', 'Remember the milk.', folder);

    const report = await run(folder);
    expect(report).toMatchObject({ sealed: 2, revised: 1, problems: [] });
    expect(report.passedOver.map(({ path }) => basename(path))).toEqual([
      '.git',
      'archive',
      'notes.txt',
    ]);
    expect((await records())[1].body.source.file.name).toBe('run-scored.json');
  });

  test('is a problem when it holds no log, or an .eval that cannot be read', async () => {
    const { run } = await newImporter();
    const folder = scratch();
    expect((await run(folder)).problems).toMatchObject([{ code: 'UNKNOWN_FORMAT' }]);
    saved('cut.eval', (await zipOf([['header.json', HEADER]])).subarray(0, 60), folder);
    expect((await run(folder)).problems).toMatchObject([
      { message: expect.stringMatching(/cut short/) },
    ]);
  });
});

test.each([
  ['', /is empty/],
  ['a,b\n1,2\n', /text, but not JSON/],
  ['\0\x01\x02\x03', /binary data/],
  ['{"colour":"secret"}\n{"colour":1}', /JSON Lines.* keys "colour"\./],
  ['[{"size":1}]', /a JSON array.* keys "size"/],
])('the unknown format %j is described, and opens no archive', async (content, seen) => {
  const { run } = await newImporter();
  const withLedger = () => expect.unreachable();
  const [problem] = (await run(saved('file', content), { withLedger })).problems;
  expect(problem.code).toBe('UNKNOWN_FORMAT');
  expect(problem.message).toMatch(seen);
  expect(problem.fix).toContain('Inspect');
});
