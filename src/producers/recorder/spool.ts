import { createHash } from 'node:crypto';
import { readdir, readFile, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { hasAll, type Labels } from '../../archive/labels.ts';
import { DiskStore } from '../../archive/stores/disk.ts';
import type { ArchiveWriter, Sealed } from '../../archive/writer.ts';
import { messageOf, OnrecordError } from '../../contract/error.ts';
import { Instant, Name } from '../../contract/fields.ts';
import { transcriptKind } from '../../contract/kinds/transcript.ts';
import { fromUtf8, toUtf8 } from '../../log/bytes.ts';
import { randomHex } from '../../platform/crypto.ts';
import { type Environment, findHome } from '../../platform/home.ts';
import { parseJson } from '../../platform/parse-json.ts';
import { unlessAbsent } from '../../platform/system-error.ts';

/** A screened call that is ready to seal. Its id follows from `origin`, whoever seals it and when. */
const Unsealed = z.object({
  version: z.literal(1),
  origin: z.array(z.union([z.string(), z.number()])),
  createdAt: Instant,
  commit: Name,
  body: z.unknown(),
});
export type Unsealed = z.infer<typeof Unsealed>;

function parseCall(bytes: Uint8Array): Unsealed | undefined {
  return Unsealed.safeParse(parseJson(fromUtf8(bytes) ?? '')).data;
}

export function sealCall(writer: ArchiveWriter, call: Unsealed): Promise<Sealed> {
  const { origin, createdAt, commit, body } = call;
  const made = { runType: 'recorded', producer: 'proxy', createdAt, commit } as const;
  return writer.seal({ id: writer.deriveId(...origin), type: transcriptKind.type, ...made, body });
}

/** Whether the archive refused this one record, and would take others. */
export function isRefusal(error: unknown): boolean {
  return error instanceof OnrecordError && ['BAD_RECORD', 'RECORD_TOO_LARGE'].includes(error.code);
}

/** Enough to share a commit among many, and few enough to hold in memory. */
const BATCH = { calls: 100, bytes: 64 * 1024 * 1024 };

/** The file in a spool that says how its archive was named. */
const LOCATION = 'archive.txt';

const spoolsIn = (env: Environment) => join(findHome(env).unsealed, 'spool');

/** The calls that wait for one archive, a file each. Any number of processes may share it. */
export class Spool {
  readonly #archive: string;
  readonly #files: DiskStore;
  readonly #onWarning: (text: string) => void;
  readonly #unusable = new Set<string>();
  #saysItsArchive = false;

  /** It is found by the archive's location, since an archive that is down cannot say its key. */
  constructor(archive: string, env: Environment, onWarning: (text: string) => void) {
    this.#archive = archive.replace(/\/+$/, '');
    const name = createHash('sha256').update(this.#archive).digest('hex');
    this.#files = new DiskStore(join(spoolsIn(env), name.slice(0, 32)), { secret: true });
    this.#onWarning = onWarning;
  }

  /** The archive's spool, and those of the other paths by which links lead to it. */
  static async allOf(archive: string, env: Environment, onWarning: (text: string) => void) {
    const real = (location: string) => realpath(location).catch(() => location);
    const own = new Spool(archive, env, onWarning);
    const spools = [own];
    for (const name of (await unlessAbsent(readdir(spoolsIn(env)))) ?? []) {
      const other = await unlessAbsent(readFile(join(spoolsIn(env), name, LOCATION), 'utf8'));
      if (other === undefined || other === own.#archive) continue;
      if ((await real(other)) === (await real(archive)))
        spools.push(new Spool(other, env, onWarning));
    }
    return spools;
  }

  get folder(): string {
    return this.#files.location;
  }

  /** Resolves once the call would survive a power cut. */
  async add(call: Unsealed): Promise<void> {
    const name = `${call.createdAt.replace(/\D/g, '')}-${randomHex(8)}.json`;
    if (!this.#saysItsArchive) await this.#files.create(LOCATION, toUtf8(this.#archive));
    this.#saysItsArchive = true;
    await this.#files.create(name, toUtf8(JSON.stringify(call)));
    await this.#files.sync([name]);
  }

  /** Oldest first. */
  async names(): Promise<string[]> {
    const names: string[] = [];
    for await (const name of this.#files.list(''))
      if (/^\d+-\w+\.json$/.test(name)) names.push(name);
    return names;
  }

  /** How many of the calls have these labels, and the files that cannot be read and so may. */
  async findWith(labels: Labels): Promise<{ calls: number; unreadable: string[] }> {
    let calls = 0;
    const unreadable: string[] = [];
    for (const name of await this.names()) {
      const bytes = await this.#files.get(name);
      if (bytes === undefined) continue;
      const call = parseCall(bytes);
      if (call === undefined) unreadable.push(join(this.folder, name));
      else if (hasAll(call, labels)) calls += 1;
    }
    return { calls, unreadable };
  }

  /**
   * Gives each call to `seal`, and removes it afterwards: a crash in between leaves a call whose id
   * is in the log, which is then not sealed again. Rejects if the archive fails.
   */
  async drain(seal: (call: Unsealed) => Promise<unknown>): Promise<void> {
    // A home that cannot be read must not pass for an archive that is down.
    const names = await this.names().catch((error) => {
      this.#onWarning(`The spool could not be read: ${messageOf(error)}`);
      return [];
    });
    const waiting = names.filter((name) => !this.#unusable.has(name)).reverse();
    while (waiting.length > 0) {
      const batch = await this.#readSome(waiting);
      const results = await Promise.allSettled(
        batch.map(({ name, bytes }) => this.#sealFile(name, bytes, seal)),
      );
      for (const result of results) if (result.status === 'rejected') throw result.reason;
    }
  }

  async #readSome(waiting: string[]) {
    const batch: { name: string; bytes: Uint8Array }[] = [];
    for (let size = 0; batch.length < BATCH.calls && size < BATCH.bytes; ) {
      const name = waiting.pop();
      if (name === undefined) break;
      const bytes = await this.#files.get(name);
      if (bytes !== undefined) batch.push({ name, bytes });
      size += bytes?.length ?? 0;
    }
    return batch;
  }

  async #sealFile(name: string, bytes: Uint8Array, seal: (call: Unsealed) => Promise<unknown>) {
    const call = parseCall(bytes);
    if (call === undefined) return this.#leave(name, 'It is damaged, or from a later release.');
    try {
      await seal(call);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      return this.#leave(name, messageOf(error));
    }
    await this.#files.remove(name);
  }

  #leave(name: string, reason: string): void {
    this.#unusable.add(name);
    this.#onWarning(`The spooled call in ${join(this.folder, name)} was left there. ${reason}`);
  }
}

/** Seals what a proxy left for this archive, and resolves to the number of new records. */
export async function sealSpooled(
  writer: ArchiveWriter,
  spools: readonly Spool[],
): Promise<number> {
  let sealed = 0;
  for (const spool of spools) {
    await spool.drain(async (call) => {
      if ((await sealCall(writer, call)).created) sealed += 1;
    });
  }
  return sealed;
}
