import { createHash } from 'node:crypto';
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

/** The calls that wait for one archive, a file each. Any number of processes may share it. */
export class Spool {
  readonly #files: DiskStore;
  readonly #onWarning: (text: string) => void;
  readonly #unusable = new Set<string>();

  /** It is found by the archive's location, since an archive that is down cannot say its key. */
  constructor(archive: string, env: Environment, onWarning: (text: string) => void) {
    const name = createHash('sha256').update(archive.replace(/\/+$/, '')).digest('hex');
    const folder = join(findHome(env).unsealed, 'spool', name.slice(0, 32));
    this.#files = new DiskStore(folder, { secret: true });
    this.#onWarning = onWarning;
  }

  get folder(): string {
    return this.#files.location;
  }

  /** Resolves once the call would survive a power cut. */
  async add(call: Unsealed): Promise<void> {
    const name = `${call.createdAt.replace(/\D/g, '')}-${randomHex(8)}.json`;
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

  /** How many of the calls have these labels, or cannot be read and so may have them. */
  async countWith(labels: Labels): Promise<number> {
    let count = 0;
    for (const name of await this.names()) {
      const bytes = await this.#files.get(name);
      if (bytes === undefined) continue;
      const call = parseCall(bytes);
      if (call === undefined || hasAll(call, labels)) count += 1;
    }
    return count;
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
export async function sealSpooled(writer: ArchiveWriter, spool: Spool): Promise<number> {
  let sealed = 0;
  await spool.drain(async (call) => {
    if ((await sealCall(writer, call)).created) sealed += 1;
  });
  return sealed;
}
