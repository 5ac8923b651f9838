import * as z from 'zod/mini';
import { Count } from '../contract/fields.ts';
import { parseStrictJson } from '../contract/json.ts';
import { type Heading, refuseOtherFormatVersion } from '../contract/later-release.ts';
import { fit } from '../contract/shape.ts';
import { toUtf8 } from '../log/bytes.ts';
import { damaged } from './damage.ts';
import type { ReadableStore } from './store.ts';

/** A JSON file at an archive's root that names its own format, so that a later one is not misread. */
export interface VersionedFile<T> extends Heading {
  readonly key: string;
  /** What it makes of its store, for messages: "archive" or "mirror". */
  readonly marks: string;
  readonly fields: z.ZodMiniType<T>;
}

export function formatVersioned({ format, version }: VersionedFile<unknown>, fields: object) {
  return toUtf8(`${JSON.stringify({ format, version, ...fields }, null, 2)}\n`);
}

export function parseVersioned<T>(
  file: VersionedFile<T>,
  store: ReadableStore,
  bytes: Uint8Array,
): T {
  const json = parseStrictJson(bytes);
  if (json.problem !== undefined) throw damaged(store, `${file.key} ${json.problem}`);
  refuseOtherFormatVersion(file, json.value, `The ${file.marks} at ${store.location}`);
  const heading = fit(z.object({ format: z.literal(file.format), version: Count }), json.value);
  const { value, problem } = heading.value ? fit(file.fields, json.value) : heading;
  if (problem !== undefined) throw damaged(store, `in ${file.key}, ${problem}`);
  return value;
}
