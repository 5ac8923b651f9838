// Frozen bundles, in a folder for each verdict, and frozen archives. They must check out for ever.
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { takeCensus } from '../../archive/census/census.ts';
import { DiskStore } from '../../archive/stores/disk.ts';
import { checkRecord } from '../../assurance/verify.ts';
import { messageOf, OnrecordError } from '../../contract/error.ts';
import { verifierFor, verifyBundle } from '../../exchange/verify-bundle.ts';
import { unlessAbsent } from '../../platform/system-error.ts';

const VERDICTS = ['pass', 'partial', 'unresolved', 'fail'];
const ARCHIVES = ['archive', 'mirror'];
/** For files that have no verdict, which a project's own tests read. */
const OTHER = 'other';
const SOUND = 'sound';

export interface Reference {
  /** From the folder of references. */
  readonly path: string;
  readonly expected: string;
  readonly found: string;
}

export async function checkReferences(folder: string): Promise<Reference[]> {
  const checked: Reference[] = [];
  async function check(path: string, expected: string, find: (path: string) => Promise<string>) {
    checked.push({ path, expected, found: await find(join(folder, path)).catch(messageOf) });
  }
  for (const verdict of VERDICTS) {
    for (const name of await namesIn(join(folder, verdict))) {
      await check(
        `${verdict}/${name}`,
        verdict,
        async (path) => (await verifyBundle(path)).verdict,
      );
    }
  }
  for (const name of await namesIn(folder)) {
    if (ARCHIVES.includes(name)) await check(name, SOUND, stateOf);
  }
  if (checked.length > 0) return [...checked, ...(await misfiledIn(folder))];
  throw new OnrecordError(
    'BAD_ARGUMENT',
    `There are no references in ${folder}.`,
    `Put each bundle in a folder named for its verdict (${VERDICTS.join(', ')}), and an archive in ${ARCHIVES.join(' or ')}.`,
  );
}

export function isBroken({ expected, found }: Reference): boolean {
  return expected !== found;
}

/** What a misspelt verdict holds would otherwise go unchecked, and seem to hold. */
async function misfiledIn(folder: string): Promise<Reference[]> {
  const known = [...VERDICTS, ...ARCHIVES, OTHER];
  return (await readdir(folder, { withFileTypes: true }))
    .filter((entry) => entry.isDirectory() || entry.name.endsWith('.zip'))
    .filter(({ name }) => !name.startsWith('.') && !known.includes(name))
    .map(({ name }) => ({ path: name, expected: 'under a verdict', found: 'no check' }));
}

async function namesIn(folder: string): Promise<string[]> {
  const names = (await unlessAbsent(readdir(folder))) ?? [];
  return names.filter((name) => !name.startsWith('.')).sort();
}

async function stateOf(path: string): Promise<string> {
  const verifier = await verifierFor();
  const { problems } = await takeCensus(new DiskStore(path), {
    deep: (record, line) => checkRecord(record, line, verifier),
  });
  return problems.map(({ code, key }) => `${code} ${key}`).join(', ') || SOUND;
}
