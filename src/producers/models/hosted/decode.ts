// No compression is asked for, but some gateways compress all the same.
import type { IncomingMessage } from 'node:http';
import type { Readable, Transform } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';

const DECODERS = new Map<string, () => Transform>([
  ['gzip', createUnzip],
  ['x-gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
]);

/** Any other label is taken for a mistake, such as `UTF-8` on plain text. */
const UNREADABLE = /zstd|compress|,/;

/** An answer's body without its `Content-Encoding`. Undefined for one that Node 20 cannot undo. */
export function decoded(response: IncomingMessage): Readable | undefined {
  const coding = response.headers['content-encoding']?.toLowerCase() ?? '';
  const decoder = DECODERS.get(coding)?.();
  if (decoder === undefined) return UNREADABLE.test(coding) ? undefined : response;
  // `pipeline` would drop what is waiting in the decoder when the connection breaks.
  response.on('data', (chunk) => decoder.write(chunk)).on('close', () => decoder.end());
  return decoder;
}
