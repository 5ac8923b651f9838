import { isDeepStrictEqual } from 'node:util';
import { isFields } from '../../../contract/json.ts';
import type { Unmapped } from '../../../contract/kinds/transcript.ts';
import { parseJson } from '../../../platform/parse-json.ts';
import type { Capture } from '../../recorder/capture.ts';
import { Cursor } from './cursor.ts';
import { eventsIn } from './events.ts';
import { earlyEndFault, eventFault, type Fault, statusFault } from './fault.ts';
import type { Assembly, WireFormat } from './format.ts';
import type { Route } from './formats.ts';

/** One request and what came back, as text. */
export interface WireCall {
  readonly request: string;
  /** Null where no reply began. */
  readonly status: number | null;
  readonly reply: string;
  /** Set where a connection ended early. It is no error if the provider had said all. */
  readonly cut?: Pick<Fault, 'code' | 'message'> | undefined;
}

/** Of an error page. The whole of it is kept as unmapped. */
const MAX_MESSAGE_LENGTH = 100_000;

/** Never throws. What cannot be mapped is kept under `/request`, `/response` or `/events`. */
export function captureCall(route: Route, call: WireCall): Capture {
  try {
    return mapCall(route, call);
  } catch (error) {
    // JSON can be parsed to a greater depth than it can be walked.
    if (!(error instanceof RangeError)) throw error;
    return {
      source: { format: route.format.name },
      messages: [],
      error: { code: 'unreadable', status: call.status, message: 'It is nested too deeply.' },
      unmapped: [
        { path: '/request', value: call.request },
        { path: '/response', value: call.reply },
      ],
    };
  }
}

function mapCall({ format, model: inPath }: Route, call: WireCall): Capture {
  const request = new Cursor(objectOrText(call.request), '/request');
  const asked = format.request(request);
  const settings = { ...(inPath === undefined ? {} : { model: inPath }), ...request.takeRest() };

  const { reply: body, ended, strays, failure } = readReply(format, call);
  const response = new Cursor(body, '/response');
  const answer = format.reply(response);
  takeEchoes(response, request);

  const name = answer.model || settings.model;
  // Until a stream ends, its count of the output is only a count so far.
  const usage = ended ? answer.usage : { ...answer.usage, output: null, reasoning: null };
  return {
    source: { format: format.name, ...(answer.id ? { ids: { response: answer.id } } : {}) },
    model: typeof name === 'string' && name !== '' ? { provider: format.provider, name } : null,
    messages: [...asked.messages, ...answer.messages],
    finishReason: answer.finishReason,
    error: failure ? { code: failure.code, status: call.status, message: failure.message } : null,
    usage,
    ...(asked.tools.length > 0 ? { tools: asked.tools } : {}),
    settings,
    unmapped: [...request.leftovers(), ...response.leftovers(), ...straysOf(strays)],
  };
}

interface Reading extends Assembly {
  readonly failure: { readonly code: string; readonly message: string } | undefined;
}

function readReply(format: WireFormat, { status, reply: text, cut }: WireCall): Reading {
  const events = eventsIn(text);
  const refusal = status !== null && status >= 300 ? describeRefusal(status, text) : undefined;
  if (events !== undefined && refusal === undefined) {
    const assembly = format.assemble(events);
    const reported = events.map(eventFault).find(Boolean);
    const unended = assembly.ended ? undefined : (cut ?? earlyEndFault(text));
    return { ...assembly, failure: reported ?? unended };
  }
  const reply = objectOrText(text);
  const ended = isFields(reply);
  const unreadable = { code: 'unreadable', message: 'The reply is not a JSON object or a stream.' };
  const failure = refusal ?? (ended ? eventFault(reply) : (cut ?? unreadable));
  return { reply, ended, strays: [], failure };
}

function describeRefusal(status: number, text: string): Reading['failure'] {
  if (status < 400) return { code: 'redirected', message: `The server answered ${status}.` };
  const { code, message } = statusFault(status, text);
  // Not shortened, since a cut could fall inside a credential and hide it from the screen.
  const fits = message.length <= MAX_MESSAGE_LENGTH;
  return { code, message: fits ? message : `The server answered ${status}.` };
}

function objectOrText(text: string): unknown {
  const value = parseJson(text);
  return isFields(value) ? value : text || undefined;
}

/** A reply of the Responses API repeats the request's instructions, tools and settings. */
function takeEchoes(response: Cursor, request: Cursor): void {
  for (const [name, value] of Object.entries(isFields(response.value) ? response.value : {})) {
    if (isDeepStrictEqual(value, request.at(name).value)) response.at(name).take();
  }
}

function straysOf(strays: readonly unknown[]): Unmapped[] {
  return strays.length > 0 ? [{ path: '/events', value: strays }] : [];
}
