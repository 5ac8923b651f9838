import { readlink, realpath } from 'node:fs/promises';
import { dirname, isAbsolute, sep } from 'node:path';
import { unlessAbsent } from './system-error.ts';

/** Where a write to this path would land, even if nothing is there yet. A rename follows no link. */
export async function linkTarget(path: string): Promise<string> {
  const real = await unlessAbsent(realpath(path));
  if (real !== undefined) return real;
  const link = await unlessAbsent(readlink(path));
  if (link === undefined) return path;
  // Not normalised, or a link to `absent/../itself` would be followed for ever.
  return linkTarget(isAbsolute(link) ? link : `${await realpath(dirname(path))}${sep}${link}`);
}
