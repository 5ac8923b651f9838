// What the formats that are read through a `Cursor` have in common.
import type { Score } from '../../contract/kinds/transcript.ts';
import type { Usage } from '../../contract/usage.ts';
import { hasTooManyPieces } from '../recorder/pieces.ts';
import { type Damage, type Item, isDamage } from './importer.ts';
import { excessOf } from './input/gauge.ts';
import { MAX_PIECES, TOO_LONG } from './input/limits.ts';
import { parseLooseJson } from './input/loose-json.ts';

/** A sample that lacks the shape of its format. The message is a `Damage`'s predicate. */
export class Misshapen extends Error {}

/** One bad sample is a damaged position, and never the end of its file. */
export function mapItem<T>(item: Item | Damage, map: (item: Item) => T): T | Damage {
  if (isDamage(item)) return item;
  const { position } = item;
  try {
    return map(item);
  } catch (error) {
    if (error instanceof Misshapen) return { position, problem: error.message };
    if (error instanceof RangeError) return { position, problem: 'nests too deeply' };
    throw error;
  }
}

/** Call it before a list of messages is mapped. */
export function refuseIfTooLong(list: unknown): void {
  if (hasTooManyPieces([list], MAX_PIECES)) throw new Misshapen(TOO_LONG);
}

/** The array or object that a text spells in JSON, within the limits. Else it is the value itself. */
export function unquoted(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*[[{]/.test(value)) return value;
  if (excessOf(value) !== undefined) return value;
  try {
    return parseLooseJson(value);
  } catch {
    return value;
  }
}

/** Some exporters write every number as text. */
export function countOf(value: unknown): number | null {
  const count = typeof value === 'string' && /^\d+$/.test(value) ? Number(value) : value;
  return typeof count === 'number' && Number.isSafeInteger(count) && count >= 0 ? count : null;
}

export function costOf(value: unknown): number | null {
  return typeof value === 'number' && Number.isFinite(value) && value >= 0 ? value : null;
}

/** `YYYY-MM-DDTHH:mm:ss.sssZ`, for the years that it can hold. */
export function instantAt(milliseconds: number): string | null {
  const isHeld = milliseconds > 0 && milliseconds < Date.UTC(10_000, 0);
  return isHeld ? new Date(milliseconds).toISOString() : null;
}

/** A number is averaged as it is and a boolean as 1 or 0, as both promptfoo and Python do. */
export function scoreOf(name: string, value: unknown): Score {
  const number = typeof value === 'boolean' ? Number(value) : value;
  return { name, value, number: Number.isFinite(number) ? Number(number) : null };
}

/**
 * Tools that front many providers pass on each one's way of counting. Cached or reasoning tokens
 * were counted beside their whole where they exceed it, or where the total adds up only with them.
 */
export function inclusiveUsage(counts: Usage, total: number | null): Usage {
  const { input, output } = counts;
  const cached = (counts.cacheRead ?? 0) + (counts.cacheWrite ?? 0);
  const reasoning = counts.reasoning ?? 0;
  const surplus = total === null ? 0 : total - (input ?? 0) - (output ?? 0);
  const whole = (count: number | null, part: number) => {
    if (count === null) return null;
    const isBeside = part > count || surplus === part || surplus === cached + reasoning;
    return isBeside ? countOf(count + part) : count;
  };
  return { ...counts, input: whole(input, cached), output: whole(output, reasoning) };
}

/** Leaves out the ids that a source lacks. */
export function idsOf(ids: Readonly<Record<string, unknown>>): Record<string, string | number> {
  const isId = (entry: [string, unknown]): entry is [string, string | number] =>
    (typeof entry[1] === 'string' && entry[1] !== '') || Number.isFinite(entry[1]);
  return Object.fromEntries(Object.entries(ids).filter(isId));
}
