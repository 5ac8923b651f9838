// The limits on one value of a log. Each problem is a predicate, as a `Damage` has it.

/** Just under the longest string that V8 can hold. */
export const MAX_VALUE_BYTES = 500 * 1024 * 1024;
export const TOO_LARGE = 'is larger than the limit of 500 MiB for one sample';

export const MAX_VALUES = 10_000_000;
export const TOO_MANY = 'has more than the limit of 10,000,000 values';

/**
 * Three bytes can make an object of sixty, so this keeps memory in step with a sample's size. Real
 * samples have an array or an object for every 35 bytes or more.
 */
export const FREE_BRACKETS = 500_000;
export const BYTES_PER_BRACKET = 10;
export const TOO_DENSE =
  'has more than the limit of 500,000 arrays and objects, and over one for every 10 bytes';

/** An agent's turn has about five. A log of so many turns is at the limit on values too. */
export const MAX_PIECES = 250_000;
export const TOO_LONG = 'has more than the limit of 250,000 messages and parts of messages';

/** A larger value is measured as it passes, and is read again only if it is within the limits. */
export const HELD_BYTES = 32 * 1024 * 1024;

/** Roughly the bytes of a value as JSON. */
export function weightOf(value: unknown): number {
  let weight = 0;
  const waiting: object[] = [[value]];
  for (let next = waiting.pop(); next !== undefined; next = waiting.pop()) {
    for (const inner of Array.isArray(next) ? next : Object.values(next)) {
      weight += 16 + (typeof inner === 'string' ? inner.length : 0);
      if (typeof inner === 'object' && inner !== null) waiting.push(inner);
    }
  }
  return weight;
}
