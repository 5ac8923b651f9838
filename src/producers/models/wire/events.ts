import { parseJson } from '../../../platform/parse-json.ts';

/**
 * The events of a streamed reply, or undefined where the text is no stream. The content decides,
 * since servers label streams loosely. What is not JSON, such as a torn last event, stays text.
 */
export function eventsIn(text: string): unknown[] | undefined {
  if (/^\s*(?:data|event|id|retry|):/.test(text)) return serverSentEvents(text);
  if (/^\s*\[/.test(text)) return arrayItems(text);
  return undefined;
}

/** HTML §9.2.6. An event's name is left out: every provider repeats it in the data. */
function serverSentEvents(text: string): unknown[] {
  const events: unknown[] = [];
  let data: string[] = [];
  const dispatch = () => {
    const joined = data.join('\n');
    if (joined !== '') events.push(parseJson(joined) ?? joined);
    data = [];
  };
  for (const line of text.split(/\r\n|\n|\r/)) {
    if (line === '') dispatch();
    else if (line.startsWith('data:')) data.push(line.slice(line[5] === ' ' ? 6 : 5));
    else if (!/^(?:event|id|retry|):/.test(line)) events.push(parseJson(line) ?? line);
  }
  dispatch();
  return events;
}

/** Without `alt=sse` Gemini streams one JSON array, whose end is missing if it was cut. */
function arrayItems(text: string): unknown[] {
  const whole = parseJson(text);
  if (Array.isArray(whole)) return whole;
  const end = endOfLastItem(text);
  const items = parseJson(`${text.slice(0, end)}]`);
  if (!Array.isArray(items)) return [text];
  const torn = text.slice(end).replace(/^[\s,]+/, '');
  return torn === '' ? items : [...items, torn];
}

function endOfLastItem(text: string): number {
  let end = text.indexOf('[') + 1;
  let depth = 0;
  let quoted = false;
  for (let i = end; i < text.length; i++) {
    const character = text[i];
    if (quoted && character === '\\') i++;
    else if (character === '"') quoted = !quoted;
    else if (!quoted && character === '{') depth++;
    else if (!quoted && character === '}' && --depth === 0) end = i + 1;
  }
  return end;
}
