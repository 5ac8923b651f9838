import { encodingOf } from '../../../contract/user-text.ts';

/** Text as UTF-8 with no byte-order mark, whether it was saved so or as UTF-16. */
export async function* asUtf8(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let convert: ((chunk: Buffer) => Buffer) | undefined;
  let start = Buffer.alloc(0);
  for await (const chunk of chunks) {
    if (convert !== undefined) {
      yield convert(chunk);
      continue;
    }
    start = Buffer.concat([start, chunk]);
    if (start.length < 4) continue;
    convert = converterFor(start);
    yield convert(start.subarray(start.toString('utf8', 0, 3) === '\ufeff' ? 3 : 0));
  }
  if (convert === undefined) yield Buffer.from(new TextDecoder(encodingOf(start)).decode(start));
}

function converterFor(start: Buffer): (chunk: Buffer) => Buffer {
  const encoding = unmarkedUtf16(start) ?? encodingOf(start);
  if (encoding === 'utf-8') return (chunk) => chunk;
  const decoder = new TextDecoder(encoding);
  return (chunk) => Buffer.from(decoder.decode(chunk, { stream: true }));
}

/** JSON begins with ASCII, so its zero bytes show the encoding (RFC 4627, section 3). */
export function unmarkedUtf16([a, b, c, d]: Buffer): string | undefined {
  if (a !== 0 && b === 0 && c !== 0 && d === 0) return 'utf-16le';
  if (a === 0 && b !== 0 && c === 0 && d !== 0) return 'utf-16be';
  return undefined;
}

/** Whether the first line ends with a carriage return alone, as some programs on a Mac save it. */
export function hasBareReturns(start: string): boolean {
  return /^[^\r\n]*\r+[^\r\n]/.test(start);
}

/** No string of JSON holds a bare carriage return, so this changes no value. */
export async function* withLineFeeds(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  for await (const chunk of chunks) {
    yield Buffer.from(chunk.toString('latin1').replaceAll('\r', '\n'), 'latin1');
  }
}
