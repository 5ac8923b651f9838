import { closeSync, mkdirSync, openSync, readdirSync, readFileSync, writeSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { Usd } from '../../contract/fields.ts';
import { randomHex } from '../../platform/crypto.ts';
import { parseJson } from '../../platform/parse-json.ts';
import { fateOf, ownMark } from '../../platform/process-mark.ts';
import { systemCode } from '../../platform/system-error.ts';

/** One sitting's account of one plan, in US dollars. */
export const Balance = z.object({
  /** What its finished attempts count against a cap. */
  spent: Usd,
  /** The part of that which is in sealed runs. */
  recorded: Usd,
  /** The most that its attempts in flight can cost. */
  atRisk: Usd,
  /** Set aside for the calls that its runs have yet to make. */
  setAside: Usd,
});
export type Balance = z.infer<typeof Balance>;

/**
 * Where the sittings of a plan, past and present, leave their balances for each other. Each posts
 * its own before it reads the others', so of two that want the same dollar at least one sees both.
 */
export interface Books {
  post(own: Balance): Promise<void>;
  others(): Promise<(Balance & { readonly isLive: boolean })[]>;
}

const Page = z.extend(Balance, {
  mark: z.nullable(z.object({ place: z.string(), pid: z.int(), started: z.nullable(z.string()) })),
});
/** A page is always this long, so that one write replaces all of it. */
const PAGE_BYTES = 1024;

/** Books in a folder, with a file for each sitting. They outlast `kill -9`, but not a power cut. */
export class FolderBooks implements Books {
  readonly #folder: string;
  readonly #name = `${randomHex(8)}.json`;
  readonly #mark = ownMark();
  #descriptor: number | undefined;

  constructor(unsealed: string, planId: string) {
    this.#folder = join(unsealed, 'spending', planId);
  }

  async post(own: Balance): Promise<void> {
    if (this.#descriptor === undefined) {
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      this.#descriptor = openSync(join(this.#folder, this.#name), 'wx');
    }
    const mark = own.atRisk + own.setAside > 0 ? this.#mark : null;
    writeSync(this.#descriptor, JSON.stringify({ ...own, mark }).padEnd(PAGE_BYTES), 0);
  }

  async others() {
    return this.#readOthers().flatMap((text) => {
      const { data } = Page.safeParse(parseJson(text));
      if (data === undefined) return [];
      return [{ ...data, isLive: data.mark !== null && fateOf(data.mark) === 'running' }];
    });
  }

  close(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    this.#descriptor = undefined;
  }

  /** For a plan that has its result. */
  async discard(): Promise<void> {
    await rm(this.#folder, { recursive: true, force: true });
  }

  #readOthers(): string[] {
    try {
      const names = readdirSync(this.#folder).filter((name) => name !== this.#name);
      return names.map((name) => readFileSync(join(this.#folder, name), 'utf8'));
    } catch (error) {
      if (systemCode(error) === 'ENOENT') return [];
      throw error;
    }
  }
}
