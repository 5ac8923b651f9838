import { isFields } from '../../contract/json.ts';

/**
 * Counts the items of these lists, and of the lists that their items hold: messages, their parts
 * and their tool calls, in any format. Each takes kilobytes to map and seal, however short it is.
 * What is kept in one piece is left out: numbers, the log-probabilities of a reply's tokens, and
 * what lies in an object within an item, such as a tool's schema.
 */
export function hasTooManyPieces(lists: readonly unknown[], limit: number): boolean {
  const waiting = lists.filter(Array.isArray);
  let pieces = 0;
  for (let list = waiting.pop(); list !== undefined; list = waiting.pop()) {
    for (const item of list) {
      if (typeof item !== 'number' && ++pieces > limit) return true;
      if (!isFields(item)) continue;
      for (const [name, field] of Object.entries(item)) {
        if (Array.isArray(field) && name !== 'logprobs') waiting.push(field);
      }
    }
  }
  return false;
}
