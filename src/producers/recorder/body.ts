import { createHash, type Hash } from 'node:crypto';

/** The most of one body that is read. It is three times a record. */
const MAX_BODY_BYTES = 192 * 1024 * 1024;
/** Less, since a few bytes can ask for it. What is really this large is media, which is sent plain. */
export const MAX_INFLATED_BYTES = 128 * 1024 * 1024;
/** The limit that OTLP recommends to a server. */
export const MAX_TRACES_BYTES = 64 * 1024 * 1024;

/** The body of an HTTP message as it travelled. One over the limit has only its hash. */
export type Body = { readonly size: number; readonly encoding: string | undefined } & (
  | { readonly bytes: Uint8Array }
  | { readonly sha256: string }
);

/** Keeps the chunks that pass by, and does nothing else with them while the call is under way. */
export class BodyCopy {
  readonly #limit: number;
  readonly #chunks: Uint8Array[] = [];
  #hash: Hash | undefined;
  #size = 0;

  constructor(limit = MAX_BODY_BYTES) {
    this.#limit = limit;
  }

  get isOver(): boolean {
    return this.#size > this.#limit;
  }

  add(chunk: Uint8Array): void {
    this.#chunks.push(chunk);
    this.#size += chunk.length;
    if (!this.isOver) return;
    this.#hash ??= createHash('sha256');
    for (const kept of this.#chunks.splice(0)) this.#hash.update(kept);
  }

  /** `encoding` is the message's `Content-Encoding`. */
  finish(encoding: string | undefined): Body {
    const about = { size: this.#size, encoding };
    if (this.#hash !== undefined) return { ...about, sha256: this.#hash.copy().digest('hex') };
    return { ...about, bytes: Buffer.concat(this.#chunks.splice(0)) };
  }
}
