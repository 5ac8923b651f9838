import { isUtf8 } from 'node:buffer';
import { randomUUID } from 'node:crypto';
import { NOT_JSON } from '../../../contract/json.ts';
import type { Damage, Item } from '../importer.ts';
import { excessOf } from './gauge.ts';

/** It also matches inside a string, which costs only the slower way. */
const LONG_INTEGER = /(?:^|[\s:,[])-?\d{16,}(?![\d.eE])/;
const QUOTE_OR_NUMBER = /"|NaN|-?Infinity|-?\d[\d.eE+-]*/g;
/** No log can hold it, so a string that begins with it is one of ours. */
const MARK = randomUUID();
const MARKED = new RegExp(`"${MARK}([^"]+)"`, 'g');

/** Reads JSON as Python writes it: with bare NaN and infinities, and integers of any size. */
export function parseLooseJson(text: string): unknown {
  if (!LONG_INTEGER.test(text)) {
    try {
      return JSON.parse(text);
    } catch (error) {
      if (!/NaN|Infinity/.test(text)) throw error;
    }
  }
  const marked = markNumbers(text);
  return marked.length === text.length ? JSON.parse(text) : JSON.parse(marked, unmark);
}

/** The reverse of `parseLooseJson`. */
export function formatLooseJson(value: unknown): string {
  const marked = JSON.stringify(value, (_key, inner) => {
    const isLoose =
      typeof inner === 'bigint' || (typeof inner === 'number' && !Number.isFinite(inner));
    return isLoose ? `${MARK}${inner}` : inner;
  });
  return marked.replace(MARKED, '$1');
}

export function itemOf(position: string, bytes: Buffer): Item | Damage {
  if (!isUtf8(bytes)) return { position, problem: 'is not valid UTF-8' };
  const problem = excessOf(bytes);
  if (problem !== undefined) return { position, problem };
  try {
    return { position, value: parseLooseJson(bytes.toString()) };
  } catch (error) {
    return { position, problem: error instanceof RangeError ? 'nests too deeply' : NOT_JSON };
  }
}

/** The index after the quote that closes the string which opens at `start`, or -1. */
export function endOfString(text: string, start: number): number {
  for (let at = text.indexOf('"', start + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let before = at - 1;
    while (text[before] === '\\') before--;
    if ((at - before) % 2 === 1) return at + 1;
  }
  return -1;
}

function markNumbers(text: string): string {
  const tokens = new RegExp(QUOTE_OR_NUMBER);
  let marked = '';
  let kept = 0;
  for (let match = tokens.exec(text); match !== null; match = tokens.exec(text)) {
    const [token] = match;
    if (token === '"') {
      const end = endOfString(text, match.index);
      if (end < 0) break;
      tokens.lastIndex = end;
    } else if (isBeyondJson(token)) {
      marked += `${text.slice(kept, match.index)}"${MARK}${token}"`;
      kept = tokens.lastIndex;
    }
  }
  return marked + text.slice(kept);
}

function isBeyondJson(token: string): boolean {
  return /[Ny]$/.test(token) || (/^-?[1-9]\d{15,}$/.test(token) && !Number.isSafeInteger(+token));
}

function unmark(key: string, value: unknown): unknown {
  if (key.startsWith(MARK)) throw new SyntaxError('A number stands in place of a key.');
  if (typeof value !== 'string' || !value.startsWith(MARK)) return value;
  const token = value.slice(MARK.length);
  return /\d$/.test(token) ? BigInt(token) : Number(token);
}
