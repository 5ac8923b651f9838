import { readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DiskStore } from '../src/archive/stores/disk.ts';
import { Spool } from '../src/producers/recorder/spool.ts';
import { newArchive, note } from './archive.ts';
import { newUser } from './cli.ts';
import { serveFolder } from './static-host.ts';
import { transcript } from './views.ts';
import { keysHolding, sealAll, statesIn } from './withdrawal.ts';

const PRIVATE = 'Mira Voss of 14 Alder Lane was treated for a heart condition';

async function keeper() {
  const user = newUser();
  const archive = await newArchive({ store: new DiskStore(user.archive), env: user.env });
  const entries = await sealAll(archive, [PRIVATE, `She said "${PRIVATE}".`, 'unrelated']);
  return { user, ...archive, entries, ids: entries.map(({ id }) => id) };
}

test('withdraw changes nothing without --yes, and a dry run lists the quotes', async () => {
  const { user, store, ids } = await keeper();
  const call = ['withdraw', ids[0].slice(0, 12), '--reason', 'personal-data'];

  expect(await user.run(...call)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('NOT_CONFIRMED'),
  });
  const dry = await user.run(...call, '--dry-run', '--yes', '--json');
  expect(dry.json()).toMatchObject({
    targets: [ids[0]],
    mentions: { records: [{ id: ids[1], quotes: [ids[0]] }] },
  });
  expect(await statesIn(store)).toEqual(['held', 'held', 'held']);
});

test("show and bundle say withdrawn and why, and the withdrawal's own bundle passes", async () => {
  const { user, ids } = await keeper();
  const done = await user.run('withdraw', ids[0], '--reason', 'leaked-secret', '--yes', '--json');
  const { id } = done.json();

  for (const call of [['show'], ['bundle', '--out', 'gone']]) {
    const { code, stdout, stderr } = await user.run(...call, ids[0]);
    expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
    expect(stderr).toMatch(new RegExp(`withdrawn.*leaked-secret.*${id}`));
  }
  await user.run('bundle', id, '--out', 'proof');
  expect((await user.run('verify', 'proof', '--json')).json().verdict).toBe('pass');
});

test('recover finishes a withdrawal whose process died after sealing it', async () => {
  const { user, store, ids, open } = await keeper();
  const writer = await open();
  const body = { reason: 'personal-data', targets: ids.slice(0, 2) };
  await writer.seal({ ...note(''), type: 'withdrawal', body });
  await writer.close();

  expect((await user.run('recover')).stdout).toBe('Erased 2 withdrawn records.\n');
  expect(await keysHolding(store, PRIVATE)).toEqual([]);
});

test('what list prints can be piped into withdraw', async () => {
  const { user, store } = await keeper();
  const { stdout } = await user.run('list', '--json');
  const { child, done } = user.start('withdraw', '-', '--reason', 'personal-data', '--yes');
  child.stdin.end(stdout);
  expect((await done).code).toBe(0);
  expect(await statesIn(store)).toEqual(['withdrawn', 'withdrawn', 'withdrawn', 'held']);
});

test('withdraw --label takes only those records, and names one that a crash left unlogged', async () => {
  const { user, store, open } = await keeper();
  const labelled = (who) => note('', { body: { text: `from ${who}`, labels: { user: who } } });
  const writer = await open();
  const { entry } = await writer.seal(labelled('ann'));
  await writer.seal(labelled('bob'));
  await writer.close();
  const call = ['withdraw', '--label', 'user=ann', '--reason', 'personal-data', '--yes', '--json'];

  expect(await user.run(...call, entry.id)).toMatchObject({ code: 2 });
  expect((await user.run(...call)).json()).toMatchObject({ targets: [entry.id], remnants: [] });
  const again = await user.run(...call);
  expect(again).toMatchObject({ code: 2, stderr: expect.stringMatching(/NO_RECORD.*recover/s) });
  expect((await statesIn(store)).slice(3)).toEqual(['withdrawn', 'held', 'held']);

  const key = `records/note/v1/test/00/${'0'.repeat(32)}.json`;
  await store.create(key, Buffer.from(JSON.stringify(labelled('ann'))));
  const short = await user.run(...call);
  expect([short.code, short.json().remnants]).toMatchObject([1, [{ key }]]);
});

