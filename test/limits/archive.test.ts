import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { commitKey, signCommit } from '../../src/archive/commit.ts';
import { SigningKey } from '../../src/archive/signing-key.ts';
import { DiskStore } from '../../src/archive/stores/disk.ts';
import { frontierOf } from '../../src/log/frontier.ts';
import { nodeCrypto } from '../../src/platform/crypto.ts';
import { idOf, newArchive } from '../archive.ts';
import { s3Variables } from '../minio.ts';
import { listen } from '../static-host.ts';
import { sealAll } from '../withdrawal.ts';
import { cappedUser, many, pouring } from './cap.ts';

const GIGABYTE = 2 ** 30;

async function keeper() {
  const user = cappedUser();
  const archive = await newArchive({ store: new DiskStore(user.archive), env: user.env });
  return { user, entries: await sealAll(archive, ['first', 'second']) };
}

test('a huge file in an archive is damage, and is never read', async () => {
  const { user, entries } = await keeper();
  const [{ id, line }] = entries;
  truncateSync(join(user.archive, line.key), GIGABYTE);
  await user.expectRefused(['show', id], /larger than the limit of 64 MiB/);
  await user.expectRefused(['census'], /RECORD_CHANGED/, 1);
  await user.expectRefused(['reindex'], /larger than the limit of 64 MiB/, 1);
  const mirrored = await user.expectRefused(['mirror', '--to', 'copy', '--json'], /64 MiB/, 1);
  expect(mirrored.json()).toMatchObject({ copied: 1, missing: 1 });

  truncateSync(join(user.archive, 'checkpoint'), GIGABYTE);
  await user.expectRefused(['list'], /checkpoint is larger than the limit of 64 MiB/);
});

test('a host or a bucket that sends without end is cut off', async () => {
  const url = await listen(pouring());
  const user = cappedUser(s3Variables(url));
  await user.expectRefused(['list', '--archive', url], /larger than 64 MiB/);
  await user.expectRefused(['list', '--archive', 's3://bucket'], /larger than 64 MiB/);
  await user.expectRefused(['init', '--archive', 's3://bucket'], /larger than 64 MiB/);
});

test('a prefix too long, or a directory bucket, is refused before any request', async () => {
  let requests = 0;
  const url = await listen((_, response) => response.writeHead(403).end(String(++requests)));
  const { expectRefused } = cappedUser(s3Variables(url));
  await expectRefused(['list', '--archive', `s3://bucket/${'a'.repeat(512)}`], /512 bytes/);
  await expectRefused(['init', '--archive', 's3://logs--use1-az4--x-s3'], /a directory bucket/);
  expect(requests).toBe(0);
});

test('a huge list, key or checkpoint is refused, and nothing is withdrawn', async () => {
  const { user, entries } = await keeper();
  const checkpoint = () => readFileSync(join(user.archive, 'checkpoint'), 'utf8');
  const before = checkpoint();
  const huge = user.hugeFile('huge', `${entries[0].id}\n`);
  const withdraw = ['withdraw', '--ids-from', huge, '--reason', 'personal-data', '--yes'];
  await user.expectRefused(withdraw, /longer than the limit of 1 MiB/);
  await user.expectRefused(['key', 'import', huge], /larger than the limit of 16 MiB/);
  await user.expectRefused(['census', '--since', huge], /larger than the limit of 16 MiB/);
  writeFileSync(join(user.cwd, 'lines'), 'a\n'.repeat(2 ** 23));
  await user.expectRefused(['census', '--since', 'lines'], /neither a checkpoint nor a proof/);
  expect(checkpoint()).toBe(before);
});

test('an origin, the start of an id, a piped key or a checkpoint to succeed is held to its size', async () => {
  const { user, entries } = await keeper();
  const init = ['init', '--archive', 'new'];
  await user.expectRefused([...init, '--origin', 'a'.repeat(256)], /1 to 255 characters/);
  await user.expectRefused(['show', entries[0].id.slice(0, 3)], /at least the first 4/);

  const { key } = (await user.run('key', '--json')).json();
  const stranger = `— stranger ${'A'.repeat(2 ** 16)}\n`;
  const long = user.file('long', readFileSync(join(user.archive, 'checkpoint')) + stranger);
  const succession = ['--succeeds', long, '--old-key', key, '--reason', 'key-leaked'];
  await user.expectRefused([...init, ...succession], /longer than 64 KiB/);

  const { child, done } = user.start('key', 'import');
  const endless = new Readable({ read: () => endless.push('x'.repeat(1000)) });
  endless.pipe(child.stdin.on('error', () => {}));
  expect(await done).toMatchObject({ code: 2, stderr: expect.stringContaining('NO_KEY') });
  user.expectCapHeld();
});

test('a withdrawal of more than 100,000 records is refused', async () => {
  const user = cappedUser();
  const { keyPath } = (await user.run('init', '--json')).json();
  const signer = SigningKey.parse(readFileSync(keyPath, 'utf8'), keyPath);
  const [{ line }] = await sealAll(await newArchive(), ['A pattern for the rest']);
  // The refusal needs only the log, so the records themselves are never made.
  const ids = many(100_001, idOf);
  const lines = ids.map((id) => Buffer.from(JSON.stringify({ ...line, id })));
  const store = new DiskStore(user.archive);
  await store.create(commitKey(0), signCommit(frontierOf(nodeCrypto.sha256), lines, signer).bytes);

  const list = user.file('ids', ids.join('\n'));
  const withdraw = ['withdraw', '--ids-from', list, '--reason', 'personal-data', '--yes'];
  await user.expectRefused(withdraw, /limit of 100,000 records/);
  expect(await store.get(commitKey(ids.length))).toBeUndefined();
});
