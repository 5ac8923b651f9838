// What `onrecord references` does not check of reference/, since it takes more than a verdict.
import { createHash } from 'node:crypto';
import { cpSync, readFileSync, utimesSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { DiskStore } from '../src/archive/stores/disk.ts';
import { verifyEvidence } from '../src/exchange/fork-evidence.ts';
import { verifyBundle } from '../src/exchange/verify-bundle.ts';
import { addNote } from '../src/process/bundle-note.ts';
import { NOTES_REF, ratificationsInNotes } from '../src/process/desk/note.ts';
import { DeskReader } from '../src/process/desk/reader.ts';
import { newArchive } from './archive.ts';
import { newUser } from './cli.ts';
import { newRepository } from './repository.ts';
import { readerOf } from './withdrawal.ts';

const frozen = (name) => resolve(import.meta.dirname, '../reference', name);
const textOf = (name) => readFileSync(frozen(`other/${name}`), 'utf8');

test('a frozen cosignature and timestamp still count, when every certificate has run out', async () => {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date('2100-01-01') });
  onTestFinished(() => void vi.useRealTimers());
  const { verdict, established } = await verifyBundle(frozen('pass/anchored.zip'), {
    key: frozen('other/log.vkey'),
    policy: frozen('other/witnesses.txt'),
    tsaRoots: [frozen('other/authority.pem')],
  });
  expect(verdict).toBe('pass');
  expect(established.join()).toMatch(/seen by 1 of 1.*Test-signer/);
});

test('no act of the frozen Desk becomes void', async () => {
  const desk = new DeskReader(await readerOf(new DiskStore(frozen('mirror'))));
  const { voided, receipts } = await desk.read();
  expect([voided, receipts.size]).toEqual([[], 2]);
});

test('a frozen git note still proves its receipt', async (context) => {
  const { folder } = newRepository(context, {});
  await addNote(folder, { ref: NOTES_REF, commit: 'HEAD' }, textOf('git-note.json'));
  const { ignored, receipts } = await ratificationsInNotes(folder, 'HEAD', textOf('desk-root.txt'));
  expect([ignored, receipts.size]).toEqual([[], 1]);
});

test('frozen evidence still proves its fork', async () => {
  expect((await verifyEvidence(JSON.parse(textOf('fork.json')), 'It')).proved).toBe(true);
});

test('a call and a debate that the first release left in a home are found and sealed', async () => {
  const user = newUser();
  const archive = await newArchive({ store: new DiskStore(user.archive), env: user.env });
  const writer = await archive.open();
  await writer.close();
  const unsealed = join(user.env.ONRECORD_HOME, 'unsealed');
  const spool = createHash('sha256').update(user.archive).digest('hex').slice(0, 32);
  const journal = join(unsealed, writer.reader.fingerprint, 'debates/left.jsonl');
  cpSync(frozen('other/spooled-call.json'), join(unsealed, 'spool', spool, '1-a.json'));
  cpSync(frozen('other/debate-journal.jsonl'), journal);
  utimesSync(journal, 0, 0);

  const { debates, calls } = (await user.run('recover', '--json')).json();
  expect([debates.length, calls]).toEqual([1, 1]);
  const callId = writer.deriveId(...JSON.parse(textOf('spooled-call.json')).origin);
  for (const [id, words] of [
    [debates[0], /reason 2.*"interrupted"|"interrupted".*reason 2/],
    [callId, /Hello\?.*Hi\./],
  ]) {
    expect((await user.run('show', id)).stdout).toMatch(words);
    await user.run('bundle', id, '--out', id);
    expect((await verifyBundle(join(user.cwd, id))).verdict).toBe('pass');
  }
});
