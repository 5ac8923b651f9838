import { randomUUID } from 'node:crypto';
import { StringDecoder } from 'node:string_decoder';
import { createParser } from 'eventsource-parser';
import { parseJson } from '../../../platform/parse-json.ts';
import { dig, digText } from '../dig.ts';
import { listOf } from '../wire/fold.ts';
import { CHAT_FINISHES } from '../wire/openai-chat.ts';
import { assembleChat } from '../wire/openai-chat-stream.ts';
import type { Part } from './dialect.ts';

type ToolCall = Extract<Part, { type: 'tool-call' }>;

const FINISHES = new Map(Object.entries(CHAT_FINISHES));

/** Reads a stream of Chat Completions. Tool calls come last, since only then are they whole. */
export async function* chatPartsOf(body: AsyncIterable<Buffer>): AsyncGenerator<Part> {
  const decoder = new StringDecoder();
  const arrived: string[] = [];
  const parser = createParser({ onEvent: ({ data }) => arrived.push(data) });
  const withCalls: unknown[] = [];
  let reason = '';
  let isRefusal = false;

  for await (const chunk of body) {
    parser.feed(decoder.write(chunk));
    for (const data of arrived.splice(0)) {
      if (data === '[DONE]' || data === '') continue;
      const event = parseJson(data);
      if (typeof event !== 'object' || event === null) return yield { type: 'unreadable' };
      yield { type: 'raw', rawValue: event };
      const choice = dig(event, 'choices', 0);
      const delta = dig(choice, 'delta');
      for (const part of spokenIn(delta)) yield part;
      if (dig(delta, 'tool_calls', 0) !== undefined) withCalls.push(event);
      reason = digText(choice, 'finish_reason') ?? reason;
      isRefusal ||= digText(delta, 'refusal') !== undefined;
    }
  }
  if (withCalls.length > 0) yield* callsIn(withCalls);
  const unified = isRefusal && reason === 'stop' ? 'content-filter' : FINISHES.get(reason);
  yield { type: 'finish', finishReason: { unified: unified ?? 'other' } };
}

function spokenIn(delta: unknown): Part[] {
  const parts: Part[] = [];
  const add = (type: 'text-delta' | 'reasoning-delta', text: string | undefined) => {
    if (text !== undefined) parts.push({ type, id: '', delta: text });
  };
  add('reasoning-delta', digText(delta, 'reasoning_content') ?? digText(delta, 'reasoning'));
  add('text-delta', digText(delta, 'content'));
  // Mistral's reasoning models send a list of blocks in place of text.
  for (const block of listOf(dig(delta, 'content'))) {
    for (const thought of listOf(dig(block, 'thinking'))) {
      add('reasoning-delta', digText(thought, 'text'));
    }
    add('text-delta', digText(block, 'text'));
  }
  add('text-delta', digText(delta, 'refusal'));
  return parts;
}

function callsIn(events: readonly unknown[]): ToolCall[] {
  const calls = dig(assembleChat(events).reply, 'choices', 0, 'message', 'tool_calls');
  return listOf(calls).map((call) => {
    const input = dig(call, 'function', 'arguments') ?? '';
    const signature = digText(call, 'extra_content', 'google', 'thought_signature');
    return {
      type: 'tool-call',
      toolCallId: digText(call, 'id') ?? randomUUID(),
      toolName: digText(call, 'function', 'name') ?? '',
      input: typeof input === 'string' ? input : JSON.stringify(input),
      ...(signature && { providerMetadata: { google: { thought_signature: signature } } }),
    };
  });
}