test('withdraw --label says when calls with the labels wait in the spool, and how to reach them', async () => {
  const { user, store } = await keeper();
  const spool = new Spool(user.archive, user.env, () => {});
  const made = { version: 1, createdAt: new Date().toISOString(), commit: 'test' };
  for (const who of ['ann', 'bob']) {
    const { body } = transcript([`I am ${who}.`], { labels: { user: who } });
    await spool.add({ ...made, origin: [who], body });
  }
  const call = ['withdraw', '--label', 'user=ann', '--reason', 'personal-data', '--yes'];
  const warning = expect.stringMatching(/spool has 1 call .*`onrecord recover`/);

  expect(await user.run(...call, '--dry-run')).toMatchObject({ code: 0, stderr: warning });
  expect(await user.run(...call)).toMatchObject({ code: 1, stderr: warning });
  symlinkSync(user.archive, join(user.cwd, 'link'));
  expect(await user.run(...call, '--archive', 'link')).toMatchObject({ code: 1, stderr: warning });
  await user.run('recover', '--archive', 'link');
  expect((await user.run(...call)).code).toBe(0);
  expect(await keysHolding(store, 'I am ann.')).toEqual([]);

  await spool.add({ ...made, version: 2 });
  const unreadable = expect.stringMatching(/\.json\b.*later release.*Read it, and remove it/);
  expect(await user.run(...call)).toMatchObject({ code: 1, stderr: unreadable });
  expect((await user.run('recover')).stdout).toBe('Still in the spool: 1 call.\n');
});

test('a published selection shows only what was chosen, and a stranger can mirror it', async () => {
  const { user, ids } = await keeper();
  writeFileSync(join(user.cwd, 'ids.txt'), `${ids[2]}\n`);
  const made = await user.run('mirror', '--to', 'public', '--ids-from', 'ids.txt', '--json');
  expect(made.json().selection).toEqual({ rules: [{ type: 'withdrawal' }], picked: 1 });
  const { url } = await serveFolder(join(user.cwd, 'public'));

  const stranger = newUser();
  const copied = await stranger.run('mirror', url, '--to', 'onrecord-archive', '--json');
  expect(copied.json()).toMatchObject({ size: 3, copied: 1, whole: false, missing: 0 });
  expect((await stranger.run('show', ids[2])).stdout).toContain('unrelated');
  expect((await stranger.run('show', ids[0])).stderr).toContain('was not published');
});

test('an empty list of ids is refused, and never means every record', async () => {
  const { user } = await keeper();
  const { code, stderr } = await user.run('mirror', '--to', 'public', '--ids-from', '-');
  expect(code).toBe(2);
  expect(stderr).toContain('no id in standard input');
  expect(() => readFileSync(join(user.cwd, 'public', 'mirror.json'))).toThrow('ENOENT');
});

test('mirror names a damaged record and exits 1, and the copy can replace a lost original', async () => {
  const { user, entries } = await keeper();
  writeFileSync(join(user.archive, entries[1].line.key), 'changed');
  const { code, stderr } = await user.run('mirror', '--to', 'backup');
  expect(code).toBe(1);
  expect(stderr).toContain(entries[1].id);

  rmSync(user.archive, { recursive: true });
  const onBackup = (...args) => user.run(...args, '--archive', 'backup');
  expect((await onBackup('recover')).stderr).toContain('ARCHIVE_IS_MIRROR');
  const unconfirmed = await onBackup('make-original', '--lost');
  expect(unconfirmed.stderr).toMatch(/RECORD_MISSING.*NOT_CONFIRMED/s);
  expect((await onBackup('make-original', '--lost', '--yes')).stderr).toContain('lacks 1 record');
  expect((await onBackup('recover')).code).toBe(0);
});

test('withdraw and recover exit 1 for as long as a file is named after a target', async () => {
  const { user, entries, ids } = await keeper();
  const backup = join(user.archive, `${entries[0].line.key}.bak`);
  writeFileSync(backup, PRIVATE);
  const { code, stderr } = await user.run('withdraw', ids[0], '--reason', 'personal-data', '--yes');
  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining('.json.bak') });
  expect((await user.run('recover', '--json')).code).toBe(1);
  rmSync(backup);
  expect((await user.run('recover')).code).toBe(0);
});

test('a first mirror says if it takes every record, or a type that the log lacks', async () => {
  const { user } = await keeper();
  expect((await user.run('mirror', '--to', 'backup')).stderr).toContain('restricted ones too');
  const { stderr } = await user.run('mirror', '--to', 'site', '--type', 'note', '--type', 'nite');
  expect(stderr).toMatch(/^Warning: No line of the log has the type "nite"[^\n]*\n$/);
});

test('a mistyped URL is not taken for a folder, and is not shown', async () => {
  const { user } = await keeper();
  for (const place of ['s3:/bucket/x', 'HTTP:/ann:hunter2@host/x']) {
    const { code, stderr } = await user.run('mirror', '--to', place);
    expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining('not a URL') });
    expect(stderr).not.toContain('hunter2');
  }
  expect(readdirSync(user.cwd)).toEqual(['onrecord-archive']);
});

test('a key is never exported into a mirror', async () => {
  const { user } = await keeper();
  await user.run('mirror', '--to', 'site');
  const { code, stderr } = await user.run('key', 'export', '--out', join('site', 'tile', 'key'));
  expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining('is inside') });
});
