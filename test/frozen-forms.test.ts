// What is in test/frozen/ was written once, and every later release must read it the same.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { SigningKey } from '../src/archive/signing-key.ts';
import { DiskStore } from '../src/archive/stores/disk.ts';
import { verifyEvidence } from '../src/exchange/fork-evidence.ts';
import { verifyBundle } from '../src/exchange/verify-bundle.ts';
import { toBase64, toHex } from '../src/log/bytes.ts';
import { addNote } from '../src/process/bundle-note.ts';
import { NOTES_REF, ratificationsInNotes } from '../src/process/desk/note.ts';
import { DeskReader } from '../src/process/desk/reader.ts';
import { checkReferences, isBroken } from '../src/process/release/references.ts';
import { newRepository } from './repository.ts';
import { readerOf } from './withdrawal.ts';

const frozen = (name = '') => resolve(import.meta.dirname, 'frozen', name);
const textOf = (name) => readFileSync(frozen(name), 'utf8');

test('every frozen form keeps its verdict, and the frozen mirror is sound', async () => {
  const references = await checkReferences(frozen());
  expect(references.filter(isBroken)).toEqual([]);
  expect(references).toHaveLength(13);
});

test('a frozen cosignature and timestamp still count, when every certificate has run out', async () => {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date('2100-01-01') });
  onTestFinished(() => void vi.useRealTimers());
  const { verdict, established } = await verifyBundle(frozen('pass/anchored.zip'), {
    key: frozen('log.vkey'),
    policy: frozen('witnesses.txt'),
    tsaRoots: [frozen('authority.pem')],
  });
  expect(verdict).toBe('pass');
  expect(established.join()).toMatch(/seen by 1 of 1.*Test-signer/);
});

test('no act of the frozen Desk becomes void', async () => {
  const desk = new DeskReader(await readerOf(new DiskStore(frozen('archive'))));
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

// A retry under a later release must find the same record. These were worked out in Python.
test('a saved key still gives the same ids, and the same keys for other uses', () => {
  const material = toBase64(Uint8Array.of(1, ...new Uint8Array(32)));
  const key = SigningKey.parse(['PRIVATE', 'KEY', 'a', 'f42caaea', material].join('+'), 'It');
  expect(key.deriveId('desk-act', 7, 'é')).toBe('91a839d162c701873f2d7c46d1fc08a3');
  expect(toHex(key.deriveSeed('test'))).toBe(
    '56aae5d714cf39aed58fb37ac1ee34f630a7cd426ff4915e539e6f67eb7be0ce',
  );
});
