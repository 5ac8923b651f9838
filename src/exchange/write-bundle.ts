import { mkdirSync, writeFileSync } from 'node:fs';
import { mkdir, readdir, rename, rm, rmdir, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { OnrecordError } from '../contract/error.ts';
import { randomHex } from '../platform/crypto.ts';
import { linkTarget } from '../platform/link-target.ts';
import { unlessAbsent } from '../platform/system-error.ts';
import type { BundleFile } from './related-files.ts';

/** Writes a folder, or a zip if the path ends in `.zip`. It appears whole or not at all. */
export async function writeBundle(files: AsyncIterable<BundleFile>, path: string): Promise<void> {
  if (/\.(tar|t?gz|bz2|xz|zst|7z|rar)$/i.test(path)) {
    const cause = `A bundle is a folder or a zip, and the name ${path} promises something else.`;
    throw new OnrecordError('BAD_ARGUMENT', cause, 'End the name in .zip.');
  }
  const zipped = /\.zip$/i.test(path);
  const found = await unlessAbsent(stat(path));
  const target = await linkTarget(path);
  // An empty folder is replaced, which would leave a shell that stands in it with nothing.
  const isFree = async () => target !== process.cwd() && (await readdir(path)).length === 0;
  if (found && (zipped || !found.isDirectory() || !(await isFree()))) {
    const fix =
      'A bundle overwrites nothing. Give --out a new folder or zip, as in --out bundle.zip.';
    throw new OnrecordError('BAD_ARGUMENT', `${path} exists already.`, fix);
  }

  await mkdir(dirname(target), { recursive: true });
  const temporary = join(dirname(target), `.${basename(target).slice(0, 64)}.${randomHex(4)}`);
  try {
    const write = zipped ? (await import('./write-zip.ts')).writeZip : writeFolder;
    await write(files, temporary);
    if (found) await rmdir(target);
    await rename(temporary, target);
  } finally {
    await rm(temporary, { recursive: true, force: true });
  }
}

/** Synchronous, which takes a fraction of the time where the files are many and small. */
async function writeFolder(files: AsyncIterable<BundleFile>, root: string): Promise<void> {
  const folders = new Set<string>();
  for await (const [name, bytes] of files) {
    const path = join(root, name);
    if (!folders.has(dirname(path))) mkdirSync(dirname(path), { recursive: true });
    folders.add(dirname(path));
    writeFileSync(path, bytes);
  }
}
