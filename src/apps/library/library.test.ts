import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import * as classic from 'zod';
import * as mini from 'zod/mini';
import { all } from '../../../test/archive.ts';
import { sha256 } from '../../../test/bundle.ts';
import { newLibraryArchive } from '../../../test/library.ts';
import { scratch } from '../../../test/scratch.ts';
import { defineKind, openArchive, verify } from './index.ts';

const definition = (z = mini) => ({
  type: 'x-tally',
  body: z.object({ counts: z.array(z.number()), total: z.number(), note: z.optional(z.string()) }),
  parts: ['/body/note'],
  summary: ({ counts }) => ({ counts: counts.length }),
  checks: {
    X_TOTAL: ({ counts, total }) =>
      counts.reduce((a, b) => a + b) === total || 'It is not the sum.',
  },
});
const tally = defineKind(definition());
const GOOD = { counts: [1, 2], total: 3 };
const failure = (code) => ({ name: 'OnrecordError', code });

test.for([
  ['README.md', 'pass\n'],
  ['docs/library.md', 'pass\n'],
])('the first example in %s runs against the built package', async ([page, output]) => {
  const project = scratch();
  mkdirSync(join(project, 'node_modules'));
  symlinkSync(resolve('.'), join(project, 'node_modules/onrecord'));
  symlinkSync(resolve('node_modules/zod'), join(project, 'node_modules/zod'));
  writeFileSync(
    join(project, 'example.mjs'),
    /```js\n(.*?)```/s.exec(readFileSync(page, 'utf8'))[1],
  );
  const options = { cwd: project, env: { ONRECORD_HOME: join(project, 'home') } };
  const { stdout } = await promisify(execFile)(process.execPath, ['example.mjs'], options);
  expect(stdout).toBe(output);
});

test.for([
  ['classic', classic],
  ['mini', mini],
])('a kind made with %s Zod is sealed, read, listed, bundled and verified', async ([, z]) => {
  const kind = defineKind(definition(z));
  const { archive, folder } = await newLibraryArchive({ kinds: [kind] });
  const { id } = await archive.seal(kind, GOOD);
  const { line, bytes, record } = await archive.read(id.slice(0, 8), kind);
  expect([record.body, sha256(bytes), line.summary]).toEqual([GOOD, line.sha256, { counts: 2 }]);
  expect(await all(archive.list({ type: 'x-tally' }))).toEqual([line]);

  const path = join(folder, 'bundle');
  await archive.bundle(id, path);
  const schema = JSON.parse(readFileSync(join(path, 'schemas/x-tally.v1.json')));
  expect(schema.properties.body.required).toEqual(['counts', 'total']);
  expect((await verify(path, { key: archive.key, kinds: [kind] })).verdict).toBe('pass');
  expect((await verify(path)).verdict).toBe('partial');
});

test("a kind's check fails a record that contradicts it, or makes it throw", async () => {
  const { archive, folder } = await newLibraryArchive({ kinds: [tally] });
  for (const [counts, detail] of [
    [[1], /not the sum/],
    [[], /threw an error/],
  ]) {
    const { id } = await archive.seal(tally, { counts, total: 3 });
    await archive.bundle(id, join(folder, id));
    const { verdict, checks } = await verify(join(folder, id), { kinds: [tally] });
    expect([verdict, checks.at(-1).code]).toEqual(['fail', 'X_TOTAL']);
    expect(checks.at(-1).detail).toMatch(detail);
  }
});

test('a record of an earlier version still verifies after the summary changes', async () => {
  const { archive, folder } = await newLibraryArchive({ kinds: [tally] });
  const path = join(folder, 'old.zip');
  await archive.bundle((await archive.seal(tally, GOOD)).id, path);
  const changed = { ...definition(), summary: () => ({}) };
  const verdictWith = async (one) => (await verify(path, { kinds: [defineKind(one)] })).verdict;
  expect(await verdictWith(changed)).toBe('fail');
  expect(await verdictWith({ ...changed, earlier: [definition()] })).toBe('pass');
});

test.for([
  { type: 'debate' },
  { body: { parse() {} } },
  { body: classic.object({ at: classic.date() }) },
  { parts: ['/nonce'] },
  { parts: ['/body/counts', '/body/counts/*'] },
  { checks: { LOG_SIGNATURE: () => true } },
])('a kind that could not keep the contract is refused: %#', (change) => {
  expect(() => defineKind({ ...definition(), ...change })).toThrow(
    expect.objectContaining(failure('BAD_KIND')),
  );
});

test('an idempotency key makes one record, however often it is sealed', async () => {
  const { archive, bodies } = await newLibraryArchive({ kinds: [tally] });
  const first = await archive.seal(tally, GOOD, { idempotencyKey: 'job 1' });
  const again = await archive.seal(tally, { counts: [5], total: 5 }, { idempotencyKey: 'job 1' });
  expect([first.created, again]).toEqual([true, { ...first, created: false }]);
  expect(await bodies()).toEqual([GOOD]);
});

test('a transcript is screened as the archive was told, and found by its label', async () => {
  const screening = { maskPersonal: true, secrets: ['open sesame'] };
  const { archive } = await newLibraryArchive({ screening });
  const source = { format: 'chat' };
  await archive.sealTranscript({ source, messages: [], labels: { user: '2' } });
  const targets = ['open sesame', 'ana@example.org'];
  await archive.sealTranscript({ source, messages: [], targets, labels: { user: '1' } });

  const [line, ...others] = await all(archive.list({ labels: { user: '1' } }));
  const { body } = (await archive.read(line.id)).record;
  expect(others).toEqual([]);
  expect(body.targets).toEqual(['[redacted:known-secret]', '[redacted:email-address]']);
});

