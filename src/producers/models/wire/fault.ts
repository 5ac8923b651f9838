import type { FailureCode } from '../../../contract/attempt.ts';
import { messageOf } from '../../../contract/error.ts';
import { ProxyError } from '../../../platform/egress/tunnel.ts';
import { parseJson } from '../../../platform/parse-json.ts';
import { dig, digText } from '../dig.ts';
import { type Fields, headerWait, retryInfoWait } from './asked-wait.ts';
import { classify, impliedStatus, refusesEveryCall } from './classify.ts';

/** Why an attempt failed. Its message can still hold credentials. */
export interface Fault {
  readonly code: FailureCode;
  readonly status: number | null;
  readonly message: string;
  /** `briefly` is for a server that is not there, which a long wait seldom mends. */
  readonly retry: 'patiently' | 'briefly' | 'never';
  /** The wait that the provider asked for. */
  readonly retryAfterMs?: number | undefined;
  /** The model's name or a setting was refused, so no other prompt would fare better. */
  readonly isOfEveryCall?: boolean;
}

export const PASSING: readonly FailureCode[] = [
  'rate-limited',
  'server-error',
  'network',
  'stream-dropped',
  'timeout',
];

export function fault(code: FailureCode, message: string, status: number | null = null): Fault {
  return { code, status, message, retry: PASSING.includes(code) ? 'patiently' : 'never' };
}

export const CANCELLED = fault('cancelled', 'The call was cancelled.');

export const DROPPED = fault('stream-dropped', 'The stream ended before the reply was complete.');
const MAX_TAIL_LENGTH = 64 * 1024;

/** In place of the web page with which a gateway says so. */
const TOO_LARGE = 'The request is larger than the server takes.';

const PROXY_WANTS_PASSWORD: Fault = {
  ...fault('network', 'The proxy in HTTP_PROXY wants a valid user:password@ in its address.', 407),
  retry: 'never',
};

/** A reply whose status is not 2xx. */
export function statusFault(status: number, text: string): Fault {
  const error = errorIn(parseJson(text));
  const page = status === 413 ? TOO_LARGE : text.trim();
  const message = wordsOf(error) ?? (page || `The server answered ${status}.`);
  return { ...errorFault(status, error, message), status };
}

function errorFault(status: number, error: unknown, message: string): Fault {
  const code = classify(status, error, message);
  return {
    ...fault(code, message),
    retryAfterMs: retryInfoWait(error),
    isOfEveryCall: code === 'bad-request' && refusesEveryCall(status, error, message),
  };
}

/** The same, with what its headers say of trying again. */
export function refusalFault(
  response: { status: number; headers: Fields },
  text: string,
  now: Date,
): Fault {
  if (response.status === 407) return PROXY_WANTS_PASSWORD;
  const found = statusFault(response.status, text);
  return {
    ...found,
    retry: advisedRetry(response.headers, found),
    retryAfterMs: headerWait(response.headers, now) ?? found.retryAfterMs,
  };
}

/** OpenAI and Anthropic can overrule what a status implies. No wait mends a key or a quota. */
function advisedRetry(headers: Fields, found: Fault): Fault['retry'] {
  const advice = headers['x-should-retry'];
  if (advice === 'false') return 'never';
  return advice === 'true' && found.code === 'bad-request' ? 'patiently' : found.retry;
}

/** An error that came as an event, after a status of 200. Undefined for any other event. */
export function eventFault(event: unknown): Fault | undefined {
  const error =
    dig(event, 'error') ??
    dig(event, 'response', 'error') ??
    (dig(event, 'type') === 'error' ? event : undefined) ??
    failureOf(dig(event, 'interaction') ?? event);
  if (!error) return abandonment(event);
  const message = wordsOf(error) ?? 'The server reported an error in the stream.';
  return errorFault(impliedStatus(error), error, message);
}

/** Gemini's Interactions tell of a failure by a status, with or without a list of errors. */
function failureOf(interaction: unknown): unknown {
  if (dig(interaction, 'status') !== 'failed') return undefined;
  return dig(interaction, 'errors', 0) ?? 'The server reported that the reply failed.';
}

/** How vLLM, OpenRouter and DeepSeek end a reply that the server gave up on, and not the model. */
const ABANDONED = ['abort', 'aborted', 'error', 'insufficient_system_resource'];

function abandonment(event: unknown): Fault | undefined {
  const reason = digText(event, 'choices', 0, 'finish_reason') ?? '';
  if (!ABANDONED.includes(reason)) return undefined;
  return fault('server-error', `The server gave up on the reply (${reason}).`);
}

/**
 * Why a stream lacks its last event. A reader of events passes over an error that is not framed as
 * one: Gemini writes bare JSON, and llama.cpp until September 2025 a field named `error`.
 */
export function earlyEndFault(stream: string): Fault {
  const lastBlocks = stream
    .slice(-MAX_TAIL_LENGTH)
    .trimEnd()
    .split(/\r?\n\r?\n/)
    .slice(-2);
  const errors = lastBlocks.map((block) =>
    block.startsWith('error:')
      ? { error: parseJson(block.slice('error:'.length)) }
      : parseJson(block),
  );
  return errors.map(eventFault).find(Boolean) ?? DROPPED;
}

const UNREACHABLE = /REFUSED|NOTFOUND|EAI_AGAIN|UNREACH|CONNECT_TIMEOUT|CERT|SSL|TLS|SIGNATURE/;
const UNTRUSTED = /SELF_SIGNED|UNABLE_TO_(?:GET_ISSUER|VERIFY_LEAF)/;

/** A request that got no reply. Node's own message is left out, since it names the host. */
export function connectionFault(thrown: unknown, server: string): Fault {
  const cause = dig(thrown, 'cause') ?? thrown;
  const reason = digText(cause, 'code') ?? messageOf(cause);
  const hint = UNTRUSTED.test(reason) ? ' NODE_EXTRA_CA_CERTS can name an issuer to trust.' : '';
  return {
    ...fault('network', `The connection to ${server} failed (${reason}).${hint}`),
    retry: cause instanceof ProxyError || UNREACHABLE.test(reason) ? 'briefly' : 'patiently',
  };
}

/** Gemini sometimes wraps its error in a list, and older vLLM does not wrap it at all. */
function errorIn(body: unknown): unknown {
  return dig(body, 'error') ?? dig(body, 0, 'error') ?? body;
}

function wordsOf(error: unknown): string | undefined {
  const words = digText(error) ?? digText(error, 'message') ?? digText(error, 'detail');
  // OpenRouter's message is a stock phrase. The cause is in what its upstream said.
  const upstream = digText(error, 'metadata', 'raw');
  return words && upstream ? `${words}: ${upstream}` : words;
}
