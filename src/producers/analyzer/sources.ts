// Which records an analysis reads.
import { atOnce, recordBytes } from '../../archive/at-once.ts';
import type { Entry } from '../../archive/entry.ts';
import { requireHeld } from '../../archive/holding.ts';
import { type LabelSelection, selectLabelled } from '../../archive/labels.ts';
import type { ArchiveReader } from '../../archive/reader.ts';
import type { Conversation } from '../../contract/conversation.ts';
import { parseEnvelope } from '../../contract/envelope.ts';
import { OnrecordError } from '../../contract/error.ts';
import { conversationOf, findSchema, fitKind } from '../../contract/kind.ts';
import type { Finding } from '../../contract/kinds/finding.ts';
import { BUILT_IN_KINDS } from '../../contract/kinds/index.ts';
import { resultKind } from '../../contract/kinds/result.ts';
import { refuseLaterVersion } from '../../contract/later-release.ts';
import { lengthOf } from '../../scoring/findings.ts';

export type Citation = Finding['source'];

/** A record is chosen if it meets every condition that is given. */
export interface SourceSelection extends LabelSelection {
  /** A plan's or a result's id stands for its runs. */
  readonly ids?: AsyncIterable<string> | undefined;
}

export interface Sources {
  /** In the order of the log, so that one selection is one plan however it was written. */
  readonly chosen: readonly { readonly citation: Citation; readonly length: number }[];
  readonly withdrawn: number;
  /** Records in which nothing was said, such as plans. */
  readonly silent: number;
}

export async function selectSources(
  reader: ArchiveReader,
  selection: SourceSelection,
): Promise<Sources> {
  const entries = await selectEntries(reader, selection);
  const lengths = new Map<Entry, number | undefined>();
  await atOnce(entries, recordBytes, async (entry) => {
    const conversation = await readConversation(reader, entry);
    lengths.set(entry, conversation && lengthOf(conversation));
  });

  const chosen = entries.flatMap((entry) => {
    const { id, sha256, type } = entry.line;
    const length = lengths.get(entry);
    return length ? [{ citation: { id, sha256, type }, length }] : [];
  });
  const withdrawn = entries.filter((entry) => lengths.get(entry) === undefined).length;
  if (chosen.length > 0) {
    return { chosen, withdrawn, silent: entries.length - chosen.length - withdrawn };
  }
  throw new OnrecordError(
    'NO_RECORD',
    entries.length === 0
      ? 'No record matches the selection.'
      : 'Every record that matches is withdrawn, or holds no conversation.',
    'Choose debates or transcripts. `onrecord list` shows what the archive has.',
  );
}

/** Undefined for a record that was withdrawn. It rejects for one that cannot be read. */
export async function readConversation(
  reader: ArchiveReader,
  entry: Entry,
): Promise<Conversation | undefined> {
  const holding = await reader.holding(entry);
  if (holding.state === 'withdrawn') return undefined;
  const { value: record } = parseEnvelope(requireHeld(reader.store, entry, holding));
  if (record) refuseLaterVersion(BUILT_IN_KINDS, record);
  const kind = record && findSchema(BUILT_IN_KINDS, record)?.kind;
  if (record && !(kind && fitKind(kind, record).problem)) {
    return conversationOf(BUILT_IN_KINDS, record);
  }
  const cause = `The record ${entry.id} does not fit the schema of its type.`;
  throw new OnrecordError('BAD_RECORD', cause, 'Leave it out of the selection.');
}

async function selectEntries(reader: ArchiveReader, selection: SourceSelection): Promise<Entry[]> {
  const { ids, ...conditions } = selection;
  const named = ids && (await namedEntries(reader, ids));
  if (named && Object.values(conditions).every((condition) => condition === undefined)) {
    return [...named.values()].sort((a, b) => a.position - b.position);
  }
  const entries: Entry[] = [];
  for await (const page of selectLabelled(reader, conditions)) {
    entries.push(...page.filter(({ position }) => named?.has(position) ?? true));
  }
  return entries;
}

async function namedEntries(reader: ArchiveReader, ids: AsyncIterable<string>) {
  const named = new Map<number, Entry>();
  const plans = new Set<unknown>();
  for await (const entry of reader.findEach(ids)) {
    if (entry.line.type === 'plan') plans.add(entry.id);
    else if (entry.line.type !== 'result') named.set(entry.position, entry);
    else {
      for await (const run of reader.findEach(await runsOf(reader, entry))) {
        named.set(run.position, run);
      }
    }
  }
  for await (const page of plans.size > 0 ? reader.select() : []) {
    for (const entry of page) {
      const { plan, place } = entry.line.summary;
      if (plans.has(plan) && place !== undefined) named.set(entry.position, entry);
    }
  }
  return named;
}

async function runsOf(reader: ArchiveReader, result: Entry): Promise<string[]> {
  const { value: record } = parseEnvelope(await reader.read(result));
  if (record) refuseLaterVersion(BUILT_IN_KINDS, record);
  const runs = record && fitKind(resultKind, record).value?.body.runs;
  return runs?.filter((id) => id !== null) ?? [];
}
