import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DiskStore } from '../../src/archive/stores/disk.ts';
import { newArchive, note } from '../archive.ts';
import { newPasskey } from '../authenticator.ts';
import { serveDesk } from '../desk-server.ts';
import { newRepository } from '../repository.ts';
import { cappedUser, listOf, many } from './cap.ts';

const ROOT = 'a'.repeat(64);
const TOKEN = 'a-token-for-this-test';

test('a file or a text past its limit is refused, and nothing is sealed', async (context) => {
  const { cwd, env, archive, run, hugeFile, expectRefused } = cappedUser();
  const blocks = many(501, (at) => ({ name: `b${at}`, paths: '.' }));
  newRepository(context, { 'blocks.json': JSON.stringify({ project: 'Shop', blocks }) }, cwd);
  const huge = hugeFile('onrecord-release.yaml');
  await expectRefused(['skeleton', 'propose', huge], /larger than the limit/);
  await expectRefused(['skeleton', 'propose', 'blocks.json'], /blocks .* than 500/);
  await expectRefused(['audit', '--root', ROOT], /larger than the limit/);
  await expectRefused(['owner', 'enrol', '--ssh-key', huge], /larger than the limit/);
  expect(existsSync(join(env.ONRECORD_HOME, 'desk'))).toBe(false);

  await expectRefused(['mission', 'open', 'a'.repeat(1001)], /title .* than 1,?000/);
  await expectRefused(['receipt', 'run', '--report', 'a'.repeat(16_001)], /report .* than 16,?000/);
  const review = ['register', 'review', 'May', '--layer', 'process', '--reviewer', 'A', '--file'];
  await expectRefused([...review, huge], /larger than the limit/);
  writeFileSync(join(cwd, 'long.txt'), 'a'.repeat(1_000_001));
  await expectRefused([...review, 'long.txt'], /text .* than 1,?000,?000/);
  for (const place of [archive, join(env.ONRECORD_HOME, 'desk')]) {
    expect(await run('list', '--json', '--archive', place)).toMatchObject({ code: 0, stdout: '' });
  }
}, 60_000);

test('a note that is too large, or stands for too much, counts for nothing', async (context) => {
  const { cwd, expectRefused } = cappedUser();
  const { git, write } = newRepository(context, {}, cwd);
  const bundles = many(2000, () => ({ 'record.json': ROOT }));
  const bomb = { format: 'onrecord-note/1', bundles, files: { [ROOT]: 'a'.repeat(2 ** 20) } };
  for (const note of [JSON.stringify(bomb), 'a'.repeat(2 ** 26 + 1)]) {
    write({ note });
    git('update-ref', '-d', 'refs/notes/onrecord');
    git('notes', '--ref=onrecord', 'add', '--reuse-message', git('hash-object', '-w', 'note'));
    await expectRefused(['ratified', '--root', ROOT], /over the limit.*NOT RATIFIED/s, 1);
  }
}, 60_000);

test('the Desk refuses a request that never ends or is nested too deeply, and goes on', async () => {
  const user = cappedUser();
  const { url, child, done } = await serveDesk(user);
  const post = (body) => fetch(`${url}/api/answers`, { method: 'POST', body, duplex: 'half' });
  const endless = new ReadableStream({ pull: (stream) => stream.enqueue(new Uint8Array(2 ** 16)) });
  expect((await (await post(endless)).json()).error.message).toContain('over the limit');
  expect((await post('['.repeat(2 ** 20))).status).toBe(403);
  expect((await (await fetch(`${url}/api/desk`)).json()).store_version).toBe(0);
  child.kill();
  await done;
  user.expectCapHeld();
});

test('a skeleton, a key or an entry with too much in it is refused', async (context) => {
  const { cwd, env, file, hugeFile, expectRefused } = cappedUser();
  newRepository(context, {}, cwd);
  const block = { name: 'core', paths: '.' };
  for (const [change, why] of [
    [{ paths: many(201, String) }, /paths .* than 200/],
    [{ receipts: many(21, (at) => ({ kind: `k${at}`, command: 'true' })) }, /receipts .* than 20/],
    [{ name: 'a'.repeat(65) }, /name must be up to 64/],
  ]) {
    const skeleton = JSON.stringify({ project: 'Shop', blocks: [{ ...block, ...change }] });
    await expectRefused(['skeleton', 'propose', file('skeleton.json', skeleton)], why);
  }
  const enrol = ['owner', 'enrol', '--ssh-key'];
  await expectRefused([...enrol, 'key', hugeFile('passkey.json')], /limit of 256 KiB/);
  await expectRefused([...enrol, file('keys', 'a AAAAa\n'.repeat(2e6))], /holds several keys/);

  const archive = await newArchive({ store: new DiskStore(join(cwd, 'onrecord-archive')), env });
  const writer = await archive.open();
  const sealed = await Promise.all(many(101, () => writer.seal(note('Cited'))));
  await writer.close();
  const cites = sealed.flatMap(({ entry }) => ['--cite', entry.id]);
  const question = ['register', 'question', 'Why?', '--layer', 'process', '--condition', 'Soon'];
  await expectRefused(question.with(2, 'a'.repeat(201)), /title .* than 200/);
  await expectRefused(question.with(-1, 'a'.repeat(100_001)), /condition .* than 100,?000/);
  await expectRefused([...question, ...cites], /cites .* than 100/);
});

