import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { newDesk } from '../../../test/desk.ts';
import { newRepository } from '../../../test/repository.ts';
import { actKind } from '../../contract/kinds/desk/act.ts';
import { addNote, writeNote } from '../bundle-note.ts';
import { coverageOf, ratificationsIn } from './coverage.ts';
import { NOTES_REF, ratificationsInNotes } from './note.ts';
import { observe } from './observe.ts';
import { openMission, proposeSkeleton } from './proposals.ts';
import { runReceipts } from './receipt-run.ts';
import { hashesAt, workingHashes } from './trees.ts';

const receipts = [{ kind: 'test', command: 'sh check' }];
const skeleton = {
  project: 'Shop',
  blocks: [
    { name: 'core', paths: ['src'], receipts },
    { name: 'tools', paths: ['check'], receipts },
    { name: 'prose', paths: ['README'], receipts: [] },
  ],
};

async function shop(context) {
  const repository = newRepository(context, { 'src/a': '1', check: 'echo fine', README: '' });
  const at = await newDesk({ skeleton });
  const run = (order = {}) => runReceipts(at.desk, { folder: repository.folder, ...order });
  async function ratifyDue() {
    for (const { mission } of await run()) if (mission) await at.ratify(mission);
  }
  const covers = async (commit, root = at.root) =>
    coverageOf(repository.folder, commit, ratificationsIn(await at.desk.read(), root));
  async function note(commit) {
    const { skeleton: inForce, receipts: held } = await covers(commit);
    const acts = [inForce, ...held].map(({ act }) => act);
    const from = { reader: at.writer.reader, prove: () => at.writer.publish() };
    await writeNote(repository.folder, { ref: NOTES_REF, commit }, acts, from);
  }
  return { ...at, ...repository, run, ratifyDue, covers, note };
}

test('a working tree has the hashes of its commit, and hashing it changes nothing', async (context) => {
  const { folder, git, write, commit } = newRepository(context, {
    'src/a': '1',
    '.gitignore': 'out',
  });
  write({ 'src/é b/c': '2', 'src/out': 'built', '-x': '3' });
  const paths = ['.', 'src', 'src/é b', '-x', 'absent'];
  const before = [git('status', '--porcelain'), git('count-objects')];
  const working = await workingHashes(join(folder, 'src'), paths);
  expect([git('status', '--porcelain'), git('count-objects')]).toEqual(before);
  expect(await hashesAt(folder, commit(), paths)).toEqual(working);
  expect(working.get('src/é b')).toBe(git('rev-parse', 'HEAD:src/é b'));
  expect(paths.filter((path) => !working.has(path))).toEqual(['absent']);
});

test('one real run serves each block that requires it, and is not repeated', async (context) => {
  const { run, ratify, folder } = await shop(context);
  const ran = [];
  const order = { command: 'sh check', folder: join(folder, 'src'), onRun: (one) => ran.push(one) };
  const [core, tools] = await run(order);
  const outputSha256 = createHash('sha256').update('fine\n').digest('hex');
  expect(core).toMatchObject({ outcome: 'proposed', evidence: { exitStatus: 0, outputSha256 } });
  await ratify(core.mission);
  expect(await run(order)).toMatchObject([
    { outcome: 'ratified' },
    { outcome: 'waiting', mission: tools.mission },
  ]);
  expect(ran).toEqual(['sh check']);
});

test('a run that fails, dies, changes its files or is not ratified proposes nothing', async (context) => {
  const { desk, run, write, propose } = await shop(context);
  const mission = await propose(openMission({ title: 'Work' }));
  const { version } = await desk.read();
  for (const [check, code, exitStatus] of [
    ['exit 3', 'command_failed', 3],
    ['kill -9 $$', 'command_failed', 137],
    ['echo more >> src/a', 'tree_changed', 0],
  ]) {
    write({ check });
    const refused = { outcome: 'refused', refusal: { code }, evidence: { exitStatus } };
    expect(await run({ block: 'core' })).toMatchObject([refused]);
  }
  await expect(run({ command: 'true' })).rejects.toMatchObject({ code: 'wrong_command' });
  await expect(run({ mission })).rejects.toThrow('A mission carries one receipt');
  expect((await desk.read()).version).toBe(version);
});

