import { readFileSync, statSync } from 'node:fs';
import type { Entry } from '../../archive/entry.ts';
import { hashHex } from '../../contract/crypto.ts';
import { MAX_RECORD_BYTES } from '../../contract/envelope.ts';
import { nodeCrypto } from '../../platform/crypto.ts';
import { type RecordRows, rowsOfRecord } from './rows.ts';

/**
 * The usual case, at a fraction of the cost of a read through the thread pool. Undefined for any
 * other, which the reader explains. Bytes that a withdrawal has yet to destroy pass, and go when
 * its line is reached.
 */
export function rowsFromDisk(folder: string, entry: Entry): RecordRows | undefined {
  let bytes: Uint8Array;
  try {
    const path = `${folder}/${entry.line.key}`;
    if (statSync(path).size > MAX_RECORD_BYTES) return undefined;
    bytes = readFileSync(path);
  } catch {
    return undefined;
  }
  const isSealed = hashHex(nodeCrypto.sha256, bytes) === entry.line.sha256;
  return isSealed ? rowsOfRecord(entry, bytes) : undefined;
}
