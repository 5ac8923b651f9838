import { MAX_RECORD_BYTES } from '../contract/envelope.ts';
import { OnrecordError } from '../contract/error.ts';

/** A folder, a zip or files dropped on a page. Files are read one at a time, as they are needed. */
export interface BundleSource {
  /** Each file's size, by its path with `/` between the steps. */
  readonly files: ReadonlyMap<string, number>;
  /** Rejects rather than give more bytes than `files` said. */
  read(name: string): Promise<Uint8Array>;
}

export const MAX_FILES = 250_000;
const MAX_PATH_LENGTH = 512;
const MAX_TOTAL_BYTES = 4 * 1024 ** 3;

/** What file managers and browsers add to a folder or a zip. It is never read. */
const CLUTTER =
  /(^|\/)(__MACOSX\/|(\.DS_Store|\.directory|Thumbs\.db|desktop\.ini|\._[^/]*)$)|:Zone\.Identifier$/i;

/** Lists a bundle's files, and refuses it at the first one past a limit, before any is read. */
export class Listing {
  readonly files = new Map<string, number>();
  #count = 0;
  #total = 0;

  /** Folders count too, with no size, so that a bundle cannot be made of countless empty ones. */
  count(name = ''): void {
    if (name.length > MAX_PATH_LENGTH)
      throw tooLarge('has a path over the limit of 512 characters');
    if (++this.#count > MAX_FILES) throw tooLarge('has more than the limit of 250,000 files');
  }

  add(name: string, size: number): void {
    this.count(name);
    if (CLUTTER.test(name)) return;
    if (size > MAX_RECORD_BYTES) throw tooLarge(`has a file over the limit of 64 MiB, "${name}"`);
    this.#total += size;
    if (this.#total > MAX_TOTAL_BYTES) throw tooLarge('unpacks to more than the limit of 4 GiB');
    // Tools differ in which of the two they unpack, so a reader could see what was not checked.
    if (this.files.has(name)) throw notABundle(`it holds "${name}" twice`);
    this.files.set(name, size);
  }

  /** Deflate can hold any amount of nothing, which would take long to unpack to few bytes. */
  addPacked(name: string, size: number, packedSize: number): void {
    this.add(name, size);
    if (packedSize > 2 * size + 1024) {
      throw notABundle(`in the zip, "${name}" is far larger than what it holds`);
    }
  }
}

export function notABundle(reason: string): OnrecordError {
  return new OnrecordError(
    'BAD_BUNDLE',
    `This cannot be checked as a bundle: ${reason}.`,
    'Give the folder or zip that `onrecord bundle` wrote, or get a fresh copy from its sender.',
  );
}

function tooLarge(what: string): OnrecordError {
  return new OnrecordError(
    'BUNDLE_TOO_LARGE',
    `The bundle ${what}.`,
    'Check that this is the folder or zip that `onrecord bundle` wrote.',
  );
}
