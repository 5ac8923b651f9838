import { createHash, randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { type FileHandle, open, stat, unlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { addAbortSignal, type Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { OnrecordError } from '../../../contract/error.ts';
import { Broken, CUT_SHORT } from './cursor.ts';
import { GLANCE_BYTES } from './glance.ts';

export const GZIP = '\x1f\x8b';
export const ZIP = 'PK\x03\x04';

/** A stream may never end, and would fill the disk. */
const MAX_COPY_BYTES = 16 * 1024 ** 3;
const CHUNK_BYTES = 256 * 1024;
/** Deflate packs about a thousand to one at most, so this bounds what one step unpacks. */
const GZIP_STEP_BYTES = 32 * 1024;

/** A file as far as it went when it was opened, so that one that grows is hashed as it is read. */
export interface Bytes {
  readonly handle: FileHandle;
  readonly size: number;
  /** All of a small file, which is passed several times and so is read only once. */
  readonly whole?: Buffer;
  /** Stops any reading of it. */
  readonly signal?: AbortSignal | undefined;
}

/** `-` is standard input. What can be read only once is copied first. */
export async function openBytes(path: string, signal?: AbortSignal): Promise<Bytes> {
  if (path === '-' || !(await stat(path)).isFile()) {
    const stream = path === '-' ? process.stdin : createReadStream(path);
    const chunks = unlessHopeless(signal ? addAbortSignal(signal, stream) : stream);
    return { ...(await copyOf(chunks)), signal };
  }
  const handle = await open(path);
  try {
    const { size } = await handle.stat();
    if (size > CHUNK_BYTES) return { handle, size, signal };
    const chunks: Buffer[] = [];
    for await (const chunk of chunksOf({ handle, size })) chunks.push(chunk);
    return { handle, size, whole: Buffer.concat(chunks), signal };
  } catch (error) {
    await handle.close();
    throw error;
  }
}

/** Ends a stream whose start is neither packed nor JSON, since no format will be told from it. */
async function* unlessHopeless(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let mayBeLog = false;
  let size = 0;
  for await (const chunk of chunks) {
    yield chunk;
    const mayOpen = (magic: string) => magic.startsWith(chunk.toString('latin1', 0, magic.length));
    const isPacked = size === 0 && [GZIP, ZIP].some(mayOpen);
    mayBeLog ||= isPacked || chunk.includes('{') || chunk.includes('[');
    size += chunk.length;
    // UTF-16 takes twice the bytes for the same start.
    if (!mayBeLog && size >= 2 * GLANCE_BYTES) return;
  }
}

/** The copy is not screened, so it has no name by the time that anything is written to it. */
export async function copyOf(
  chunks: AsyncIterable<Buffer>,
  limit = MAX_COPY_BYTES,
): Promise<Bytes> {
  const path = join(tmpdir(), `onrecord-${randomUUID()}`);
  const handle = await open(path, 'wx+', 0o600);
  try {
    await unlink(path);
    let size = 0;
    for await (const chunk of chunks) {
      size += chunk.length;
      if (size > limit) throw tooLongToCopy();
      await handle.appendFile(chunk);
    }
    return { handle, size };
  } catch (error) {
    await handle.close();
    throw error;
  }
}

function tooLongToCopy(): OnrecordError {
  return new OnrecordError(
    'BAD_FILE',
    'The input needs a temporary copy, and is larger than the limit of 16 GiB for one.',
    'Save it as a file with no gzip around it, or split it.',
  );
}

export async function* chunksOf({ handle, size, whole, signal }: Bytes): AsyncGenerator<Buffer> {
  signal?.throwIfAborted();
  if (whole?.length) return yield whole;
  for (let at = 0; at < size; ) {
    signal?.throwIfAborted();
    const chunk = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, size - at));
    const { bytesRead } = await handle.read(chunk, 0, chunk.length, at);
    if (bytesRead === 0) return;
    at += bytesRead;
    yield chunk.subarray(0, bytesRead);
  }
}

/** Gives all that lies before any damage, which a stream that is read by iteration would discard. */
export async function* gunzip(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const stream = createGunzip({ chunkSize: CHUNK_BYTES });
  const plain: Buffer[] = [];
  stream.on('data', (chunk) => plain.push(chunk));
  const ended = finished(stream).then(
    () => undefined,
    (error) =>
      new Broken(error.code === 'Z_BUF_ERROR' ? CUT_SHORT : 'is where the gzip is damaged'),
  );
  try {
    for await (const chunk of chunks) {
      for (let at = 0; at < chunk.length && !stream.destroyed; at += GZIP_STEP_BYTES) {
        await written(stream, chunk.subarray(at, at + GZIP_STEP_BYTES));
        yield* plain.splice(0);
      }
      if (stream.destroyed) break;
    }
    stream.end();
    const damage = await ended;
    yield* plain;
    if (damage !== undefined) throw damage;
  } finally {
    stream.destroy();
  }
}

/** A write to zlib that fails is never called back. */
function written(stream: Writable, chunk: Buffer): Promise<void> {
  return new Promise((resolve) => {
    const done = () => {
      stream.off('close', done);
      resolve();
    };
    stream.on('close', done).write(chunk, done);
  });
}

/** At most the first `length` bytes, and fewer where the rest is broken. */
export async function startOf(
  chunks: AsyncIterable<Buffer>,
  length: number,
): Promise<{ start: Buffer; isBroken: boolean }> {
  const start: Buffer[] = [];
  let isBroken = false;
  let size = 0;
  try {
    for await (const chunk of chunks) {
      start.push(chunk);
      size += chunk.length;
      if (size >= length) break;
    }
  } catch (error) {
    if (!(error instanceof Broken)) throw error;
    isBroken = true;
  }
  return { start: Buffer.concat(start, Math.min(size, length)), isBroken };
}

export async function hashOf(bytes: Bytes): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of chunksOf(bytes)) hash.update(chunk);
  return hash.digest('hex');
}
