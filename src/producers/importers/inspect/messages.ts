import type { Content, Message } from '../../../contract/message.ts';
import { mediaFromUrl, partsAt, textAt, toolCall, toolResult } from '../../models/wire/content.ts';
import type { Cursor } from '../../models/wire/cursor.ts';
import { speakerOf } from '../../models/wire/openai-chat.ts';
import { formatLooseJson } from '../input/loose-json.ts';

const MEDIA_TYPES = new Map<unknown, string>([
  ['wav', 'audio/wav'],
  ['mp3', 'audio/mpeg'],
  ['mp4', 'video/mp4'],
  ['mpeg', 'video/mpeg'],
  ['mov', 'video/quicktime'],
]);

/** Inspect's `ChatMessage`. A role that Inspect lacks is read as it is in a chat file. */
export function messageAt(message: Cursor): Message[] {
  const said = message.at('role').text();
  if (said === undefined) return [];
  const speaker = speakerOf(said);
  if (speaker.role === 'tool') return [{ ...speaker, content: [resultAt(message)] }];

  // Before reasoning became a kind of content, it was a field of the message.
  const reasoning = textAt(message.at('reasoning'), 'reasoning');
  const calls = message.at('tool_calls').items().flatMap(callAt);
  const parts = partsAt(message.at('content'), partAt);
  return [{ ...speaker, content: [...reasoning, ...parts, ...calls] }];
}

function callAt(call: Cursor): Content[] {
  const name = call.at('function').text();
  if (name === undefined) return [];
  call.at('type').is('function');
  const input = call.at('arguments').text() ?? formatLooseJson(call.at('arguments').take() ?? {});
  return [{ type: 'tool-call', id: call.at('id').text() ?? null, name, arguments: input }];
}

/** A tool that failed has no content as a rule, and the model was shown the error. */
function resultAt(message: Cursor): Content {
  const content = partsAt(message.at('content'), partAt);
  const errors = [...textAt(message.at('error', 'message')), ...textAt(message.at('tool_error'))];
  const failed = errors.length > 0 || Boolean(message.at('error').value);
  const called = { id: message.at('tool_call_id').text(), name: message.at('function').text() };
  return toolResult(called, [...content, ...errors], failed);
}

function partAt(part: Cursor): Content[] {
  const type = part.at('type');
  if (type.is('text')) return textAt(part.at('text'));
  // Redacted reasoning is ciphertext, and its summary is all that can be read.
  if (type.is('reasoning')) {
    const isReadable = !part.at('redacted').value && part.at('reasoning').value;
    return textAt(part.at(isReadable ? 'reasoning' : 'summary'), 'reasoning');
  }
  if (type.is('tool_use')) return serverToolAt(part);
  if (!type.is('image', 'audio', 'video', 'document')) return [];
  const mediaType = part.at('mime_type').text() || MEDIA_TYPES.get(part.at('format').value);
  return mediaFromUrl(part.at(String(type.value)).text(), mediaType);
}

/** A tool that the provider ran, such as a web search: the call and its result in one. */
function serverToolAt(part: Cursor): Content[] {
  const errors = textAt(part.at('error'));
  const called = { id: part.at('id').text(), name: part.at('name').text() };
  return [
    ...toolCall(part.at('id'), part.at('name'), part.at('arguments')),
    toolResult(called, [...textAt(part.at('result')), ...errors], errors.length > 0),
  ];
}
