import { messageOf } from '../../../contract/error.ts';
import { parseJson } from '../../../platform/parse-json.ts';
import { dig, digText } from '../dig.ts';
import type { Request } from '../model.ts';
import { earlyEndFault, eventFault, type Fault, fault } from '../wire/fault.ts';
import type { Dialect, Part } from './dialect.ts';
import { Draft } from './draft.ts';
import type { Exchange } from './exchange.ts';
import { toSdkCall } from './prompt.ts';
import { SignedTurn } from './signed-turn.ts';

/** Several times the longest reply that any model gives. */
const MAX_REPLY_CHARACTERS = 4 * 1024 * 1024;

const TOO_LONG: Fault = {
  ...fault('server-error', `The reply ran past ${MAX_REPLY_CHARACTERS} characters.`),
  retry: 'never',
};

/** To read on past such an event could leave a hole in the text. */
const UNREADABLE = fault('server-error', 'The stream held an event that cannot be read.');

export interface Received {
  readonly draft: Draft;
  /** Undefined when the draft is a whole reply. */
  readonly fault: Fault | undefined;
}

/** Sends a request once, and reads the stream to its end or to the first fault. */
export async function receive(
  dialect: Dialect,
  request: Request,
  exchange: Exchange,
): Promise<Received> {
  const draft = new Draft(dialect);
  const turn = request.tools && new SignedTurn();
  for await (const part of partsOf(dialect, request, exchange)) {
    const cause = faultIn(part, draft, exchange);
    if (cause) exchange.fail(cause);
    if (exchange.fault && exchange.fault.code !== 'timeout') break;
    draft.add(part);
    turn?.add(part);
    if (part.type === 'text-delta' && part.delta !== '') request.onText?.(part.delta);
    if (draft.size > MAX_REPLY_CHARACTERS) exchange.fail(TOO_LONG);
  }
  turn?.keepFor(draft.content);
  // A server that falls silent after its last event has still given a whole reply.
  if (draft.isWhole && exchange.fault?.code === 'timeout') return { draft, fault: undefined };
  if (!draft.isWhole) exchange.fail(earlyEndFault(exchange.tail));
  return { draft, fault: exchange.fault };
}

/** What the dialect throws becomes the exchange's fault. What the caller's `onText` throws does not. */
async function* partsOf(
  dialect: Dialect,
  request: Request,
  exchange: Exchange,
): AsyncGenerator<Part> {
  try {
    yield* dialect.stream(toSdkCall(request), exchange);
  } catch (error) {
    exchange.fail(thrownFault(error, exchange));
  }
}

function faultIn(part: Part, draft: Draft, exchange: Exchange): Fault | undefined {
  if (part.type === 'raw') return eventFault(part.rawValue);
  if (part.type === 'unreadable') return UNREADABLE;
  if (part.type !== 'error') return undefined;
  if (/JSONParse|TypeValidation/.test(digText(part.error, 'name') ?? '')) return UNREADABLE;
  return draft.isWhole
    ? fault('server-error', messageOf(part.error))
    : earlyEndFault(exchange.tail);
}

function thrownFault(error: unknown, exchange: Exchange): Fault {
  if (!exchange.mayHaveRun) return fault('bad-request', messageOf(error));
  // The SDK throws an error event that opens a stream, with the event or its error as the body.
  const body = parseJson(digText(error, 'responseBody') ?? '');
  const event = dig(body, 'message') === undefined ? body : { error: body };
  return eventFault(event) ?? earlyEndFault(exchange.tail);
}
