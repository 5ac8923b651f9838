import { Gauge } from './gauge.ts';
import { HELD_BYTES } from './limits.ts';
import { closingQuote, QUOTE } from './quotes.ts';

const NEWLINE = 0x0a;
const SPACE = 0x20;
const COMMA = 0x2c;
const OPEN_ARRAY = 0x5b;
const CLOSE_ARRAY = 0x5d;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;

/** The text cannot be followed past here. The message is a predicate, as in "is cut short". */
export class Broken extends Error {}

export const CUT_SHORT = 'is cut short';

/** Each call reads the same UTF-8 text from its start. */
export type Text = () => AsyncIterable<Buffer>;

/** The bytes of a value or a line, or else the limit that it is past, as a predicate. */
export type Taken = Buffer | string;

/** Looks for an end in one chunk after another, and gives the index after it, or -1. */
type Search = (chunk: Buffer, from: number) => number;

/** Moves through UTF-8 text by lines or by JSON values, and holds only what is taken. */
export class Cursor {
  readonly #text: Text;
  readonly #chunks: AsyncIterator<Buffer>;
  #chunk: Buffer = Buffer.alloc(0);
  #at = 0;
  /** The bytes before the chunk. */
  #passed = 0;
  /** Fetches what this one measured and did not hold. However often, that is one more reading. */
  #follower: Cursor | undefined;

  constructor(text: Text) {
    this.#text = text;
    this.#chunks = text()[Symbol.asyncIterator]();
  }

  async isAtEnd(): Promise<boolean> {
    while (this.#at === this.#chunk.length) {
      const next = await this.#chunks.next();
      if (next.done) return true;
      this.#passed += this.#chunk.length;
      this.#chunk = next.value;
      this.#at = 0;
    }
    return false;
  }

  /** Skips white space, and gives the character after it, or '' at the end. */
  async peek(): Promise<string> {
    do {
      for (; this.#at < this.#chunk.length; this.#at++) {
        const byte = this.#chunk[this.#at] as number;
        if (byte > SPACE) return String.fromCharCode(byte);
      }
    } while (!(await this.isAtEnd()));
    return '';
  }

  async take(character: string): Promise<boolean> {
    const found = (await this.peek()) === character;
    if (found) this.#at++;
    return found;
  }

  line(): Promise<Taken> {
    return this.#takeUntil(endOfLine, false);
  }

  /** Follows brackets and strings only. */
  async value(): Promise<Taken> {
    return this.#takeUntil(await this.#searchOfValue(), true);
  }

  async skipValue(): Promise<void> {
    if (!(await this.#until(await this.#searchOfValue(), () => {}))) throw new Broken(CUT_SHORT);
  }

  async close(): Promise<void> {
    await this.#chunks.return?.();
    await this.#follower?.close();
  }

  async #searchOfValue(): Promise<Search> {
    return '{["'.includes(await this.peek()) ? endOfValue() : endOfLiteral;
  }

  async #takeUntil(search: Search, mustEnd: boolean): Promise<Taken> {
    const start = this.#passed + this.#at;
    const pieces: Buffer[] = [];
    let gauge: Gauge | undefined;
    let size = 0;
    const ended = await this.#until(search, (piece) => {
      pieces.push(piece);
      size += piece.length;
      if (size <= HELD_BYTES) return;
      gauge ??= new Gauge();
      for (const held of pieces.splice(0)) gauge.add(held);
    });
    if (mustEnd && !ended) throw new Broken(CUT_SHORT);
    if (gauge === undefined) return (pieces.length === 1 && pieces[0]) || Buffer.concat(pieces);
    if (gauge.problem !== undefined) return gauge.problem;
    this.#follower ??= new Cursor(this.#text);
    return this.#follower.#fetch(start, size);
  }

  async #fetch(start: number, size: number): Promise<Buffer> {
    const upTo = (end: number) => (chunk: Buffer) =>
      end - this.#passed <= chunk.length ? end - this.#passed : -1;
    const bytes = Buffer.allocUnsafe(size);
    let filled = 0;
    await this.#until(upTo(start), () => {});
    await this.#until(upTo(start + size), (piece) => {
      filled += piece.copy(bytes, filled);
    });
    if (filled < size) throw new Broken(CUT_SHORT);
    return bytes;
  }

  /** False where the text ends first. */
  async #until(search: Search, onPiece: (piece: Buffer) => void): Promise<boolean> {
    while (!(await this.isAtEnd())) {
      const end = search(this.#chunk, this.#at);
      const piece = this.#chunk.subarray(this.#at, end < 0 ? undefined : end);
      this.#at += piece.length;
      onPiece(piece);
      if (end >= 0) return true;
    }
    return false;
  }
}

function endOfLine(chunk: Buffer, from: number): number {
  const at = chunk.indexOf(NEWLINE, from);
  return at < 0 ? -1 : at + 1;
}

function endOfLiteral(chunk: Buffer, from: number): number {
  for (let at = from; at < chunk.length; at++) {
    const byte = chunk[at] as number;
    if (byte <= SPACE || byte === COMMA || byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) return at;
  }
  return -1;
}

function endOfValue(): Search {
  const progress = { depth: 0, inString: false, overrun: 0 };
  return (chunk, from) => followValue(chunk, from, progress);
}

/** What one chunk leaves to the next. `overrun` is 1 after a backslash at its very end. */
interface Progress {
  depth: number;
  inString: boolean;
  overrun: number;
}

function followValue(chunk: Buffer, from: number, progress: Progress): number {
  const { length } = chunk;
  let { depth, inString } = progress;
  let at = from + progress.overrun;
  while (at < length) {
    if (inString) {
      at = closingQuote(chunk, at);
      if (at >= length) break;
    }
    const byte = chunk[at++] as number;
    if (byte < QUOTE) continue;
    if (byte === QUOTE) {
      inString = !inString;
      if (!inString && depth === 0) return at;
    } else if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) {
      depth++;
    } else if ((byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) && --depth === 0) {
      return at;
    }
  }
  Object.assign(progress, { depth, inString, overrun: at - length });
  return -1;
}
