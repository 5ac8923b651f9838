import type { Envelope } from '../../src/contract/envelope.ts';
import { OnrecordError } from '../../src/contract/error.ts';
import { api } from '../api.ts';
import { openRecord } from '../record/open-record.ts';

export async function readRecord(id: string, signal: AbortSignal): Promise<Envelope> {
  const record = await openRecord(await api.record(id, signal));
  if (record !== undefined) return record;
  const cause = `The record ${id.slice(0, 8)} cannot be read.`;
  throw new OnrecordError('BAD_RECORD', cause, 'Its own page says which checks it fails.');
}
