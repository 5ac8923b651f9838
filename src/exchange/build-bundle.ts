import { hash } from 'node:crypto';
import type { Entry } from '../archive/entry.ts';
import type { ArchiveReader } from '../archive/reader.ts';
import { FILES, formatChecksums, MANIFEST } from '../assurance/bundle-format.ts';
import { Listing } from '../assurance/bundle-source.ts';
import { needsOf } from '../assurance/needs.ts';
import { BUILT_IN_PROFILES } from '../assurance/profiles/index.ts';
import { type Envelope, parseEnvelope } from '../contract/envelope.ts';
import { messageOf, OnrecordError } from '../contract/error.ts';
import { findSchema, jsonSchemaOf, type Kind } from '../contract/kind.ts';
import { actKind } from '../contract/kinds/desk/act.ts';
import { BUILT_IN_KINDS } from '../contract/kinds/index.ts';
import { resultKind } from '../contract/kinds/result.ts';
import { refuseLaterVersion } from '../contract/later-release.ts';
import { toUtf8 } from '../log/bytes.ts';
import { formatVerifierKey } from '../log/note.ts';
import type { Policy } from '../log/policy.ts';
import { formatProof } from '../log/proof.ts';
import { bestWitnessed, proveIn } from './anchored.ts';
import readme from './bundle-readme.md?raw';
import deskReadme from './desk-readme.md?raw';
import { type BundleFile, RelatedFiles } from './related-files.ts';
import resultReadme from './result-readme.md?raw';
import { timestampsOf } from './timestamp-files.ts';
import withheldReadme from './withheld-readme.md?raw';
import type { Withholder } from './withholding/withholder.ts';

export interface BundleOptions {
  /** Resolves once a checkpoint covers the entry. By default it waits for a writer to publish. */
  readonly prove?: (entry: Entry) => Promise<unknown>;
  readonly kinds?: readonly Kind[];
  /** Its checkpoint must have this quorum. */
  readonly policy?: Policy | undefined;
  /** Called for each other record that goes into the bundle. */
  readonly onRelated?: () => void;
  /** Without timestamps, every file is text. */
  readonly timestamps?: boolean;
  /** What to leave out of its records. */
  readonly withholder?: Withholder | undefined;
}

/** The files of one record's bundle, one at a time, with their checksums last. */
export async function* bundleFiles(
  reader: ArchiveReader,
  entry: Entry,
  options: BundleOptions = {},
): AsyncGenerator<BundleFile> {
  const hashes = new Map<string, string>();
  const listing = new Listing();
  // A verifier counts the folders too.
  for (const folder of ['related', 'log', 'schemas', 'anchors']) listing.count(folder);
  for await (const [name, bytes] of contents(reader, entry, options)) {
    requireRoom(listing, entry, [name, bytes]);
    hashes.set(name, hash('sha256', bytes));
    yield [name, bytes];
  }
  const checksums = [FILES.checksums, toUtf8(formatChecksums(hashes))] as const;
  requireRoom(listing, entry, checksums);
  yield checksums;
}

/** Nobody is helped by a bundle that every verifier refuses. */
function requireRoom(listing: Listing, { id }: Entry, [name, bytes]: BundleFile): void {
  try {
    listing.add(name, bytes.length);
  } catch (error) {
    throw new OnrecordError(
      'BUNDLE_TOO_LARGE',
      `No verifier would take the bundle of ${id}. ${messageOf(error)}`,
      'Split the work into smaller plans, or publish these records with `onrecord mirror`.',
    );
  }
}

/** Without the other records that a later version needs, a verifier that knows it would fail it. */
async function requireKnownNeeds(record: Envelope): Promise<void> {
  const profile = await BUILT_IN_PROFILES.get(record.type)?.();
  if (profile?.needs) refuseLaterVersion([profile.kind], record);
}

async function* contents(
  reader: ArchiveReader,
  entry: Entry,
  options: BundleOptions,
): AsyncGenerator<BundleFile> {
  const { prove = (last) => reader.prove(last), kinds = BUILT_IN_KINDS } = options;
  const { onRelated, policy, withholder } = options;
  const bytes = await reader.read(entry);
  const { value: record } = parseEnvelope(bytes);
  if (record) await requireKnownNeeds(record);
  const needs = await needsOf(record);
  const related = new RelatedFiles(reader, entry, needs);
  const whole = [FILES.record, bytes] as const;
  await withholder?.study(whole, new RelatedFiles(reader, entry, needs).records(), kinds);
  const own = withholder?.withhold(whole) ?? whole;
  for await (const file of related.records()) {
    onRelated?.();
    yield withholder?.withhold(file) ?? file;
  }
  withholder?.requireEffect();

  await prove(await reader.log.entry(related.last));
  // The log may grow meanwhile, and every proof must lead to one checkpoint.
  const checkpoint = await bestWitnessed(reader.log, related.last + 1, policy);
  const proof = await proveIn(reader.log, entry.position, checkpoint);
  yield* related.stretches(checkpoint);
  if (options.timestamps ?? true) yield* timestampsOf(reader.log, entry.position);

  yield [FILES.manifest, json(MANIFEST)];
  yield own;
  yield [FILES.line, entry.bytes];
  yield [FILES.proof, toUtf8(formatProof(proof))];
  yield [FILES.key, toUtf8(`${formatVerifierKey(reader.key)}\n`)];
  const pages = [readme];
  if (withholder) pages.push(withheldReadme);
  if (record?.type === resultKind.type) pages.push(resultReadme);
  if (record?.type === actKind.type) pages.push(deskReadme);
  yield [FILES.readme, toUtf8(pages.join('\n').replaceAll('\r\n', '\n'))];

  if (record?.instrument && own === whole) yield [FILES.instrument, json(record.instrument)];
  const kind = record && findSchema(kinds, record)?.kind;
  if (kind) yield [`schemas/${kind.type}.v${kind.versions.length}.json`, json(jsonSchemaOf(kind))];
}

function json(value: unknown): Uint8Array {
  return toUtf8(`${JSON.stringify(value, null, 2)}\n`);
}
