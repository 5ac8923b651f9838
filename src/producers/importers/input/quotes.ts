export const QUOTE = 0x22;
const BACKSLASH = 0x5c;

/** A call of `indexOf` costs as much as a look at this many bytes, and most strings are shorter. */
const SHORT_STRING = 24;

/** Where a string ends. If it goes on, it is the chunk's length, or one more after a backslash. */
export function closingQuote(chunk: Buffer, from: number): number {
  let at = from;
  for (const near = Math.min(from + SHORT_STRING, chunk.length); at < near; at++) {
    if (chunk[at] === QUOTE) return at;
    if (chunk[at] === BACKSLASH) at++;
  }
  while (at < chunk.length) {
    const quote = chunk.indexOf(QUOTE, at);
    const end = quote < 0 ? chunk.length : quote;
    let before = end;
    while (before > at && chunk[before - 1] === BACKSLASH) before--;
    if ((end - before) % 2 === 0) return end;
    at = end + 1;
  }
  return at;
}
