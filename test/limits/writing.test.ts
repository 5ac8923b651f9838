// What is too large to seal, to withhold or to write out.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import * as z from 'zod/mini';
import { DiskStore } from '../../src/archive/stores/disk.ts';
import { bundleFiles } from '../../src/exchange/build-bundle.ts';
import { writeBundle } from '../../src/exchange/write-bundle.ts';
import { writeNote } from '../../src/process/bundle-note.ts';
import { newArchive, note } from '../archive.ts';
import { newRepository } from '../repository.ts';
import { scratch } from '../scratch.ts';
import { transcript } from '../views.ts';
import { cappedUser, many } from './cap.ts';

async function published(draft, place, options) {
  const writer = await (await newArchive(place)).open(options);
  const { entry } = await writer.seal(draft);
  await writer.publish();
  return { writer, entry };
}

async function expectNotWithheld(draft, choice, why, options) {
  const { archive, env, cwd, expectRefused } = cappedUser();
  const { writer, entry } = await published(draft, { store: new DiskStore(archive), env }, options);
  await writer.close();
  await expectRefused(['bundle', entry.id, '--withhold', choice, '--out', 'out'], why);
  expect(readdirSync(cwd)).toEqual(['onrecord-archive']);
}

test('the library refuses a record past 64 MiB, and seals the next', async () => {
  const printed = await cappedUser().printedBy(
    'library.js',
    `import * as z from ${JSON.stringify(import.meta.resolve('zod/mini'))};
    const body = z.object({ text: z.string() });
    const kind = onrecord.defineKind({ type: 'x-note', body, parts: ['/body/text'] });
    const archive = await onrecord.openArchive({ kinds: [kind], onWarning() {} });
    await archive.seal(kind, { text: 'x'.repeat(2 ** 26) }).catch(({ code }) => console.log(code));
    await archive.seal(kind, { text: 'Small' });
    for await (const { size } of archive.list()) console.log(size < 1000);
    await archive.close();`,
  );
  expect(printed).toBe('RECORD_TOO_LARGE\ntrue\n');
});

test('more than 2 million short texts are not withheld', async () => {
  const keys = (from) => many(2 ** 15, (at) => 1e6 + from + at).join(' ');
  const texts = many(65, (at) => keys(at * 2 ** 15));
  await expectNotWithheld(transcript(texts), '/body/messages', /too much chosen text/);
});

test("nothing is withheld from another writer's record with millions of wrong items", async () => {
  const versions = [{ parts: [], summarize: () => ({}) }];
  const kinds = [{ type: 'transcript', body: z.unknown(), versions }];
  const draft = transcript([]);
  draft.body.messages = Array(3e6).fill(0);
  await expectNotWithheld(draft, 'all', /not as its schema has it/, { kinds });
});

test('a bundle that a verifier would refuse for its size is not written', async () => {
  const { writer, entry } = await published(note('Small'));
  // A withheld record can be larger than the whole one, by a hash for each part.
  const withhold = ([name]) => [name, Buffer.alloc(2 ** 26 + 1)];
  const withholder = { study() {}, requireEffect() {}, withhold };
  const folder = scratch();
  const writing = writeBundle(bundleFiles(writer.reader, entry, { withholder }), join(folder, 'a'));
  await expect(writing).rejects.toThrow(/No verifier would take .* limit of 64 MiB/);
  expect(readdirSync(folder)).toEqual([]);
});

test('a note past 64 MiB is not written, and the one before it stays', async (context) => {
  const { folder, git } = newRepository(context, {});
  git('notes', '--ref=onrecord', 'add', '-m', 'Earlier');
  // Each is two bytes in the record, and four in the note.
  const { writer, entry } = await published(note('\\'.repeat(2 ** 24)));
  const from = { reader: writer.reader, prove: (last) => writer.reader.prove(last) };
  const writing = writeNote(folder, { ref: 'onrecord', commit: 'HEAD' }, [entry.id], from);
  await expect(writing).rejects.toThrow(/limit of 64 MiB.* was not written/);
  expect(git('notes', '--ref=onrecord', 'show')).toBe('Earlier');
});
