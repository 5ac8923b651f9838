import type { Content, Message } from '../../contract/message.ts';
import { jsonText, textAt } from '../models/wire/content.ts';
import { Cursor } from '../models/wire/cursor.ts';
import { chatMessages } from '../models/wire/openai-chat.ts';
import { refuseIfTooLong, unquoted } from './mapping.ts';

/** What a tool or a model gave, which may be any JSON. */
export function outputAt(output: Cursor): Content[] {
  const text = jsonText(output);
  return text === '' ? [] : [{ type: 'text', text }];
}

/**
 * A prompt is one user's message, unless it spells OpenAI-style messages in JSON. Such a text is
 * taken only if the messages hold all of it.
 */
export function promptAt(prompt: Cursor): Message[] {
  const list = new Cursor(unquoted(prompt.value));
  refuseIfTooLong(list.value);
  const messages = chatMessages(list);
  if (messages.length > 0 && messages.length === list.items().length) {
    if (list.leftovers().length === 0) prompt.take();
    return messages;
  }
  return typeof prompt.value === 'string' ? [{ role: 'user', content: textAt(prompt) }] : [];
}
