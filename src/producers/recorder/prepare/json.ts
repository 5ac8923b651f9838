import { MAX_JSON_DEPTH } from '../../../contract/json.ts';

/** The envelope is one level above a body. */
const MAX_DEPTH = MAX_JSON_DEPTH - 1;

/**
 * The value as JSON can hold it. What `JSON.stringify` would lose or refuse becomes text: `NaN`,
 * the infinities, bigints, bytes (in base64), and whatever lies deeper than a record may nest.
 * A value that is already fit is returned itself.
 */
export function jsonSafe(value: unknown, onTooDeep: () => void): unknown {
  return safeValue(value, { ancestors: [], onTooDeep });
}

interface Walk {
  readonly ancestors: object[];
  /** Is told of each value that a note replaces, since it is too deep even for text. */
  readonly onTooDeep: () => void;
}

function safeValue(value: unknown, walk: Walk): unknown {
  const { ancestors } = walk;
  if (typeof value === 'number') return Number.isFinite(value) ? value : String(value);
  if (typeof value === 'bigint') return String(value);
  if (typeof value === 'function' || typeof value === 'symbol') return undefined;
  if (typeof value !== 'object' || value === null) return value;
  if (ancestors.includes(value)) return '[circular]';
  if (ancestors.length >= MAX_DEPTH) return asText(value, walk);

  ancestors.push(value);
  const safe = Array.isArray(value) ? safeList(value, walk) : safeObject(value, walk);
  ancestors.pop();
  return safe;
}

function safeList(items: readonly unknown[], walk: Walk): readonly unknown[] {
  let copy: unknown[] | undefined;
  for (let index = 0; index < items.length; index++) {
    const safe = safeValue(items[index], walk) ?? null;
    if (safe === items[index]) continue;
    copy ??= [...items];
    copy[index] = safe;
  }
  return copy ?? items;
}

function safeObject(object: object, walk: Walk): unknown {
  const isPlain = Object.getPrototypeOf(object) === Object.prototype;
  const plain = isPlain ? undefined : plainForm(object);
  if (plain !== undefined) return safeValue(plain, walk);

  const fields = object as Record<string, unknown>;
  let copy: Record<string, unknown> | undefined = isPlain ? undefined : { ...fields };
  for (const key of Object.keys(fields)) {
    const safe = safeValue(fields[key], walk);
    if (safe === fields[key]) continue;
    copy ??= { ...fields };
    copy[key] = safe;
  }
  return copy ?? fields;
}

function plainForm(object: object): unknown {
  if (object instanceof Uint8Array) return Buffer.from(object).toString('base64');
  if (object instanceof Error) return { name: object.name, message: object.message };
  if (object instanceof Map || object instanceof Set) return [...object];
  return 'toJSON' in object && typeof object.toJSON === 'function' ? object.toJSON() : undefined;
}

function asText(value: object, walk: Walk): string {
  try {
    return JSON.stringify(value, (_key, field) =>
      typeof field === 'number' || typeof field === 'bigint' ? safeValue(field, walk) : field,
    );
  } catch {
    walk.onTooDeep();
    return '[nested too deeply to keep]';
  }
}