test('a reader needs no key, and sees what is sealed after it opened', async () => {
  const { archive, place } = await newLibraryArchive({ kinds: [tally] });
  const env = { ONRECORD_HOME: scratch() };
  const reader = await openArchive({ ...place, env, readOnly: true, kinds: [tally] });
  const { id } = await archive.seal(tally, GOOD);
  expect(await all(reader.list())).toMatchObject([{ id }]);
  await expect(reader.seal(tally, GOOD)).rejects.toMatchObject(failure('ARCHIVE_READ_ONLY'));
  await reader.close();
});

test("with no location, the archive is the configuration file's", async () => {
  const home = scratch();
  writeFileSync(join(home, 'config.yaml'), 'archive: mine');
  const archive = await openArchive({ env: { ONRECORD_HOME: home }, onWarning() {} });
  await archive.close();
  expect(archive.location).toBe(join(home, 'mine'));
});

test('a kind from `onrecord` can be given to the built `onrecord/verify`, where a withheld part fails no check', async () => {
  const kind = defineKind({ ...definition(), checks: { X_NOTED: ({ note }) => note !== '' } });
  const { archive, folder } = await newLibraryArchive({ kinds: [kind] });
  const { id } = await archive.seal(kind, { ...GOOD, note: 'Between us.' });
  await archive.bundle(id, join(folder, 'b.zip'), { withhold: ['/body/note'] });
  const built = await import(resolve('dist/browser.js'));
  const { checks } = await built.verify(readFileSync(join(folder, 'b.zip')), { kinds: [kind] });
  expect(checks.at(-1)).toMatchObject({ code: 'X_NOTED', status: 'skipped' });
});

test('each wrong call is an OnrecordError, and seals nothing', async () => {
  const chatty = defineKind({ ...definition(), type: 'x-chatty', summary: () => ({ a: 'b c' }) });
  const { archive, folder, place, bodies } = await newLibraryArchive({ kinds: [tally, chatty] });
  const { id } = await archive.seal(tally, GOOD);
  const source = { format: 'chat' };
  writeFileSync(join(folder, 'file'), '');
  const calls = [
    ['BAD_RECORD', () => archive.seal(tally, { total: 'three' })],
    ['BAD_RECORD', () => archive.seal(chatty, GOOD)],
    ['BAD_RECORD', () => archive.sealTranscript({ source, messages: [{ content: 'Hi' }] })],
    ['BAD_RECORD', () => archive.sealTranscript({ source, messages: [], model: 'gpt' })],
    ['BAD_RECORD', () => archive.read(id, chatty)],
    ['UNKNOWN_TYPE', () => archive.seal('debate', {})],
    ['NO_RECORD', () => archive.read('0'.repeat(32))],
    ['BAD_ARGUMENT', () => all(archive.list({ day: 'Monday' }))],
    ['FILE_SYSTEM', () => archive.bundle(id, join(folder, 'file/a.zip'))],
    ['BAD_BUNDLE', () => verify(join(folder, 'absent'))],
    ['BAD_KIND', () => openArchive({ ...place, kinds: [tally, tally] })],
    ['BAD_ARGUMENT', () => openArchive({ ...place, screening: { secrets: [undefined] } })],
    ['BAD_ARGUMENT', () => openArchive({ ...place, location: '' })],
    ['BAD_ARGUMENT', () => openArchive({ ...place, readonly: true })],
    ['BAD_ARGUMENT', () => openArchive(place.location, { readOnly: true })],
    ['BAD_ARGUMENT', () => openArchive({ ...place, screening: { maskpersonal: true } })],
    ['BAD_ARGUMENT', () => archive.seal(tally, GOOD, { key: 'job 1' })],
    ['BAD_ARGUMENT', () => all(archive.list({ label: { user: '1' } }))],
    ['BAD_ARGUMENT', () => all(archive.list({ labels: { user: undefined } }))],
    ['BAD_ARGUMENT', () => archive.bundle(id, join(folder, 'b'), { withold: ['all'] })],
    ['BAD_ARGUMENT', () => verify(join(folder, 'absent'), archive.key)],
    ['BAD_ARGUMENT', async () => archive.middleware({ labels: { user: 1 } })],
    ['BAD_ARGUMENT', () => archive.seal(tally, GOOD, { idempotencyKey: '' })],
    ['BAD_ARGUMENT', () => archive.seal(tally, GOOD, { idempotencyKey: null })],
    ['BAD_ARGUMENT', () => archive.sealTranscript({ source, messages: [], label: { user: '1' } })],
    ['BAD_ARGUMENT', () => archive.sealTranscript({ source, messages: [], labels: { user: '' } })],
    ['BAD_ARGUMENT', () => all(archive.list({ labels: new Map([['user', '1']]) }))],
    ['BAD_ARGUMENT', () => openArchive(pathToFileURL(folder))],
    ['BAD_ARGUMENT', () => openArchive({ ...place, location: pathToFileURL(folder) })],
    ['NO_ARCHIVE', () => openArchive({ ...place, location: scratch(), readOnly: true })],
  ];
  for (const [code, call] of calls) {
    await expect(call(), String(call)).rejects.toMatchObject(failure(code));
  }
  expect(await bodies()).toEqual([GOOD]);
  await expect(archive.seal(tally, GOOD)).rejects.toMatchObject(failure('ARCHIVE_CLOSED'));
  await expect(archive.read(id)).rejects.toMatchObject(failure('ARCHIVE_CLOSED'));
});
