import type { Tool } from '../../../contract/kinds/transcript.ts';
import type { Message } from '../../../contract/message.ts';
import type { Usage } from '../../../contract/usage.ts';
import type { Cursor } from './cursor.ts';

export type FinishReason = 'stop' | 'length' | 'content-filter' | 'tool-calls' | 'other';

interface WireRequest {
  readonly messages: Message[];
  readonly tools: Tool[];
}

export interface WireReply {
  readonly id: string | undefined;
  /** The model that the provider says has answered. */
  readonly model: string | undefined;
  readonly messages: Message[];
  readonly finishReason: FinishReason | null;
  readonly usage: Usage;
}

/** A stream's events, folded into the reply that the same call would have given unstreamed. */
export interface Assembly {
  readonly reply: unknown;
  /** Whether the provider said that the stream was over. */
  readonly ended: boolean;
  /** The events that had no place in the reply. */
  readonly strays: unknown[];
}

/** One provider's API. No function of it throws, whatever JSON it is given. */
export interface WireFormat {
  readonly name: string;
  /** Whose API it is. Others serve it too. */
  readonly provider: string;
  /** The paths of its calls. A group named `model` gives the model, where the path holds it. */
  readonly path: RegExp;
  request(body: Cursor): WireRequest;
  reply(body: Cursor): WireReply;
  assemble(events: readonly unknown[]): Assembly;
}

/** Makes a reader of a provider's word for why a reply ended. One that it lacks is not taken. */
export function finishReader(
  words: Readonly<Record<string, FinishReason>>,
): (cursor: Cursor) => FinishReason | null {
  const known = new Map(Object.entries(words));
  return (cursor) => {
    if (typeof cursor.value !== 'string' || cursor.value === '') return null;
    const reason = known.get(cursor.value);
    if (reason !== undefined) cursor.take();
    return reason ?? 'other';
  };
}
