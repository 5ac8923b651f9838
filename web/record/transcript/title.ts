import type { Transcript } from '../../../src/contract/kinds/transcript.ts';
import { textOf } from '../../../src/contract/message.ts';

const TITLE_LENGTH = 90;

/** How it opens, since a transcript has no name. */
export function titleOf({ body }: { body: Transcript }): string {
  const asked = body.messages.find(({ role }) => role === 'user');
  const words = (asked ? textOf(asked) : '').slice(0, 1000).trim().replace(/\s+/g, ' ');
  if (words.length <= TITLE_LENGTH) return words || 'A transcript';
  return `${words.slice(0, TITLE_LENGTH).replace(/ \S*$/, '')}…`;
}
