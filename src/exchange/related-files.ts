// What a bundle carries beside its record, as that record's profile asks.
import { readingLog } from '../archive/damage.ts';
import type { Entry } from '../archive/entry.ts';
import { type Holding, requireHeld } from '../archive/holding.ts';
import type { ArchiveReader } from '../archive/reader.ts';
import { relatedName } from '../assurance/bundle-format.ts';
import { needsOf } from '../assurance/needs.ts';
import type { Needs } from '../assurance/profile.ts';
import { formatStretch, MAX_STRETCH_LINES } from '../assurance/stretch.ts';
import { parseEnvelope } from '../contract/envelope.ts';
import { OnrecordError } from '../contract/error.ts';
import type { Range, TreeHead } from '../log/merkle.ts';
import { rangePath } from '../log/range.ts';

export type BundleFile = readonly [name: string, bytes: Uint8Array];

const MAX_AT_ONCE = 32;
const MAX_BYTES_AT_ONCE = 16 * 1024 * 1024;

/** Each id, and then those of the records that its bundle needs and the log has. */
export async function* withRelated(
  reader: ArchiveReader,
  ids: Iterable<string> | AsyncIterable<string>,
): AsyncGenerator<string> {
  for await (const entry of reader.findEach(ids)) {
    yield entry.id;
    const holding = await reader.holding(entry);
    if (holding.state === 'withdrawn') continue;
    const { value: record } = parseEnvelope(requireHeld(reader.store, entry, holding));
    for (const id of (await needsOf(record)).records) {
      if ((await reader.ids.find(id)).length > 0) yield id;
    }
  }
}

/** Packs the records first, since only reading them shows which withdrawals' lines are needed. */
export class RelatedFiles {
  readonly #reader: ArchiveReader;
  readonly #own: Entry;
  readonly #needs: Needs;
  readonly #lines = new Set<number>();
  #last: number;

  constructor(reader: ArchiveReader, own: Entry, needs: Needs) {
    this.#reader = reader;
    this.#own = own;
    this.#needs = needs;
    this.#last = own.position;
  }

  /** The position that the bundle's checkpoint must cover. */
  get last(): number {
    return this.#last;
  }

  /** An id that is not in the log is left out, for the verifier to report. */
  async *records(): AsyncGenerator<BundleFile> {
    for (const id of this.#needs.records) {
      for (const position of await this.#reader.ids.find(id)) this.#need(position);
    }
    for await (const entries of this.#batches(stretchesOf(this.#lines))) {
      const held = await Promise.all(
        entries.map(async (entry) => ({ entry, holding: await this.#reader.holding(entry) })),
      );
      // In the log's order, so that a refusal always names the same record.
      for (const { entry, holding } of held) yield* this.#pack(entry, holding);
    }
    const { since } = this.#needs;
    const [first = this.#own.position] = since ? await this.#reader.ids.find(since) : [];
    for (let position = first; position < this.#own.position; position++) this.#need(position);
  }

  async *stretches({ size }: TreeHead): AsyncGenerator<BundleFile> {
    const { log, store } = this.#reader;
    const { tree } = log.state;
    for (const range of stretchesOf(this.#lines)) {
      const lines: Uint8Array[] = [];
      for await (const { bytes } of log.entries(range.start, range.end)) lines.push(bytes);
      const nodes = rangePath(range, size);
      const proof = await readingLog(store, () => Promise.all(nodes.map((at) => tree.hash(at))));
      yield* formatStretch(range.start, lines, proof);
    }
  }

  #need(position: number): void {
    this.#lines.add(position);
    this.#last = Math.max(this.#last, position);
  }

  #pack(entry: Entry, holding: Holding): BundleFile[] {
    const { store } = this.#reader;
    if (holding.state === 'withdrawn') {
      this.#need(holding.withdrawal.position);
      return [];
    }
    if (holding.state === 'unchosen') {
      const { id } = this.#own;
      throw new OnrecordError(
        'NOT_IN_MIRROR',
        `The bundle of ${id} needs the ${entry.line.type} ${entry.id}, ` +
          `which was not published in the mirror at ${store.location}.`,
        "Ask the archive's keeper for the bundle, or to run " +
          `\`onrecord mirror --add --id ${id} --with-related\`.`,
      );
    }
    return [[relatedName(entry.id), requireHeld(store, entry, holding)]];
  }

  /** As many as may be read at once, which matters where the store is far away. */
  async *#batches(ranges: readonly Range[]): AsyncGenerator<Entry[]> {
    let batch: Entry[] = [];
    let bytes = 0;
    for (const { start, end } of ranges) {
      for await (const entry of this.#reader.log.entries(start, end)) {
        batch.push(entry);
        bytes += entry.line.size;
        if (batch.length < MAX_AT_ONCE && bytes < MAX_BYTES_AT_ONCE) continue;
        yield batch;
        batch = [];
        bytes = 0;
      }
    }
    yield batch;
  }
}

function stretchesOf(positions: ReadonlySet<number>): Range[] {
  const stretches: { start: number; end: number }[] = [];
  for (const position of Float64Array.from(positions).sort()) {
    const last = stretches.at(-1);
    if (last?.end === position && position - last.start < MAX_STRETCH_LINES) last.end++;
    else stretches.push({ start: position, end: position + 1 });
  }
  return stretches;
}
