import { concatBytes, fromHex, toHex, toUtf8 } from '../log/bytes.ts';
import { type Hash, leafHash, rootOf } from '../log/merkle.ts';
import type { Crypto, Sha256 } from './crypto.ts';
import { type JsonPath, JsonRefusal, type Visitor, walkJson } from './json.ts';

/**
 * A piece of a record that can be shown or withheld on its own. Its bytes are cut from the sealed
 * bytes and never written anew, so no rule for numbers, escapes or the order of keys is needed.
 */
interface Part {
  /** A JSON Pointer. The structure around the other parts has the empty one. */
  readonly path: string;
  readonly bytes: Uint8Array;
}

export const NONCE_PATH = '/nonce';

/** No JSON text has this byte, so the structure itself says where each part stood. */
const HOLE = Uint8Array.of(0);
const NEWLINE = toUtf8('\n');

/**
 * Cuts out each value that a pattern matches. A pattern is a JSON Pointer in which `*` stands for
 * any index of an array, and none may lie inside another. The structure comes first, with a zero
 * byte in place of each part and of the nonce. The other parts follow in the order of their bytes.
 * `record` is from `JSON.stringify`, or has passed `parseStrictJson`. It is refused with a
 * `JsonRefusal` once more than `most` parts are cut out.
 */
export function splitParts(
  record: Uint8Array,
  patterns: readonly string[],
  most = Infinity,
): Part[] {
  const parts: Part[] = [];
  const structure = replaceParts(record, patterns, (part) => {
    if (part.path !== NONCE_PATH && parts.push(part) > most) {
      throw new JsonRefusal(`has more than ${most} parts`);
    }
    return HOLE;
  });
  return [{ path: '', bytes: structure }, ...parts];
}

/** The record, with other bytes in place of each part and of the nonce. */
export function replaceParts(
  record: Uint8Array,
  patterns: readonly string[],
  replacementOf: (part: Part) => Uint8Array,
): Uint8Array {
  const wanted = [NONCE_PATH, ...patterns].map((pattern) => pattern.split('/').slice(1));
  const pieces: Uint8Array[] = [];
  let kept = 0;

  const cut: Visitor = (path, start, end) => {
    if (!wanted.some((steps) => steps.length === path.length && follows(steps, path))) return;
    const part = { path: `/${path.join('/')}`, bytes: record.subarray(start, end) };
    pieces.push(record.subarray(kept, start), replacementOf(part));
    kept = end;
  };
  const leadsToPart = (path: JsonPath) =>
    wanted.some((steps) => steps.length > path.length && follows(steps, path));
  walkJson(record, cut, leadsToPart);
  pieces.push(record.subarray(kept));
  return concatBytes(pieces);
}

/** Whether a pattern's steps begin with the path. */
function follows(steps: readonly string[], path: JsonPath): boolean {
  return path.every((step, i) => (steps[i] === '*' ? typeof step === 'number' : step === steps[i]));
}

/** The pattern that a part matched. */
export function patternOf(path: string): string {
  return path.replace(/\/\d+(?=\/|$)/g, '/*');
}

/** The place in `messages` of the message that a part belongs to, if it belongs to one. */
export function messageOfPart(path: string): number | undefined {
  const place = /^\/body\/messages\/(\d+)(?:\/|$)/.exec(path)?.[1];
  return place === undefined ? undefined : Number(place);
}

/** Whoever is shown some parts with their salts cannot test a guess at the others. */
export function saltOf(crypto: Crypto, nonce: Uint8Array, path: string): Uint8Array {
  return crypto.hmacSha256(nonce, toUtf8(path));
}

export function leafOf(sha256: Sha256, salt: Uint8Array, { path, bytes }: Part): Hash {
  return leafHash(sha256, salt, toUtf8(path), NEWLINE, bytes);
}

export function partsRoot(crypto: Crypto, nonce: string, parts: readonly Part[]): string {
  const key = fromHex(nonce);
  const leaves = parts.map((part) => leafOf(crypto.sha256, saltOf(crypto, key, part.path), part));
  return toHex(rootOf(crypto.sha256, leaves));
}
