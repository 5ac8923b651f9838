import { unescape as percentDecode } from 'node:querystring';

export const LABELS_HEADER = 'onrecord-labels';

const MAX_LABELS = 32;
const MAX_VALUE_LENGTH = 1024;

export const LABELS_FORM =
  `Onrecord-Labels takes up to ${MAX_LABELS} pairs with different names, as in ` +
  `"user=ada, conversation=42". A value has 1 to ${MAX_VALUE_LENGTH} characters, ` +
  'with any comma or semicolon percent-encoded. No other Onrecord- header is known.';

/**
 * Reads a request's labels. Undefined if the header's name or any pair is malformed: a label that
 * was quietly dropped would leave a record that its owner could not find to withdraw.
 */
export function parseLabels(headers: NodeJS.Dict<string[]>): Record<string, string> | undefined {
  if (Object.keys(headers).some(isSlip)) return undefined;
  const lines = headers[LABELS_HEADER] ?? [];
  const labels = new Map<string, string>();
  for (const pair of lines.flatMap((line) => asText(line).split(','))) {
    if (pair.trim() === '') continue;
    const [, name, encoded = ''] = /^([\w.-]{1,64})\s*=([^;]*)$/.exec(pair.trim()) ?? [];
    const value = percentDecode(encoded.trim());
    if (name === undefined || labels.has(name)) return undefined;
    if (value === '' || value.length > MAX_VALUE_LENGTH) return undefined;
    labels.set(name, value);
  }
  return labels.size > MAX_LABELS ? undefined : Object.fromEntries(labels);
}

function isSlip(header: string): boolean {
  return /^(x-)?on-?record[-_]/.test(header) && header !== LABELS_HEADER;
}

/** Node reads a header as Latin-1, which is what `fetch` sends. Most other clients send UTF-8. */
function asText(line: string): string {
  const decoded = Buffer.from(line, 'latin1').toString();
  return decoded.includes('\ufffd') ? line : decoded;
}
