import { readSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { createInflateRaw } from 'node:zlib';
import { Decompress } from 'fzstd';
import type { Entry } from 'yauzl';
import { Gauge } from './gauge.ts';

/** By the numbers of the zip specification, section 4.4.5. */
export const METHOD = { stored: 0, deflate: 8, zstd: 93 };
const CHUNK_BYTES = 256 * 1024;

/** Which limit a member is past, found without holding it. `start` is where its data begins. */
export async function excessOfMember(
  descriptor: number,
  start: number,
  { compressedSize, compressionMethod }: Entry,
): Promise<string | undefined> {
  function* packed() {
    for (let at = 0; at < compressedSize; at += CHUNK_BYTES) {
      const chunk = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, compressedSize - at));
      yield chunk.subarray(0, readSync(descriptor, chunk, 0, chunk.length, start + at));
    }
  }
  const gauge = new Gauge();
  function add({ buffer, byteOffset, length }: Uint8Array): void {
    gauge.add(Buffer.from(buffer, byteOffset, length));
    if (gauge.isHopeless) throw new RangeError();
  }

  try {
    if (compressionMethod === METHOD.deflate) {
      await pipeline(packed, createInflateRaw({ chunkSize: CHUNK_BYTES }), async (blocks) => {
        for await (const block of blocks) add(block);
      });
    } else if (compressionMethod === METHOD.zstd) {
      const decoder = new Decompress(add);
      for (const chunk of packed()) decoder.push(chunk);
    } else {
      for (const chunk of packed()) add(chunk);
    }
  } catch (error) {
    if (!gauge.isHopeless) throw error;
  }
  return gauge.problem;
}
