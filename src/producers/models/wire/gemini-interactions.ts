import { isFields } from '../../../contract/json.ts';
import type { Content, Message } from '../../../contract/message.ts';
import {
  jsonText,
  mediaFromData,
  mediaFromUrl,
  partsAt,
  textAt,
  tool,
  toolCall,
  toolResult,
} from './content.ts';
import type { Cursor } from './cursor.ts';
import { finishReader, type WireFormat } from './format.ts';
import { assembleInteraction } from './gemini-interactions-stream.ts';
import { geminiUsage } from './usage.ts';

const finish = finishReader({
  completed: 'stop',
  requires_action: 'tool-calls',
  incomplete: 'length',
});

const UNFINISHED: readonly unknown[] = ['queued', 'in_progress'];

/** Gemini's Interactions, where a conversation is a list of steps. */
export const geminiInteractions: WireFormat = {
  name: 'gemini-interactions',
  provider: 'google',
  path: /\/interactions\/?$/,
  request(body) {
    const input = body.at('input');
    const steps = isFields(input.value) ? [input] : input.items();
    return {
      messages: joined([
        { role: 'system', content: textAt(body.at('system_instruction')) },
        { role: 'user', content: textAt(input) },
        ...steps.map((step) => readStep(step, 'user')),
      ]),
      tools: body
        .at('tools')
        .items()
        .flatMap((item) => tool(item, 'parameters')),
    };
  },
  reply(body) {
    const steps = body.at('steps').items();
    return {
      id: body.at('id').text(),
      model: body.at('model').text(),
      messages: joined(steps.map((step) => readStep(step, 'assistant'))),
      finishReason: UNFINISHED.includes(body.at('status').value) ? null : finish(body.at('status')),
      usage: usageOf(body.at('usage')),
    };
  },
  assemble: assembleInteraction,
};

/** A turn's thoughts, words and calls are steps of their own, and become one message. */
function joined(steps: readonly Message[]): Message[] {
  const messages: Message[] = [];
  for (const step of steps.filter(({ content }) => content.length > 0)) {
    const last = messages.at(-1);
    if (last?.role !== step.role) messages.push(step);
    else for (const part of step.content) last.content.push(part);
  }
  return messages;
}

/** In place of a step there may be a bare part, which `speaker` then said. */
function readStep(step: Cursor, speaker: Message['role']): Message {
  const type = step.at('type');
  const parts = (field: string) => partsAt(step.at(field), readPart);
  if (type.is('user_input')) return { role: 'user', content: parts('content') };
  if (type.is('model_output')) return { role: 'assistant', content: parts('content') };
  if (type.is('thought')) return { role: 'assistant', content: parts('summary').map(asReasoning) };
  if (type.is('function_result'))
    return { role: 'tool', content: [resultOf(step, parts('result'))] };

  // The provider runs its own tools, in the middle of its turn. Their steps' types are their names.
  const name = typeof type.value === 'string' ? type.value : '';
  if (name.endsWith('_result')) return { role: 'assistant', content: [resultOf(step, [])] };
  if (!name.endsWith('_call')) return { role: speaker, content: readPart(step) };
  type.is('function_call');
  const called = step.at('name').value ? step.at('name') : type;
  return { role: 'assistant', content: toolCall(step.at('id'), called, step.at('arguments')) };
}

function readPart(part: Cursor): Content[] {
  if (part.at('type').is('text')) return textAt(part.at('text'));
  const [data, uri] = [part.at('data').text(), part.at('uri').text()];
  if (data === undefined && uri === undefined) return [];
  part.at('type').is('image', 'audio', 'video', 'document');
  const mediaType = part.at('mime_type').text();
  return [...mediaFromData(data, mediaType), ...mediaFromUrl(uri, mediaType)];
}

function asReasoning(part: Content): Content {
  return part.type === 'text' ? { type: 'reasoning', text: part.text } : part;
}

/** A result that is not made of parts is kept as JSON. */
function resultOf(step: Cursor, parts: readonly Content[]): Content {
  const of = { id: step.at('call_id').text(), name: step.at('name').text() };
  const content: readonly Content[] =
    parts.length > 0 ? parts : [{ type: 'text', text: jsonText(step.at('result')) }];
  return toolResult(of, content, step.at('is_error').is(true));
}

/** The counts of `generateContent`, under other names. */
function usageOf(usage: Cursor) {
  return geminiUsage({
    promptTokenCount: usage.at('total_input_tokens').value,
    toolUsePromptTokenCount: usage.at('total_tool_use_tokens').value,
    cachedContentTokenCount: usage.at('total_cached_tokens').value,
    candidatesTokenCount: usage.at('total_output_tokens').value,
    thoughtsTokenCount: usage.at('total_thought_tokens').value,
    totalTokenCount: usage.at('total_tokens').value,
  });
}
