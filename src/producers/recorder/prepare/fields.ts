import * as z from 'zod/mini';
import { Count, Instant, Usd } from '../../../contract/fields.ts';
import { transcriptKind, type Unmapped } from '../../../contract/kinds/transcript.ts';
import type { Usage } from '../../../contract/usage.ts';
import type { Capture } from '../capture.ts';
import { jsonSafe } from './json.ts';

/** Fields whose keys, too, are somebody else's. */
export const FOREIGN = new Set(['settings', 'labels', 'ids', 'parameters', 'value']);

export type Filled = ReturnType<typeof withDefaults>;

/** A capture as JSON with every field of a transcript, and whatever fits none in `unmapped`. */
export function filled(capture: Capture, onTooDeep: () => void): Filled {
  const body = jsonSafe(withDefaults(capture), onTooDeep) as Filled;
  const parsed = transcriptKind.body.safeParse({ ...body, model: null, screening: null });
  // The writer refuses such a body, and says what is wrong with it.
  if (!parsed.success) return body;
  const strays: Unmapped[] = [];
  // Of a model, `identify` reads only these.
  const model = { name: null, provider: null };
  const known = onlyKnown(body, { ...parsed.data, model }, '', strays) as Filled;
  if (strays.length === 0) return body;
  return jsonSafe({ ...known, unmapped: [...known.unmapped, ...strays] }, onTooDeep) as Filled;
}

/** Parsing drops the fields that the kind lacks, so a comparison shows which they are. */
function onlyKnown(value: unknown, parsed: unknown, path: string, strays: Unmapped[]): unknown {
  if (!isHolder(value) || !isHolder(parsed)) return value;
  if (Array.isArray(value)) {
    return value.map((item, index) => onlyKnown(item, parsed[index], `${path}/${index}`, strays));
  }
  const known: Record<string, unknown> = {};
  for (const key of Object.keys(value)) {
    const field = value[key];
    if (Object.hasOwn(parsed, key)) {
      const isLeaf = FOREIGN.has(key) || !isHolder(field);
      known[key] = isLeaf ? field : onlyKnown(field, parsed[key], `${path}/${key}`, strays);
    } else if (field !== undefined) {
      const step = key.replaceAll('~', '~0').replaceAll('/', '~1');
      strays.push({ path: `${path}/${step}`, value: field });
    }
  }
  return known;
}

function isHolder(value: unknown): value is Readonly<Record<string, unknown>> {
  return typeof value === 'object' && value !== null;
}

/** A time, count or cost that cannot be one is unknown, and does not cost the whole record. */
function withDefaults(capture: Capture) {
  const { model = null, finishReason = null, error = null, scores = [], unmapped = [] } = capture;
  const unusable: Unmapped[] = [];
  function usable<T>(path: string, schema: z.ZodMiniType<T>, value: unknown, read = value) {
    if (value == null) return null;
    const parsed = schema.safeParse(read);
    if (!parsed.success) unusable.push({ path, value });
    return parsed.data ?? null;
  }
  const count = (field: keyof Usage) => usable(`/usage/${field}`, Count, capture.usage?.[field]);
  const time = (field: 'startedAt' | 'endedAt') =>
    usable(`/${field}`, Instant, capture[field], inUtc(capture[field]));
  return {
    ...capture,
    model,
    startedAt: time('startedAt'),
    endedAt: time('endedAt'),
    finishReason,
    error,
    usage: {
      ...capture.usage,
      input: count('input'),
      cacheRead: count('cacheRead'),
      cacheWrite: count('cacheWrite'),
      output: count('output'),
      reasoning: count('reasoning'),
    },
    costUsd: usable('/costUsd', Usd, capture.costUsd),
    scores: scores.map((score) => ({
      ...score,
      value: score.value ?? null,
      number: Number.isFinite(score.number) ? score.number : null,
    })),
    unmapped: [
      ...unmapped.map((entry): Unmapped => ({ ...entry, value: entry.value ?? null })),
      ...unusable,
    ],
  };
}

const Rfc3339 = z.iso.datetime({ offset: true });

/** RFC 3339, section 5.6, also allows lower case, and a space for the `T`. */
function inUtc(time: unknown): string | null {
  if (time instanceof Date) return time.toJSON();
  if (typeof time !== 'string') return null;
  const text = time.toUpperCase().replace(' ', 'T');
  return Rfc3339.safeParse(text).success ? new Date(text).toJSON() : null;
}