test('files that change before the touch are shown, and their receipt refused', async (context) => {
  const { run, write, ask, answer, ratify, git, commit } = await shop(context);
  git('switch', '--create', 'work');
  write({ 'src/a': '2' });
  const [{ mission: item }] = await run({ block: 'core' });
  const asked = await ask({ action: 'ratify', item });
  write({ 'src/a': '3' });
  expect(await answer(asked)).toMatchObject({ differences: [{ path: '/observed/0/hash' }] });
  await expect(ratify(item)).rejects.toMatchObject({ code: 'tree_changed' });

  commit({ 'src/a': '2' });
  git('switch', 'main');
  expect(await ratify(item)).toMatchObject({ outcome: 'sealed' });
});

test("a prompt runs neither the hooks nor the filters of an agent's repository", async (context) => {
  const { desk, run, write, git, folder } = await shop(context);
  const [{ mission: item }] = await run({ block: 'core' });
  const observed = async () => (await desk.prompt({ action: 'ratify', item })).shown.observed;
  const hook = '#!/bin/sh\ntouch ran\n';
  writeFileSync(join(folder, '.git/hooks/post-index-change'), hook, { mode: 0o755 });
  write({ '.gitattributes': '* filter=own', 'src/a': '22' });
  expect(await observed()).toHaveLength(1);
  git('config', 'filter.own.clean', 'touch ran; cat');
  expect(await observed()).toBeNull();
  expect(existsSync(join(folder, 'ran'))).toBe(false);
});

test('a submodule is hashed by its commit, and none of its own settings runs', async (context) => {
  const { folder, git, commit } = newRepository(context, { 'src/a': '1' });
  mkdirSync(join(folder, 'lib'));
  const inner = newRepository(
    context,
    { a: '1', '.gitattributes': '* filter=own' },
    join(folder, 'lib'),
  );
  commit();
  inner.git('config', 'filter.own.clean', 'touch ../ran; cat');
  inner.write({ a: '2' });
  const hashed = async () => (await observe({ folder, branch: 'main' }, ['lib'])).get('lib');
  expect(await hashed()).toBe(git('rev-parse', 'HEAD:lib'));
  expect(existsSync(join(folder, 'ran'))).toBe(false);
  const moved = inner.commit();
  expect(await hashed()).toBe(moved);
});

test('a folder that cannot be read, or not in time, costs only its own hashes', async (context) => {
  const { folder } = newRepository(context, { a: '1' });
  const workspace = { folder, branch: null };
  expect(await observe(workspace, ['a'], AbortSignal.abort())).toBeUndefined();
  rmSync(join(folder, '.git/index'));
  mkdirSync(join(folder, '.git/index'));
  expect(await observe(workspace, ['a'])).toBeUndefined();
});

test('a commit is ratified only with every receipt, under the pinned root', async (context) => {
  const { run, ratify, ratifyDue, covers, commit } = await shop(context);
  const first = commit();
  await ratify((await run({ block: 'core' }))[0].mission);
  expect(await covers(first)).toMatchObject({ ratified: false, receipts: [{}, { act: null }] });
  await ratifyDue();
  expect(await covers(first)).toMatchObject({ ratified: true, uncovered: { count: 0 } });
  expect((await covers(first, 'a'.repeat(64))).ratified).toBe(false);
  expect((await covers(commit({ README: 'New' }))).ratified).toBe(true);
  expect((await covers(commit({ 'src/b': '' }))).ratified).toBe(false);
});

test('a file in no block fails a commit, unless the owner has let the rest go', async (context) => {
  const { ratifyDue, covers, commit, propose, ratify } = await shop(context);
  await ratifyDue();
  const added = commit({ '.npmrc': 'script-shell=true' });
  expect(await covers(added)).toMatchObject({ ratified: false, uncovered: { first: ['.npmrc'] } });

  const rest = { name: 'rest', paths: ['.'], receipts: [] };
  const adopt = async (blocks) => ratify(await propose(proposeSkeleton({ ...skeleton, blocks })));
  await adopt([...skeleton.blocks, rest]);
  expect((await covers(added)).ratified).toBe(true);
  await adopt([rest]);
  expect(await covers(added)).toMatchObject({ ratified: false, ignored: [expect.any(String)] });
});

