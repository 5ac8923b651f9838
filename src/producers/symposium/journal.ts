import { appendFileSync, closeSync, fsyncSync, futimes, openSync } from 'node:fs';
import { readdir, readFile, rename, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { makeFolder, syncFolder, writeSynced } from '../../platform/durable.ts';
import { parseJson } from '../../platform/parse-json.ts';
import { fateOf, ownMark, type ProcessMark } from '../../platform/process-mark.ts';
import { unlessAbsent } from '../../platform/system-error.ts';
import { type Opening, Proceedings, type Step } from './proceedings.ts';

interface Header {
  readonly version: 1;
  readonly owner: ProcessMark;
  readonly opening: Opening;
}

/** Where an owner's fate cannot be asked, as on another host, its silence has to tell. */
const HEARTBEAT_MS = 20_000;
const SILENT_MS = 5 * 60_000;

/** A debate that is under way, on disk: a header and then one step a line, each synced. */
export class Journal {
  readonly #path: string;
  readonly #descriptor: number;
  readonly #heartbeat: NodeJS.Timeout;

  private constructor(path: string) {
    this.#path = path;
    this.#descriptor = openSync(path, 'a');
    const beat = () => futimes(this.#descriptor, new Date(), new Date(), () => {});
    this.#heartbeat = setInterval(beat, HEARTBEAT_MS).unref();
  }

  static async begin(folder: string, opening: Opening): Promise<Journal> {
    const header: Header = { version: 1, owner: ownMark(), opening };
    const path = join(folder, `${opening.id}.jsonl`);
    await makeFolder(folder, 0o700);
    // Named only once it has its header, so that no other run can find it without an owner.
    await writeSynced(`${path}.new`, Buffer.from(`${JSON.stringify(header)}\n`), 0o600);
    await rename(`${path}.new`, path);
    await syncFolder(folder);
    return new Journal(path);
  }

  append(step: Step): void {
    appendFileSync(this.#descriptor, `${JSON.stringify(step)}\n`);
    fsyncSync(this.#descriptor);
  }

  close(): void {
    clearInterval(this.#heartbeat);
    closeSync(this.#descriptor);
  }

  /** For when the record is sealed. */
  async remove(): Promise<void> {
    await rm(this.#path, { force: true });
  }
}

export async function journalsIn(folder: string): Promise<string[]> {
  const names = (await unlessAbsent(readdir(folder))) ?? [];
  return names.filter((name) => name.endsWith('.jsonl')).map((name) => join(folder, name));
}

/** The number of the process that is holding a journal's debate, if one still is. */
export async function holderOf(path: string): Promise<number | undefined> {
  const [first = ''] = (await unlessAbsent(readFile(path, 'utf8')))?.split('\n', 1) ?? [];
  const owner = (parseJson(first) as Header | undefined)?.owner;
  return owner && fateOf(owner) === 'running' ? owner.pid : undefined;
}

export function journalFolderIn(unsealed: string): string {
  return join(unsealed, 'debates');
}

/** The debate in a journal, unless its owner is still at work or has just finished. */
export async function readAbandoned(path: string): Promise<Proceedings | undefined> {
  const [text, file] = await Promise.all([
    unlessAbsent(readFile(path, 'utf8')),
    unlessAbsent(stat(path)),
  ]);
  if (text === undefined || file === undefined) return undefined;
  // Whatever follows the last newline was torn by the crash, and had not been reported as done.
  const [first = '', ...steps] = text.split('\n').slice(0, -1);
  const { version, owner, opening } = JSON.parse(first) as Header;
  if (version !== 1) throw new Error('it was written by a later release');

  const fate = fateOf(owner);
  const silent = Date.now() - file.mtimeMs > SILENT_MS;
  if (fate === 'running' || (fate === 'unknown' && !silent)) return undefined;
  const proceedings = new Proceedings(opening);
  for (const step of steps) proceedings.apply(JSON.parse(step) as Step);
  return proceedings;
}
