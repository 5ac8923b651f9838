// Shows that a process of this machine is making a plan's runs.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { randomHex } from '../../platform/crypto.ts';
import { parseJson } from '../../platform/parse-json.ts';
import { fateOf, ownMark, type ProcessMark } from '../../platform/process-mark.ts';
import { systemCode } from '../../platform/system-error.ts';

const folderIn = (unsealed: string) => join(unsealed, 'sittings');

/** A writer that has its key from a variable may have no home to write to, and must still work. */
export async function whilePresent<T>(unsealed: string, planId: string, work: () => Promise<T>) {
  const path = join(folderIn(unsealed), `${planId}.${randomHex(8)}.json`);
  try {
    mkdirSync(folderIn(unsealed), { recursive: true, mode: 0o700 });
    writeFileSync(path, JSON.stringify(ownMark()));
  } catch (error) {
    if (systemCode(error) === undefined) throw error;
    return work();
  }
  return work().finally(() => rmSync(path, { force: true }));
}

/** The number of a process that is at work on the plan, or else on any, if there is one. */
export function whoIsPresent(unsealed: string, planId = ''): number | undefined {
  try {
    return readdirSync(folderIn(unsealed))
      .filter((name) => name.startsWith(planId))
      .map((name) => parseJson(readFileSync(join(folderIn(unsealed), name), 'utf8')))
      .filter((mark): mark is ProcessMark => mark !== undefined)
      .find((mark) => fateOf(mark) === 'running')?.pid;
  } catch (error) {
    if (systemCode(error) === undefined) throw error;
    return undefined;
  }
}
