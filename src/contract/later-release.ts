// What a later release wrote is said to be so, and is never taken for damage or for nothing.
import * as z from 'zod/mini';
import type { Envelope } from './envelope.ts';
import { OnrecordError } from './error.ts';
import { Count } from './fields.ts';
import type { Kind } from './kind.ts';
import { fit } from './shape.ts';

/** The two fields by which a JSON file names its own format. */
export interface Heading {
  readonly format: string;
  readonly version: number;
}

/** How `laterVersion` ends. */
export const NEEDS_LATER = 'needs a later release of onrecord';

/** A clause, where the record's type is known and its version is not. */
export function laterVersion(
  kinds: readonly Kind[],
  { type, schemaVersion }: Envelope,
): string | undefined {
  const known = kinds.find((kind) => kind.type === type)?.versions.length ?? Infinity;
  if (schemaVersion <= known) return undefined;
  return `it is a ${type} of version ${schemaVersion}, which ${NEEDS_LATER}`;
}

export function refuseLaterVersion(kinds: readonly Kind[], record: Envelope): void {
  const problem = laterVersion(kinds, record);
  if (problem === undefined) return;
  const fix = 'Install a later one. `onrecord show` prints the record as it is.';
  throw new OnrecordError(
    'UNKNOWN_TYPE',
    `The record ${record.id} cannot be read: ${problem}.`,
    fix,
  );
}

/** Leaves a file of any other format to its parser. `subject` begins the error's sentence. */
export function refuseOtherFormatVersion(
  { format, version }: Heading,
  json: unknown,
  subject: string,
): void {
  const { value } = fit(z.object({ format: z.literal(format), version: Count }), json);
  if (value === undefined || value.version === version) return;
  throw new OnrecordError(
    'UNKNOWN_FORMAT',
    `${subject} has format version ${value.version}.`,
    `This release reads version ${version}. Install a later one.`,
  );
}
