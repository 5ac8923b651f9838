import { toUtf8 } from '../log/bytes.ts';
import { type Crypto, hashHex } from './crypto.ts';
import {
  type Envelope,
  fitEnvelope,
  isRunType,
  MAX_RECORD_BYTES,
  parseEnvelope,
  RUN_TYPES,
  recordKey,
} from './envelope.ts';
import { messageOf, OnrecordError } from './error.ts';
import { formatIndexLine, MAX_LINE_BYTES, type Seal, Summary } from './index-line.ts';
import { JsonRefusal } from './json.ts';
import { findSchema, fitKind, type Kind, type Schema } from './kind.ts';
import { partsRoot, splitParts } from './parts.ts';
import { fit, type Parsed } from './shape.ts';

export interface Encoded {
  readonly bytes: Uint8Array;
  readonly seal: Seal;
}

/** Turns a record into bytes, which happens once, and refuses it unless it keeps the contract. */
export function encodeRecord(crypto: Crypto, kinds: readonly Kind[], record: Envelope): Encoded {
  return encodeJson(crypto, kinds, jsonOf(record));
}

/** The first half of `encodeRecord`. Text can go to another thread for the second. */
export function jsonOf(record: Envelope): string {
  try {
    return JSON.stringify(record);
  } catch (error) {
    throw refusal(`it cannot be written as JSON (${messageOf(error).split('\n')[0]})`);
  }
}

/** `json` is from `jsonOf`, and so has no key twice. A platform may have a quicker `utf8`. */
export function encodeJson(
  crypto: Crypto,
  kinds: readonly Kind[],
  json: string,
  utf8 = toUtf8,
): Encoded {
  // A text has no fewer bytes than code units, and to encode it would copy it twice.
  if (json.length > MAX_RECORD_BYTES) throw tooLarge(`at least ${json.length}`);
  const bytes = utf8(json);
  if (bytes.length > MAX_RECORD_BYTES) throw tooLarge(`${bytes.length}`);
  // What is checked is what a reader will get, and JSON changes some values, such as NaN or a date.
  return { bytes, seal: admit(crypto, kinds, fitEnvelope(JSON.parse(json)), bytes) };
}

/** The same for bytes that were found in a store. */
export function sealOf(crypto: Crypto, kinds: readonly Kind[], bytes: Uint8Array): Seal {
  return admit(crypto, kinds, parseEnvelope(bytes), bytes);
}

function admit(
  crypto: Crypto,
  kinds: readonly Kind[],
  { value: record, problem }: Parsed<Envelope>,
  bytes: Uint8Array,
): Seal {
  if (record === undefined) throw refusal(problem);
  if (!isRunType(record.runType)) throw refusal(`runType must be one of ${RUN_TYPES.join(', ')}`);

  const schema = findSchema(kinds, record);
  if (schema === undefined) throw unknownType(kinds, record);
  const misfit = fitKind(schema.kind, record).problem;
  if (misfit !== undefined) throw refusal(misfit);

  let seal: Seal;
  try {
    seal = deriveSeal(crypto, schema, record, bytes);
  } catch (error) {
    throw error instanceof JsonRefusal ? refusal(`it ${error.message}`) : error;
  }
  if (fit(Summary, seal.summary).problem !== undefined) {
    throw refusal('its summary would put more than keys, codes, counts and ids in the public log');
  }
  if (formatIndexLine(seal, record.createdAt).length > MAX_LINE_BYTES) {
    throw refusal('its index line would be longer than the limit of 4 KiB');
  }
  return seal;
}

/** `record` is what `bytes` hold, and fits the schema. */
export function deriveSeal(
  crypto: Crypto,
  { version }: Schema,
  record: Envelope,
  bytes: Uint8Array,
): Seal {
  return {
    id: record.id,
    type: record.type,
    key: recordKey(record),
    sha256: hashHex(crypto.sha256, bytes),
    size: bytes.length,
    partsRoot: partsRoot(crypto, record.nonce, splitParts(bytes, version.parts)),
    summary: version.summarize(record),
  };
}

function tooLarge(bytes: string): OnrecordError {
  const cause = `The record would be ${bytes} bytes, and the limit is 64 MiB.`;
  return new OnrecordError('RECORD_TOO_LARGE', cause, 'Split it into several records.');
}

function unknownType(kinds: readonly Kind[], { type, schemaVersion }: Envelope): OnrecordError {
  const known = kinds.map((kind) => `${kind.type} (to version ${kind.versions.length})`);
  return new OnrecordError(
    'UNKNOWN_TYPE',
    `No kind is registered for version ${schemaVersion} of the type "${type}".`,
    `Register its kind, or use one of: ${known.join(', ')}.`,
  );
}

function refusal(reason: string): OnrecordError {
  return new OnrecordError(
    'BAD_RECORD',
    `The record was refused: ${reason}.`,
    'Mend the record and seal it again.',
  );
}
