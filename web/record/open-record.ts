import type { Envelope } from '../../src/contract/envelope.ts';
import { loadViewOf } from './kinds/index.ts';
import { recordOf } from './reading.ts';

/** Fewer bytes than this are parsed, fitted and drawn too soon for anyone to notice. */
const LONG_BYTES = 256 * 1024;

/** A record with its view. A long one is decoded, parsed, fitted and drawn in a task each. */
export async function openRecord(bytes: Uint8Array | undefined): Promise<Envelope | undefined> {
  if (bytes === undefined) return undefined;
  const pause = () => bytes.length >= LONG_BYTES && nextTask();
  await pause();
  const text = new TextDecoder().decode(bytes);
  await pause();
  const record = recordOf(bytes, text);
  await pause();
  if (record) await loadViewOf(record);
  await pause();
  return record;
}

function nextTask(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve));
}
