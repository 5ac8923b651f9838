import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { isFields } from '../../contract/json.ts';
import type { Unmapped } from '../../contract/kinds/transcript.ts';
import { hasTooManyValues } from '../../platform/json-values.ts';
import { parseJson } from '../../platform/parse-json.ts';
import { captureCall, type WireCall } from '../models/wire/call.ts';
import { routeOf } from '../models/wire/formats.ts';
import { type Body, MAX_INFLATED_BYTES } from './body.ts';
import type { Capture } from './capture.ts';
import { inflate } from './inflate.ts';
import { hasTooManyPieces } from './pieces.ts';
import { MAX_CALL_PIECES, MAX_VALUES } from './values.ts';

export type Cut = NonNullable<WireCall['cut']>;

export interface Caller {
  readonly labels: Readonly<Record<string, string>>;
  /** They are only ever looked for, and never kept. */
  readonly secrets: readonly string[];
}

/** A model call as it passed over HTTP. It is plain data, so that it can go to another thread. */
export interface Passage extends Caller {
  /** Without its query. It is not kept, since some gateways put a token in it. */
  readonly path: string;
  /** In milliseconds since 1970. */
  readonly startedAt: number;
  readonly endedAt: number;
  readonly request: Body;
  readonly status: number | null;
  readonly reply: Body;
  readonly requestId: string | undefined;
  readonly cut: Cut | undefined;
}

export function capturePassage(passage: Passage, limit = MAX_INFLATED_BYTES): Capture {
  const { path, status, cut, requestId, labels } = passage;
  const route = routeOf(path);
  if (route === undefined) throw new Error('A passage is not a model call.');
  const request = read(passage.request, 'request', limit);
  const reply = read(passage.reply, 'response', limit);
  const capture = captureCall(route, { request: request.text, status, reply: reply.text, cut });

  const ids = { ...capture.source.ids, ...(requestId ? { request: requestId } : {}) };
  const message = reply.excess ?? (capture.error ? undefined : request.excess);
  return {
    ...capture,
    ...(message === undefined ? {} : { error: { code: 'too-large', status, message } }),
    startedAt: new Date(passage.startedAt).toISOString(),
    endedAt: new Date(passage.endedAt).toISOString(),
    ...(Object.keys(labels).length > 0 ? { labels } : {}),
    unmapped: [...(capture.unmapped ?? []), ...request.kept, ...reply.kept],
    source: { ...capture.source, ...(Object.keys(ids).length > 0 ? { ids } : {}) },
  };
}

interface Read {
  readonly text: string;
  /** What the text does not do justice to. */
  readonly kept: Unmapped[];
  /** Why it was not read, where it passed a limit. */
  readonly excess?: string;
}

function read(body: Body, side: 'request' | 'response', limit: number): Read {
  const path = `/${side}`;
  const { size, encoding = null } = body;
  const tooLarge = (sha256: string): Read => ({
    text: '',
    kept: [{ path, value: { encoding, size, sha256 } }],
    excess: 'A body was too large to read, so only its size and hash are kept.',
  });
  if (!('bytes' in body)) return tooLarge(body.sha256);
  const plain = inflate(body.bytes, body.encoding, limit);
  const hashed = () => tooLarge(createHash('sha256').update(body.bytes).digest('hex'));
  if (plain === 'too-large') return hashed();

  // What cannot be inflated may be plain text under a wrong label.
  const bytes = plain === 'undecodable' ? body.bytes : plain;
  const text = new TextDecoder().decode(bytes);
  if (hasTooManyValues(bytes, MAX_VALUES[side], { lines: true }) || isTooLong(bytes, text)) {
    // Unread, a reply is a token at a time, and the screen would miss a secret that spans several.
    if (side === 'response') return hashed();
    const excess = 'A body had too many messages or values to read, so it is kept as text.';
    return { text: '', kept: [{ path, value: text }], excess };
  }
  if (isUtf8(bytes)) return { text, kept: [] };
  // One character for each byte loses nothing, and unlike base64 it hides nothing from the screen.
  const latin1 = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('latin1');
  if (plain === 'undecodable') return { text: '', kept: [{ path, value: { encoding, latin1 } }] };
  return { text, kept: [{ path, value: { latin1 } }] };
}

/** Only a body of that many values is parsed to tell. */
function isTooLong(bytes: Uint8Array, text: string): boolean {
  const body = hasTooManyValues(bytes, MAX_CALL_PIECES) ? parseJson(text) : undefined;
  return isFields(body) && hasTooManyPieces(Object.values(body), MAX_CALL_PIECES);
}