test('a tree that names a folder twice does not pass on the hash of one', async (context) => {
  const { ratifyDue, covers, commit, git, folder } = await shop(context);
  await ratifyDue();
  const honest = commit();
  const other = `040000 tree ${git('rev-parse', `${commit({ 'src/0': '' })}:src`)}\tsrc`;
  const input = `${other}\n${git('ls-tree', honest)}\n`;
  const tree = execFileSync('git', ['-C', folder, 'mktree'], { input, encoding: 'utf8' }).trim();
  expect(await covers(git('commit-tree', '--no-gpg-sign', '-m', 'Twice', tree))).toMatchObject({
    ratified: false,
    ignored: [expect.stringContaining('not as git writes one')],
  });
});

test('a note carries the proof to a clone, past a squash, and proves no more', async (context) => {
  const { folder, git, commit, ratifyDue, note, root, propose, ratify } = await shop(context);
  git('switch', '--create', 'work');
  const tip = commit({ 'src/a': '2' });
  await ratifyDue();
  await note(tip);
  git('switch', 'main');
  git('merge', '--squash', 'work');
  const squashed = commit({ README: 'Merged' });
  const changed = commit({ 'src/a': '3' });

  const clone = newRepository(context, {});
  const fetch = () => clone.git('fetch', '--depth=2', folder, 'main', `+${NOTES_REF}:${NOTES_REF}`);
  const inClone = async (sha, pinned = root, least = 0) =>
    coverageOf(clone.folder, sha, await ratificationsInNotes(clone.folder, sha, pinned), least);
  fetch();
  expect(await inClone(squashed)).toMatchObject({ ratified: true, ignored: [] });
  expect((await inClone(changed)).ratified).toBe(false);
  expect((await inClone(squashed, 'a'.repeat(64))).ratified).toBe(false);
  expect((await inClone(squashed, root, 4)).ratified).toBe(false);

  const [was, now] = [tip, changed].map((sha) => git('rev-parse', `${sha}:src`));
  clone.write({ note: git('notes', `--ref=${NOTES_REF}`, 'show', tip).replaceAll(was, now) });
  clone.git('notes', `--ref=${NOTES_REF}`, 'add', '--file=note', changed);
  expect(await inClone(changed)).toMatchObject({ ratified: false, ignored: [expect.any(String)] });

  const stricter = skeleton.blocks.map((one) => ({ ...one, contractVersion: 2 }));
  await ratify(await propose(proposeSkeleton({ ...skeleton, blocks: stricter })));
  await ratifyDue();
  await note(changed);
  fetch();
  expect((await inClone(changed)).ratified).toBe(true);
  expect((await inClone(squashed)).ratified).toBe(false);
});

test('a note that may hold a newer skeleton fails the check, until it is removed', async (context) => {
  const { folder, git, commit, ratifyDue, note, root, desk, writer } = await shop(context);
  const other = { ref: NOTES_REF, commit: git('rev-parse', 'HEAD') };
  const tip = commit({ 'src/a': '2' });
  await ratifyDue();
  await note(tip);
  const check = async () => coverageOf(folder, tip, await ratificationsInNotes(folder, tip, root));
  const blocked = {
    ratified: false,
    ignored: expect.arrayContaining([expect.stringContaining(`remove ${other.commit}`)]),
  };

  const { act } = (await desk.read()).skeleton;
  const versions = [...actKind.versions, ...actKind.versions];
  const later = vi.spyOn(actKind, 'versions', 'get').mockReturnValue(versions);
  onTestFinished(() => later.mockRestore());
  const { reader } = writer;
  const { type, body } = JSON.parse(Buffer.from(await reader.read(await reader.find(act))));
  const { entry } = await writer.seal({ type, body, runType: 'test', producer: 'test' });
  await writeNote(folder, other, [entry.id], { reader, prove: () => writer.publish() });
  later.mockRestore();
  expect(await check()).toMatchObject(blocked);
  await addNote(folder, other, '{"format":"onrecord-note/2"}');
  expect(await check()).toMatchObject(blocked);

  git('notes', `--ref=${NOTES_REF}`, 'remove', other.commit);
  expect((await check()).ratified).toBe(true);
  await addNote(folder, other, 'Looks good to me.');
  expect((await check()).ratified).toBe(true);
});
