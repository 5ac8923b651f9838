import { idOfKey, RECORD_KEY } from '../contract/envelope.ts';
import { parseStrictJson } from '../contract/json.ts';
import { fromUtf8 } from '../log/bytes.ts';
import { damaged } from './damage.ts';
import type { Entry } from './entry.ts';
import { examineRecords } from './examine.ts';
import type { ArchiveReader, Selection } from './reader.ts';

export type Labels = Readonly<Record<string, string>>;

export interface LabelSelection extends Selection {
  /** All of these must be among the `labels` of a record's body. */
  readonly labels?: Labels | undefined;
}

/**
 * Labels never reach the log, so this reads the records. If one is damaged it gives the rest and
 * then rejects: whoever withdraws a person's records must know that the list may be short.
 */
export async function* selectLabelled(
  reader: ArchiveReader,
  selection: LabelSelection,
): AsyncGenerator<Entry[]> {
  const { labels = {} } = selection;
  if (Object.keys(labels).length === 0) return yield* reader.select(selection);

  const matches = (bytes: Uint8Array) => hasAll(JSON.parse(fromUtf8(bytes) ?? '{}'), labels);
  let unread: Entry | undefined;
  for await (const page of examineRecords(reader, selection, matches)) {
    unread ??= page.find(({ state }) => state === 'damaged')?.entry;
    yield page.filter(({ result }) => result).map(({ entry }) => entry);
  }
  if (unread) throw damaged(reader.store, `the labels of ${unread.line.key} cannot be read`);
}

/** The keys of the records with these labels that a writer stored and never logged. */
export async function unloggedWith(reader: ArchiveReader, labels: Labels): Promise<string[]> {
  const keys: string[] = [];
  for await (const key of reader.store.list?.('records/') ?? []) {
    if (!RECORD_KEY.test(key) || (await reader.ids.find(idOfKey(key))).length > 0) continue;
    const bytes = await reader.store.get(key);
    if (bytes && hasAll(parseStrictJson(bytes).value, labels)) keys.push(key);
  }
  return keys;
}

export function hasAll(record: unknown, labels: Labels): boolean {
  const { body } = (record ?? {}) as { body?: { labels?: Record<string, unknown> } };
  return Object.entries(labels).every(([key, value]) => body?.labels?.[key] === value);
}
