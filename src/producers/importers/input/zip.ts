import { readSync } from 'node:fs';
import { crc32, inflateRawSync } from 'node:zlib';
import { Decompress, decompress } from 'fzstd';
import yauzl, { type Entry, type ZipFile } from 'yauzl';
import { OnrecordError } from '../../../contract/error.ts';
import { systemCode } from '../../../platform/system-error.ts';
import { ZipReader } from '../../../platform/zip-reader.ts';
import type { Damage, Item } from '../importer.ts';
import type { Bytes } from './bytes.ts';
import { HELD_BYTES, MAX_VALUE_BYTES, TOO_LARGE } from './limits.ts';
import { itemOf } from './loose-json.ts';
import { excessOfMember, METHOD } from './zip-gauge.ts';

/** The list of members is held in memory. */
const MAX_MEMBERS = 2_000_000;

/** It never gives much more than `size` bytes, whatever it is given. */
type Unpacker = (packed: Buffer, size: number) => Uint8Array;

/** A method's ways are tried in turn. */
const UNPACKERS = new Map<number, Unpacker[]>([
  [METHOD.stored, [(packed) => packed]],
  [METHOD.deflate, [(packed, size) => inflateRawSync(packed, { maxOutputLength: size + 1 })]],
  [METHOD.zstd, [unpackOneFrame, unpackFrames]],
]);

/** The quick way with zstd, since it needs no window of some megabytes for each member. */
function unpackOneFrame(packed: Buffer, size: number): Uint8Array {
  // fzstd 0.1.1 tests `output == 1`, which would spell every byte out as text: most of its time.
  const output = Object.assign(new Uint8Array(size), { valueOf: () => 0 });
  return decompress(packed, output);
}

function unpackFrames(packed: Buffer, size: number): Uint8Array {
  const bytes = new Uint8Array(size);
  let filled = 0;
  new Decompress((block) => {
    bytes.set(block, filled);
    filled += block.length;
  }).push(packed, true);
  return bytes;
}

interface Zip {
  readonly names: readonly string[];
  member(name: string): Promise<Item | Damage>;
  sizeOf(name: string): number;
}

/** Nothing is unpacked to disk, so a name may be anything, as a sample's id may. */
export async function openZip(
  { handle, size }: Bytes,
  name: string,
  onRead: (bytes: number) => void,
): Promise<Zip> {
  const file = new ZipReader(handle.fd);
  const options = { autoClose: false, decodeStrings: false };
  const zip = await yauzl.fromRandomAccessReaderPromise(file, size, options);
  if (zip.entryCount > MAX_MEMBERS) {
    const cause = `The zip ${name} has more than the limit of 2,000,000 members.`;
    throw new OnrecordError('BAD_FILE', cause, 'Split the log, or convert it to JSON.');
  }
  const entries = new Map<string, Entry>();
  for await (const entry of zip.eachEntry()) entries.set(entry.fileNameRaw.toString(), entry);
  return {
    names: [...entries.keys()],
    sizeOf: (member) => entries.get(member)?.uncompressedSize ?? 0,
    async member(position) {
      const entry = entries.get(position);
      if (entry === undefined) return { position, problem: 'is missing' };
      onRead(entry.compressedSize);
      const unpacked = await unpack(zip, file, entry);
      return Buffer.isBuffer(unpacked) ? itemOf(position, unpacked) : { position, ...unpacked };
    },
  };
}

async function unpack(zip: ZipFile, file: ZipReader, entry: Entry) {
  const { compressedSize, uncompressedSize, compressionMethod } = entry;
  const unpackers = UNPACKERS.get(compressionMethod);
  if (entry.isEncrypted()) return { problem: 'has a password' };
  if (unpackers === undefined) return { problem: 'has another compression than deflate or zstd' };
  if (Math.max(compressedSize, uncompressedSize) > MAX_VALUE_BYTES) return { problem: TOO_LARGE };
  for (const unpacker of unpackers) {
    try {
      const { fileDataStart } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
      if (uncompressedSize > HELD_BYTES && unpacker === unpackers[0]) {
        const problem = await excessOfMember(file.descriptor, fileDataStart, entry);
        if (problem !== undefined) return { problem };
      }
      const packed = Buffer.alloc(compressedSize);
      readSync(file.descriptor, packed, 0, compressedSize, fileDataStart);
      const { buffer, byteOffset, length } = unpacker(packed, uncompressedSize);
      const bytes = Buffer.from(buffer, byteOffset, length);
      if (length === uncompressedSize && crc32(bytes) === entry.crc32) return bytes;
    } catch (error) {
      if (systemCode(error) !== undefined) throw error;
    }
  }
  return { problem: 'does not unpack to the bytes that the zip lists for it' };
}
