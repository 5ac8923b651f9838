import { type Reader, unzipRaw, type ZipEntry } from 'unzipit';
import { type BundleSource, Listing, notABundle } from '../../../assurance/bundle-source.ts';
import { MAX_RECORD_BYTES } from '../../../contract/envelope.ts';
import { messageOf, OnrecordError } from '../../../contract/error.ts';

const MARGIN_BYTES = 128 * 1024;
/** Each entry of a zip's directory starts with `PK\1\2`, and has at least 46 bytes: APPNOTE 4.3.12. */
const ENTRY = { signature: 0x504b0102, bytes: 46 };
const LEAVES_ITS_FOLDER = /^\/|^[a-z]:|(^|\/)\.\.(\/|$)/i;

/** Lists a zip from its directory, so that the limits hold before anything is unpacked. */
export async function zipSource(blob: Blob): Promise<BundleSource> {
  if (blob.size === 0) throw notABundle('the file is empty');
  let isListed = false;
  const reader = readerOf(blob, (bytes) => isListed || countEntries(bytes));
  const zip = await unzipRaw(reader).catch(refuse);
  isListed = true;
  const listing = new Listing();
  const entries = new Map<string, ZipEntry>();
  for (const entry of zip.entries) {
    // Some tools on Windows write a path with backslashes.
    const name = entry.name.replaceAll('\\', '/');
    if (LEAVES_ITS_FOLDER.test(name)) throw notABundle(`the path "${name}" leads out of the zip`);
    if (name.endsWith('/')) listing.count(name);
    else listing.addPacked(name, entry.size, entry.compressedSize);
    entries.set(name, entry);
  }
  // The library stops a file that unpacks to more than the directory said.
  const read = async (name: string) =>
    new Uint8Array(await (entries.get(name) as ZipEntry).arrayBuffer().catch(refuse));
  return { files: listing.files, read };
}

/** A read costs about the same whatever its size, and files are asked for nearly in their order. */
function readerOf(blob: Blob, inspect: (bytes: Uint8Array) => unknown): Reader {
  let window = { start: 0, bytes: new Uint8Array() };
  return {
    getLength: async () => blob.size,
    async read(start, length) {
      // No file is this large, and the library would list such a directory before it is counted.
      if (length > MAX_RECORD_BYTES) throw notABundle("the zip's directory is over 64 MiB");
      if (start < window.start || start + length > window.start + window.bytes.length) {
        const from = Math.max(0, start - MARGIN_BYTES);
        const read = await blob.slice(from, start + length + MARGIN_BYTES).arrayBuffer();
        window = { start: from, bytes: new Uint8Array(read) };
      }
      const bytes = window.bytes.subarray(start - window.start, start - window.start + length);
      inspect(bytes);
      return bytes.slice();
    },
  };
}

/** Refuses a directory of too many entries, of which the library would first make an object each. */
function countEntries(bytes: Uint8Array): void {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const listing = new Listing();
  for (let at = 0; at + ENTRY.bytes <= bytes.length; ) {
    const isEntry = view.getUint32(at) === ENTRY.signature;
    if (isEntry) listing.count();
    at += isEntry ? ENTRY.bytes : 1;
  }
}

function refuse(error: unknown): never {
  if (error instanceof OnrecordError) throw error;
  throw notABundle(`it is not a zip, or is damaged (${messageOf(error)})`);
}
