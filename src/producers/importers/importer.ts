import type { Metric } from '../../contract/kinds/result-imported.ts';
import type { Unmapped } from '../../contract/kinds/transcript.ts';
import type { Capture } from '../recorder/capture.ts';

/** A format of logs that `import` reads. */
export interface Importer {
  /** What a person calls it, for the list of what is supported. */
  readonly title: string;
  /** The first importer that says yes reads the file. */
  recognises(glance: Glance): boolean;
  /** Holds one sample at a time, so that the size of a file does not matter. */
  read(
    input: Input,
    neighbours?: Neighbours,
  ): AsyncIterable<
    Sample | Header | { readonly account: Account } | { readonly judgment: Item } | Damage | Notice
  >;
  /** Whether a score means the same in every sample, and so has a mean. By default all do. */
  isMeasure?(score: string): boolean;
}

export interface Sample {
  /**
   * What makes it the same sample in any file, beginning with the name of the format. Ids follow
   * from it, so it comes from the source's own values, and how it is made never changes.
   */
  readonly origin: readonly (string | number)[];
  /**
   * A `digestOf` the source's own values that can change under one origin, such as its scores.
   * A new edition is sealed as a revision. A sample that has none is never revised.
   */
  readonly edition?: string;
  /**
   * Set where it has no id of its own, so that another run's sample can have the same origin.
   * `run` is what the file calls its run, if anything.
   */
  readonly nameless?: { readonly run?: string | undefined };
  /** Set for a sample of an eval. A log of those gets a result. */
  readonly slot?: Slot;
  /** The import fills in `source.file`. */
  readonly capture: Capture;
}

export interface Slot {
  /** A label for what is averaged together. It holds nothing of any one sample. */
  readonly arm: string;
  /** Any value that the epochs of one case share. */
  readonly case: unknown;
}

/** What an eval log says of its run as a whole. The fields are those of `ImportedLog`. */
export interface Account {
  readonly name: string | null;
  /** For arms whose samples name no model. */
  readonly model?: NonNullable<Capture['model']> | null;
  readonly declared: number | null;
  readonly finished: boolean;
  readonly metrics: readonly Metric[];
}

export interface Neighbours {
  /** The JSON of the first file beside the log whose name is wanted. */
  read(isWanted: (name: string) => boolean): Promise<Item | Damage | undefined>;
}

/** What a file says of all its samples. It is kept once, in the next record that is sealed. */
interface Header {
  readonly header: readonly Unmapped[];
}

/** Something that could not be read. The rest is sealed, and the exit is 2. */
export interface Damage {
  /** Such as `line 7`, a member of a zip or a JSON Pointer. */
  readonly position: string;
  /** A predicate, as in "is not valid JSON". It never quotes the file, which may hold secrets. */
  readonly problem: string;
}

/** A sentence on something that is no fault, such as what was passed over. */
export interface Notice {
  readonly notice: string;
}

/** The start of a file, from which its format is told. */
export interface Glance {
  /** `lines` is JSON Lines, which includes a file of one object on one line. */
  readonly layout: 'lines' | 'document' | 'zip' | 'other';
  /** The first few values at the top level. One that runs past the first 4 MiB is cut short. */
  readonly values: readonly unknown[];
  /** The same for what `records` yields: the items of an array at the top level, or `values`. */
  readonly records: readonly unknown[];
  /** The names in a zip. */
  readonly members: readonly string[];
  /** Whether the first value was not seen to end, so that it may be one large document. */
  readonly isOpenEnded?: boolean;
}

/** A value of a file. NaN and the infinities are numbers, and a very large integer is a bigint. */
export interface Item {
  /** `line 7` for a line, the name of a member, and otherwise a JSON Pointer. */
  readonly position: string;
  readonly value: unknown;
}

/**
 * A file, whatever its compression and encoding. Each call reads it from its start.
 * A pattern is a JSON Pointer in which `*` stands for any one key or index.
 */
export interface Input {
  /** Without its folder. */
  readonly name: string;
  readonly glance: Glance;
  /** Each line of JSON Lines, each item of an array, or each of several values in a row. */
  records(): AsyncIterable<Item | Damage>;
  /** The values of one large document that the patterns match, in the file's order. */
  items(patterns: readonly string[]): AsyncIterable<Item | Damage>;
  /** The document without the values that the patterns match, as far as it can be read. */
  outline(patterns: readonly string[]): Promise<unknown>;
  /** A JSON member of a zip. Of several with one name, it is the last. */
  member(name: string): Promise<Item | Damage>;
  /** The bytes that the zip lists for a member, once unpacked. */
  sizeOf(name: string): number;
}

export function isDamage(found: object): found is Damage {
  return 'problem' in found;
}
