// Limits on how much is done at once, kept or listed, past which nothing more is held in memory.
import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { auditView } from '../../src/apps/cli/views/release.ts';
import { repair } from '../../src/archive/repair/repair.ts';
import { S3Store } from '../../src/archive/stores/s3/store.ts';
import { checkAuthorityChange } from '../../src/assurance/desk/authority.ts';
import { checkTimes } from '../../src/assurance/desk/receipt.ts';
import { nodeCrypto } from '../../src/platform/crypto.ts';
import { ratificationsInNotes } from '../../src/process/desk/note.ts';
import { auditBranch } from '../../src/process/release/audit.ts';
import { listRecords } from '../../src/projections/queries/records.ts';
import { embedPending } from '../../src/projections/vectors/embedding.ts';
import { beginIndex } from '../../src/projections/vectors/model.ts';
import { all, newArchive, note, noteKind } from '../archive.ts';
import { newDesk } from '../desk.ts';
import { wordEmbedder } from '../embedder.ts';
import { s3Variables } from '../minio.ts';
import { newRepository } from '../repository.ts';
import { listen } from '../static-host.ts';
import { newViews, transcript } from '../views.ts';
import { many } from './cap.ts';

test('a record whose index line would pass 4 KiB is not sealed', async () => {
  const summarize = () => Object.fromEntries(many(500, (at) => [`count${at}`, at]));
  const kinds = [{ ...noteKind, versions: [{ ...noteKind.versions[0], summarize }] }];
  const { store, open } = await newArchive();
  await expect((await open({ kinds })).seal(note(''))).rejects.toThrow('limit of 4 KiB');
  expect(await all(store.list(''))).toEqual(['onrecord.json']);
});

test('a commit takes 1,000 records, and a repair lists 1,000 of the steps that it left', async () => {
  const { store, open } = await newArchive();
  const writer = await open();
  await Promise.all(many(1100, () => writer.seal(note(''))));
  await writer.close();
  const starts = (await all(store.list('commits/'))).map((key) => Number(key.replace(/\D/g, '')));
  const sizes = starts.map((start, at) => (starts[at + 1] ?? 1100) - start);
  expect(Math.max(...sizes)).toBe(1000);

  for (const key of await all(store.list('records/'))) await store.remove(key);
  const { left, steps } = await repair(store, { dryRun: true });
  expect([left, steps.length]).toEqual([1100, 1000]);
});

test('a bucket is sent 50 requests at once, and the rest wait', async () => {
  const held = [];
  let [arrived, most] = [0, 0];
  const url = await listen((_, response) => {
    most = Math.max(most, held.push(response));
    if (++arrived === 60) for (const one of held) one.end('a');
    else if (arrived >= 50) setTimeout(() => held.shift()?.end('a'), 20);
  });
  const store = await S3Store.open('s3://bucket', s3Variables(url));
  expect(await Promise.all(many(60, (at) => store.get(`key${at}`)))).toHaveLength(60);
  expect(most).toBe(50);
});

test('the tables cut a name at 500 characters, and a title at 160', async () => {
  const { views, seal } = await newViews();
  const long = 'x'.repeat(600);
  await seal(transcript([long], { ids: { task: long } }));
  const [{ topic, title }] = (await listRecords(views, {})).items;
  expect([topic.length, title.length]).toEqual([500, 160]);
});

test('a Desk takes 1,000 changes of its keys and law', async () => {
  const { authority } = await (await newDesk({ skeleton: null })).desk.read();
  const { constitution: replaces, acts } = authority;
  const facts = { replaces, constitution: { ...replaces, laws: ['Be kind.'] } };
  const change = { action: 'amend-constitution', facts };
  const after = (count) =>
    checkAuthorityChange(nodeCrypto, { ...authority, acts: Array(count).fill(acts[0]) }, change);
  expect([await after(999), (await after(1000)).code]).toEqual([undefined, 'locked_out']);
});

test("a receipt's run may take 24 hours, and end 5 seconds ahead of the Desk", () => {
  const day = 24 * 3_600_000;
  const at = (ms) => new Date(ms).toISOString();
  const codeOf = (end, now) => checkTimes({ startedAt: at(0), endedAt: at(end) }, at(now))?.code;
  expect([codeOf(day, day - 5000), codeOf(day + 1, day), codeOf(day, day - 5001)]).toEqual([
    undefined,
    'incoherent_times',
    'incoherent_times',
  ]);
});

test("of many notes, the commit's own and the 20 latest are read", async (context) => {
  const { folder, git } = newRepository(context, {});
  const commits = many(22, (at) => {
    const commit = git('commit-tree', 'HEAD^{tree}', '--no-gpg-sign', '-m', String(at));
    git('notes', '--ref=onrecord', 'add', '-m', `Note ${at}`, commit);
    return commit;
  });
  const { ignored } = await ratificationsInNotes(folder, commits[0], 'a'.repeat(64));
  expect(ignored).toHaveLength(1 + 20);
});

test('a call for embeddings takes 32 texts, and more take more calls', async () => {
  const { views, seal } = await newViews();
  await seal(transcript(many(40, (at) => `Message ${at}`)));
  const sizes = [];
  const embedder = wordEmbedder({ before: async (texts) => sizes.push(texts.length) });
  await beginIndex(views, embedder);
  await embedPending(views, embedder);
  expect([Math.max(...sizes), embedder.seen.length]).toEqual([32, 40]);
});

test('an audit names 1,000 bypassed commits, 20 on the terminal, and counts them all', async (context) => {
  const { folder, git } = newRepository(context, {});
  const commit = 'commit refs/heads/deploy\ncommitter A <a@example.org> 0 +0000\ndata 0\n';
  execFileSync('git', ['fast-import', '--quiet'], { cwd: folder, input: commit.repeat(1001) });
  const deploy = { branch: 'deploy', tip: git('rev-parse', 'deploy') };
  const audit = await auditBranch(folder, deploy, { releases: [], ignored: [] });
  const { bypassed } = audit;
  expect([bypassed.count, bypassed.first.length]).toEqual([1001, 1000]);
  const [heading, ...lines] = auditView(audit, null).slice(0, -1);
  expect(heading).toMatch(/1,?001 commits/);
  expect(lines.map((line) => line.trim())).toEqual([...bypassed.first.slice(0, 20), '…']);
});
