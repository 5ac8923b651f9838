import { basename } from 'node:path';
import { OnrecordError } from '../../../contract/error.ts';
import { systemCode } from '../../../platform/system-error.ts';
import { nameOfInput } from '../../../platform/user-lines.ts';
import type { Glance, Input } from '../importer.ts';
import {
  type Bytes,
  chunksOf,
  copyOf,
  GZIP,
  gunzip,
  hashOf,
  openBytes,
  startOf,
  ZIP,
} from './bytes.ts';
import { Broken } from './cursor.ts';
import { readItems, readOutline } from './document.ts';
import { GLANCE_BYTES, glanceAt } from './glance.ts';
import { readLines } from './lines.ts';
import { asUtf8, hasBareReturns, withLineFeeds } from './text.ts';
import { openZip } from './zip.ts';

export interface OpenInput extends Input {
  /** The first bytes of its content, to say what it is when no format fits. */
  readonly start: Buffer;
  /** Whether its gzip fails before the end of `start`. */
  readonly isBroken: boolean;
  /** Of the file as it is saved, compressed or not. */
  sha256(): Promise<string>;
  close(): Promise<void>;
}

interface InputOptions {
  readonly signal?: AbortSignal | undefined;
  /** Is told how much of the file the latest reading has passed, from 0 to 1. */
  readonly onProgress?: (fraction: number) => void;
}

type Content = Omit<OpenInput, 'name' | 'sha256' | 'close'>;

/** `-` is standard input. */
export async function openInput(path: string, options: InputOptions = {}): Promise<OpenInput> {
  const { signal, onProgress = () => {} } = options;
  const saved = await openBytes(path, signal);
  let unpacked = saved;
  const close = async () => {
    await Promise.all([saved.handle.close(), unpacked.handle.close()]);
  };
  try {
    const isGzip = await beginsWith(chunksOf(saved), GZIP);
    const plain = (chunks: AsyncIterable<Buffer>) => (isGzip ? gunzip(chunks) : chunks);
    const isZip = await beginsWith(plain(chunksOf(saved)), ZIP);
    if (isZip && isGzip) unpacked = await copyOf(plain(chunksOf(saved)));
    const content = isZip
      ? await zipContent(unpacked, path, onProgress)
      : await textContent(saved, plain, onProgress);
    return { ...content, name: basename(path), sha256: () => hashOf(saved), close };
  } catch (error) {
    await close();
    throw error instanceof Broken ? damagedZip(path) : error;
  }
}

async function beginsWith(chunks: AsyncIterable<Buffer>, magic: string): Promise<boolean> {
  return (await startOf(chunks, magic.length)).start.toString('latin1') === magic;
}

async function textContent(
  bytes: Bytes,
  plain: (chunks: AsyncIterable<Buffer>) => AsyncIterable<Buffer>,
  onProgress: (fraction: number) => void,
): Promise<Content> {
  async function* counted() {
    let passed = 0;
    for await (const chunk of chunksOf(bytes)) {
      passed += chunk.length;
      onProgress(passed / bytes.size);
      yield chunk;
    }
  }
  const saved = () => asUtf8(plain(counted()));
  const { start, isBroken } = await startOf(saved(), GLANCE_BYTES);
  const opening = start.toString();
  const isByReturns = hasBareReturns(opening);
  const text = isByReturns ? () => withLineFeeds(saved()) : saved;
  const glance = glanceAt(isByReturns ? opening.replaceAll('\r', '\n') : opening);
  const recordsAt = Array.isArray(glance.values[0]) ? '/*' : '';
  return {
    glance,
    start,
    isBroken,
    records: () => (glance.layout === 'lines' ? readLines(text) : readItems(text, [recordsAt])),
    items: (patterns) => readItems(text, patterns),
    outline: (patterns) => readOutline(text, patterns),
    member: async (position) => ({ position, problem: 'is missing' }),
    sizeOf: () => 0,
  };
}

async function zipContent(
  bytes: Bytes,
  path: string,
  onProgress: (fraction: number) => void,
): Promise<Content> {
  let passed = 0;
  const zip = await openZip(bytes, nameOfInput(path), (size) => {
    passed += size;
    onProgress(Math.min(1, passed / bytes.size));
  }).catch((error) => {
    const isExplained = error instanceof OnrecordError || systemCode(error) !== undefined;
    throw isExplained ? error : damagedZip(path);
  });
  const glance: Glance = { layout: 'zip', values: [], records: [], members: zip.names };
  async function* noText() {
    yield { position: 'the file', problem: 'is a zip, and not JSON' };
  }
  return {
    glance,
    start: Buffer.from(ZIP),
    isBroken: false,
    records: noText,
    items: noText,
    outline: async () => undefined,
    member: zip.member,
    sizeOf: zip.sizeOf,
  };
}

function damagedZip(path: string): OnrecordError {
  return new OnrecordError(
    'BAD_FILE',
    `The zip ${nameOfInput(path)} is cut short, or its list of members is damaged.`,
    'Copy it again, or wait until whatever writes it has finished.',
  );
}