test('a scan reads no manifest that is past the limit on a file', async (context) => {
  const { cwd, run, hugeFile, expectCapHeld } = cappedUser();
  newRepository(context, { 'go.mod': '' }, cwd);
  hugeFile('Makefile', 'test:\n', 2 ** 28);
  expect((await run('skeleton', 'scan')).stdout).toContain('go test');
  expectCapHeld();
});

test('the Desk refuses a decision or a debate with too much in it, and rations challenges', async () => {
  const user = cappedUser({ ONRECORD_TOKEN: TOKEN });
  const server = await serveDesk(user);
  async function post(path, body, token = TOKEN) {
    const headers = { authorization: `Bearer ${token}` };
    const response = await fetch(`${server.url}/api/${path}`, { method: 'POST', headers, body });
    return `${response.status} ${(await response.json()).error?.message}`;
  }
  const ask = (subject, list = '[]') => {
    const body = JSON.stringify({ origin: 'human-ui', subject }).replace('[]', list);
    return post('challenges', body, server.ceremony.split(/[#=]/).at(-1));
  };
  const amend = (constitution) => ({ action: 'amend-constitution', constitution });
  const { key } = newPasskey(server.url);
  const credentialId = Buffer.alloc(1024).toString('base64url');
  const door = '{"door":"page","may":["ratify"]}';
  for (const [subject, list, why] of [
    [amend({ laws: [], doors: [JSON.parse(door)] }), listOf(101, '"A law"'), /laws .* than 100/],
    [amend({ laws: ['A law'], doors: [] }), listOf(101, door), /doors .* than 100/],
    [
      amend({ laws: ['A'], doors: [{ door: 'page', may: [] }] }),
      listOf(21, '"ratify"'),
      /may .* 20/,
    ],
    [{ action: 'reject', item: '0'.repeat(32), reason: 'a'.repeat(16_001) }, '', /than 16000/],
    [{ action: 'enrol-key', key: { ...key, credentialId } }, '', /at most 1,023 bytes/],
    [{ action: 'ratify-all', items: [] }, listOf(5e6, 0), /^400 .*items/],
    [amend({ laws: [] }), listOf(5e6, '""'), /^400 .*laws/],
  ]) {
    expect(await ask(subject, list)).toMatch(why);
  }

  const motion = { topic: 'Tea is best.', proposer: 'nobody', opposer: 'nobody' };
  for (const [path, body, why] of [
    ['debate', { ...motion, topic: 'a'.repeat(2 ** 16) }, /^413 .*64 KiB/],
    ['debate', { ...motion, turns: 1001 }, /^400 .*turns is more than 1000/],
    ['debate/observer', { text: 'a'.repeat(4001) }, /^400 .*text is longer than 4000/],
  ]) {
    expect(await post(path, JSON.stringify(body))).toMatch(why);
  }

  const flood = await Promise.all(many(40, () => ask({ action: 'enrol-key', key })));
  expect(flood.filter((said) => said.startsWith('429 ')).length).toBeGreaterThanOrEqual(20);
  await user.expectOutlasted(server);
});

test('a note of too many bundles counts for nothing', async (context) => {
  const { cwd, expectRefused } = cappedUser();
  const { git, write } = newRepository(context, {}, cwd);
  for (const bundles of [listOf(20_001, '{}'), listOf(5e6, 0)]) {
    write({ note: `{"format":"onrecord-note/1","files":{},"bundles":${bundles}}` });
    git('notes', '--ref=onrecord', 'add', '-f', '-C', git('hash-object', '-w', 'note'));
    await expectRefused(['ratified', '--root', ROOT], /not in the format.*NOT RATIFIED/s, 1);
  }
});

test('a note of a million wrong files counts for nothing', async (context) => {
  const { cwd, expectRefused } = cappedUser();
  const { git, write } = newRepository(context, {}, cwd);
  const files = many(1e6, (at) => `"k${at}":0`);
  write({ note: `{"format":"onrecord-note/1","bundles":[],"files":{${files}}}` });
  git('notes', '--ref=onrecord', 'add', '-C', git('hash-object', '-w', 'note'));
  await expectRefused(['ratified', '--root', ROOT], /not in the format.*NOT RATIFIED/s, 1);
});
