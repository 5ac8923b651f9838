// Bundles that travel with a repository, as git notes. A note is evidence and never a rule: anyone
// can write one, and only what verifies against the pinned root counts.
import * as z from 'zod/mini';
import type { Entry } from '../archive/entry.ts';
import type { ArchiveReader } from '../archive/reader.ts';
import { FILES } from '../assurance/bundle-format.ts';
import { Listing } from '../assurance/bundle-source.ts';
import { type Verifier, verify } from '../assurance/verify.ts';
import { hashHex } from '../contract/crypto.ts';
import { messageOf, OnrecordError } from '../contract/error.ts';
import { Hex256, type Reference } from '../contract/fields.ts';
import { isFields, parseStrictJson } from '../contract/json.ts';
import { bundleFiles } from '../exchange/build-bundle.ts';
import { verifierFor } from '../exchange/verify-bundle.ts';
import { fromUtf8, toUtf8 } from '../log/bytes.ts';
import { nodeCrypto } from '../platform/crypto.ts';
import { git } from '../platform/git.ts';

const FORMAT = 'onrecord-note/1';
const AnyVersion = z.object({ format: z.string().check(z.regex(/^onrecord-note\/\d+$/)) });
const MAX_NOTE_BYTES = 64 * 2 ** 20;
/** Each bundle's files are hashed anew, so a small note could otherwise stand for hours of work. */
const MAX_UNPACKED_LENGTH = 2 ** 30;
const TOO_LARGE = 'is over the limit of 64 MiB, or of 1 GiB unpacked';

/** `z.record` makes an issue of every wrong entry, and a million would fill the memory. */
function textsBy(key: z.ZodMiniString, text: z.ZodMiniString) {
  const fits = (value: Record<string, unknown>, name: string) =>
    key.safeParse(name).success && text.safeParse(value[name]).success;
  return z.custom<Record<string, string>>(
    (value) => isFields(value) && Object.keys(value).every((name) => fits(value, name)),
  );
}

/** Bundles share most of their files, so each names them by hash. */
const Note = z.object({
  format: z.literal(FORMAT),
  bundles: z.array(textsBy(z.string(), Hex256)).check(z.maxLength(20_000)),
  files: textsBy(Hex256, z.string()),
});
type Note = z.infer<typeof Note>;
type Bundle = Note['bundles'][number];

interface Place {
  readonly ref: string;
  readonly commit: string;
}

/** Why a note or a bundle does not count. One that is undecided may be true all the same. */
interface Flaw {
  readonly problem: string;
  readonly isUndecided: boolean;
}

export interface Proved extends Reference {
  readonly type: string;
  readonly bytes: Uint8Array;
}

/** Takes the place of any note that is there. */
export async function addNote(folder: string, { ref, commit }: Place, input: string) {
  await git(folder, ['notes', `--ref=${ref}`, 'add', '--force', '--file=-', commit], { input });
}

export async function writeNote(
  folder: string,
  place: Place,
  ids: readonly string[],
  { reader, prove }: { reader: ArchiveReader; prove: (entry: Entry) => Promise<unknown> },
): Promise<void> {
  const note: Note = { format: FORMAT, bundles: [], files: {} };
  for await (const entry of reader.findEach(ids)) {
    const bundle: Bundle = {};
    for await (const [name, bytes] of bundleFiles(reader, entry, { prove, timestamps: false })) {
      const hash = hashHex(nodeCrypto.sha256, bytes);
      bundle[name] = hash;
      note.files[hash] = fromUtf8(bytes) ?? '';
    }
    note.bundles.push(bundle);
  }
  const text = JSON.stringify(note, null, 1);
  // Git adds a line end.
  if (Buffer.byteLength(text) >= MAX_NOTE_BYTES || unpacksTooFar(note)) {
    const fix = 'Have the check read the archive, with --from archive.';
    throw new OnrecordError('BAD_ARGUMENT', `The note ${TOO_LARGE}, and was not written.`, fix);
  }
  await addNote(folder, place, text);
}

/** Each note under a ref. */
export async function notesIn(folder: string, ref: string) {
  const listed = await git(folder, ['notes', `--ref=${ref}`, 'list']);
  return [...listed.matchAll(/^(\w+) (\w+)/gm)].map(([, blob = '', commit = '']) => ({
    blob,
    commit,
  }));
}

/**
 * The records that these notes prove under the root, and why any other does not count. `undecided`
 * has the blobs that hold something which could be neither proved nor disproved.
 */
export async function provedInNotes(folder: string, blobs: readonly string[], root: string) {
  const verifier = await verifierFor({ root });
  const ignored = new Set<string>();
  const undecided = new Set<string>();
  const proved = new Map<string | undefined, Proved>();
  function ignore(blob: string, sentence: string, { isUndecided }: Flaw) {
    ignored.add(sentence);
    if (isUndecided) undecided.add(blob);
  }
  for (const blob of blobs) {
    const note = await readNote(folder, blob);
    if ('problem' in note) {
      ignore(blob, `The note ${blob} ${note.problem}.`, note);
      continue;
    }
    for (const bundle of note.bundles) {
      if (proved.has(bundle[FILES.record])) continue;
      const found = await provedRecord(bundle, note.files, verifier).catch(asFlaw);
      if ('problem' in found) ignore(blob, `A bundle does not count. ${found.problem}`, found);
      else proved.set(bundle[FILES.record], found);
    }
  }
  return { proved: [...proved.values()], ignored: [...ignored], undecided };
}

function asFlaw(error: unknown): Flaw {
  if (!(error instanceof OnrecordError)) throw error;
  return { problem: messageOf(error), isUndecided: error.code === 'BUNDLE_TOO_LARGE' };
}

async function readNote(folder: string, blob: string): Promise<Note | Flaw> {
  const tooLarge = { problem: TOO_LARGE, isUndecided: true };
  const size = Number(await git(folder, ['cat-file', '-s', blob]));
  if (size > MAX_NOTE_BYTES) return tooLarge;
  const text = await git(folder, ['cat-file', 'blob', blob]);
  const { value } = parseStrictJson(toUtf8(text));
  const note = Note.safeParse(value).data;
  if (note !== undefined) return unpacksTooFar(note) ? tooLarge : note;
  const isUndecided = AnyVersion.safeParse(value).success;
  return { problem: `is not in the format ${FORMAT}`, isUndecided };
}

function unpacksTooFar({ bundles, files }: Note): boolean {
  const hashes = bundles.flatMap((bundle) => Object.values(bundle));
  return hashes.reduce((sum, hash) => sum + (files[hash]?.length ?? 0), 0) > MAX_UNPACKED_LENGTH;
}

/** With a root pinned, nothing passes but what its owner signed. */
async function provedRecord(
  bundle: Bundle,
  texts: Note['files'],
  verifier: Verifier,
): Promise<Proved | Flaw> {
  const textOf = (name: string) => texts[bundle[name] ?? ''] ?? '';
  const listing = new Listing();
  for (const name of Object.keys(bundle)) listing.add(name, Buffer.byteLength(textOf(name)));
  const read = async (name: string) => toUtf8(textOf(name));
  const { verdict, checks, record } = await verify({ files: listing.files, read }, verifier);
  if (verdict === 'pass' && record) {
    const bytes = await read(FILES.record);
    return { id: record.id, type: record.type, sha256: hashHex(nodeCrypto.sha256, bytes), bytes };
  }
  const problem = checks.find(({ status }) => status !== 'pass')?.detail ?? verdict;
  return { problem, isUndecided: verdict !== 'fail' };
}
