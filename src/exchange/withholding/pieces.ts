// A sealed record as the parts that can be withheld from it, each with what it is.
import * as z from 'zod/mini';
import { type Envelope, parseEnvelope } from '../../contract/envelope.ts';
import { OnrecordError } from '../../contract/error.ts';
import { conversationOf, findSchema, type Kind, type Schema } from '../../contract/kind.ts';
import type { Content, Message } from '../../contract/message.ts';
import { messageOfPart, splitParts } from '../../contract/parts.ts';
import { FIRST_ISSUE } from '../../contract/shape.ts';
import { fromUtf8 } from '../../log/bytes.ts';

/**
 * - `said`: a piece of a message.
 * - `fixed`: a piece of an instrument's own text, which is public, and whose hash the record has.
 * - `other`: anything else, which may repeat, describe or hash what was said.
 */
type Sort = 'said' | 'fixed' | 'topic' | 'name' | 'score-name' | 'other';

export interface Piece {
  readonly path: string;
  readonly value: unknown;
  readonly sort: Sort;
  /** The message that it belongs to. */
  readonly message: (Message & { readonly index: number }) | undefined;
}

export interface Opened extends Schema {
  readonly record: Envelope;
  readonly pieces: readonly Piece[];
  /** The record with null for each part. */
  structure(): unknown;
}

export function openRecord(bytes: Uint8Array, kinds: readonly Kind[]): Opened {
  const { value: record, problem } = parseEnvelope(bytes);
  if (record === undefined) throw unusable('a record', problem);
  const which = `the ${record.type} ${record.id}`;
  const schema = findSchema(kinds, record);
  if (schema === undefined) throw unusable(which, 'its kind, and so its parts, are not known here');
  if (schema.kind.permanent) {
    const cause = `Nothing can be withheld from ${which}, since other records rest on all of it.`;
    throw new OnrecordError('CANNOT_WITHHOLD', cause, 'Bundle it whole, or keep it private.');
  }
  const stray = strayField(record, schema);
  if (stray !== undefined) throw unusable(which, `${stray} is not as its schema has it`);

  const rule = schema.kind.withholding;
  const messages = new Map(conversationOf(kinds, record).messages.map((one) => [one.index, one]));
  const listed = [
    ['score-name', coveredBy(rule?.scoreNames ?? [])],
    ['name', coveredBy(rule?.names(record) ?? [])],
    ['topic', coveredBy(rule?.topic ?? [])],
  ] as const;
  const [structure, ...parts] = splitParts(bytes, schema.version.parts);
  const pieces = parts.map(({ path, bytes: json }): Piece => {
    const place = rule && messageOfPart(path);
    const message = messages.get(place ?? -1);
    const unlisted = place === undefined ? 'other' : message ? 'said' : 'fixed';
    const sort = listed.find(([, covers]) => covers(path))?.[0] ?? unlisted;
    return { path, value: JSON.parse(fromUtf8(json) ?? ''), sort, message };
  });
  const text = () => fromUtf8(structure?.bytes ?? bytes) ?? '';
  return {
    ...schema,
    record,
    pieces,
    structure: () => JSON.parse(text().replaceAll('\0', 'null')),
  };
}

/** Whether a path is at or below one of the pointers, in which `*` is any index. */
export function coveredBy(pointers: readonly string[]): (path: string) => boolean {
  const exact = new Set(pointers.filter((pointer) => !pointer.includes('*')));
  const open = pointers.filter((one) => one.includes('*')).map((one) => one.split('/'));
  return (path) => {
    const steps = path.split('/');
    const matches = (wanted: string, at: number) =>
      wanted === steps[at] || (wanted === '*' && /^\d+$/.test(steps[at] ?? ''));
    return (
      open.some((pointer) => pointer.every(matches)) ||
      (exact.size > 0 && steps.some((_, at) => exact.has(steps.slice(0, at + 1).join('/'))))
    );
  };
}

/** What a piece says. The labels that every message has, such as `text`, are left out. */
export function textsOf({ sort, value }: Pick<Piece, 'sort' | 'value'>): string[] {
  return sort === 'said' ? wordingsOf(value as Content) : [...stringsIn(value)];
}

function wordingsOf(content: Content): string[] {
  const { type, id, name, mediaType, content: inner, ...rest } = content as Record<string, unknown>;
  return [
    ...stringsIn(rest),
    ...(content.type === 'tool-result' ? content.content : []).flatMap(wordingsOf),
  ];
}

function* stringsIn(value: unknown): Iterable<string> {
  if (typeof value === 'string') yield value;
  if (typeof value !== 'object' || value === null) return;
  for (const inner of Object.values(value)) yield* stringsIn(inner);
}

/** A field that the schema does not know, and that is in no part, could never be withheld. */
function strayField(record: Envelope, { kind, version }: Schema): string | undefined {
  const patterns = new Set(version.parts);
  function find(found: unknown, known: unknown, path: string): string | undefined {
    if (patterns.has(path)) return undefined;
    if (known === undefined) return path;
    if (typeof found !== 'object' || found === null) return undefined;
    for (const [key, inner] of Object.entries(found)) {
      const own = Object.hasOwn(Object(known), key) ? Reflect.get(Object(known), key) : undefined;
      const stray = find(inner, own, `${path}/${Array.isArray(found) ? '*' : key}`);
      if (stray !== undefined) return stray;
    }
    return undefined;
  }
  return find(record.body, z.safeParse(kind.body, record.body, FIRST_ISSUE).data, '/body');
}

function unusable(which: string, reason: string): OnrecordError {
  return new OnrecordError(
    'CANNOT_WITHHOLD',
    `Nothing can be withheld safely from ${which}: ${reason}.`,
    'Use the release that wrote it. For a kind of your own, bundle it through the library, with that kind.',
  );
}
