// One turn, as `{role, content}` or as `{from, value}`. Data sets mix the two freely.
import type { Content, Message, Role } from '../../../contract/message.ts';
import { toolCall, toolResult } from '../../models/wire/content.ts';
import { Cursor } from '../../models/wire/cursor.ts';
import { chatMessage } from '../../models/wire/openai-chat.ts';
import { stringOf } from '../fields.ts';
import { Misshapen, refuseIfTooLong, unquoted } from '../mapping.ts';
import { outputAt } from '../parts.ts';

const ROLES: readonly (readonly [RegExp, Role])[] = [
  [/^(human|user)$/i, 'user'],
  [/^(gpt|assistant|model|bot|ai)$/i, 'assistant'],
  [/^system$/i, 'system'],
  [/^(observation|(tool|function)([_-](response|result))?)$/i, 'tool'],
];
const CALLER = /^(function|tool)[_-]calls?$/i;
const RIVALS = ['chosen', 'rejected', 'preferred_output', 'non_preferred_output'];
const NAMED_ASSISTANT = /gpt|bing|bard|claude|gemini|assistant/i;

export function turnsOf(list: Cursor): Message[] {
  refuseIfTooLong(list.value);
  return list.items().map((turn) => {
    const message = messageOf(turn);
    if (message === undefined) throw new Misshapen(`has a message with no role at ${turn.path}`);
    return message;
  });
}

/** The replies that preference data compares. The name of each one's field is its speaker. */
export function rivalsIn(conversation: Cursor): Message[] {
  return RIVALS.flatMap((speaker) => {
    const field = conversation.at(speaker);
    refuseIfTooLong(field.value);
    const replies = Array.isArray(field.value) ? field.items() : [field];
    return replies
      .flatMap((reply) => messageOf(reply) ?? [])
      .map((reply) => ({ ...reply, speaker: reply.speaker ?? speaker }));
  });
}

function messageOf(turn: Cursor): Message | undefined {
  const from = turn.at('from').text()?.trim();
  if (from !== undefined) {
    return spokenBy(from, turn.at(turn.at('value').value === undefined ? 'text' : 'value'));
  }
  // LLaMA-Factory keeps ShareGPT's words for a call and its result under OpenAI's keys too.
  const role = stringOf(turn.at('role').value) ?? '';
  if (role !== 'observation' && !CALLER.test(role)) return chatMessage(turn);
  turn.at('role').take();
  return spokenBy(role, turn.at('content'));
}

function spokenBy(from: string, value: Cursor): Message {
  if (CALLER.test(from)) return { role: 'assistant', content: callsAt(value) };
  const content = outputAt(value);
  const [, role] = ROLES.find(([spelling]) => spelling.test(from)) ?? [];
  if (role === 'tool') return { role, content: [toolResult({}, content)] };
  if (role !== undefined) return { role, content };
  return { role: NAMED_ASSISTANT.test(from) ? 'assistant' : 'user', speaker: from, content };
}

/** The JSON of one call or of several. Anything else stays the text that it is. */
function callsAt(value: Cursor): Content[] {
  const parsed = new Cursor(unquoted(value.value));
  const calls = (Array.isArray(parsed.value) ? parsed.items() : [parsed]).flatMap((call) =>
    toolCall(call.at('id'), call.at('name'), call.at('arguments')),
  );
  if (calls.length === 0) return outputAt(value);
  if (parsed.leftovers().length === 0) value.take();
  return calls;
}
