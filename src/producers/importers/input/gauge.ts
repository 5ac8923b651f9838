import {
  BYTES_PER_BRACKET,
  FREE_BRACKETS,
  MAX_VALUE_BYTES,
  MAX_VALUES,
  TOO_DENSE,
  TOO_LARGE,
  TOO_MANY,
} from './limits.ts';
import { closingQuote, QUOTE } from './quotes.ts';

const [COMMA, BRACE, BRACKET] = Buffer.from(',{[');

/** Measures one value of JSON against the limits as its pieces pass, and keeps none of them. */
export class Gauge {
  #size = 0;
  #commas = 0;
  #brackets = 0;
  #inString = false;
  /** It is 1 after a backslash at the very end of a piece. */
  #overrun = 0;

  /** Whether it is past a limit, whatever follows. */
  get isHopeless(): boolean {
    return this.#size > MAX_VALUE_BYTES || this.#commas + this.#brackets > MAX_VALUES;
  }

  /** Which limit the whole value is past, as a `Damage` says it. */
  get problem(): string | undefined {
    if (this.isHopeless) return this.#size > MAX_VALUE_BYTES ? TOO_LARGE : TOO_MANY;
    const most = Math.max(FREE_BRACKETS, this.#size / BYTES_PER_BRACKET);
    return this.#brackets > most ? TOO_DENSE : undefined;
  }

  add(piece: Buffer): void {
    if (this.isHopeless) return;
    let at = this.#overrun;
    while (at < piece.length) {
      if (this.#inString) at = closingQuote(piece, at);
      if (at >= piece.length) break;
      const byte = piece[at++];
      if (byte === QUOTE) this.#inString = !this.#inString;
      else if (byte === COMMA) this.#commas++;
      else if (byte === BRACE || byte === BRACKET) this.#brackets++;
    }
    this.#overrun = at - piece.length;
    this.#size += piece.length;
  }
}

/** The same for a value that is at hand. */
export function excessOf(value: Buffer | string): string | undefined {
  if (value.length <= FREE_BRACKETS) return undefined;
  const gauge = new Gauge();
  gauge.add(typeof value === 'string' ? Buffer.from(value) : value);
  return gauge.problem;
}
