import { markOf, type ScoreReply } from './mark.ts';
import { lastMatch, SPACE, strip } from './text.ts';

/** Emphasis, brackets and LaTeX, which models put around a letter. */
const DECORATION = /\\(?:boxed|textbf|text)|[*_`$\\([{"']/g;

/** What follows must show that it is no word, as in "A cat", and not one of several letters. */
const ENDING = String.raw`[)\]}:!]|\.(?![A-Z])|[ \t]{0,8}(?:[\r\n]|$)| [-–—] |,? (?:because|since) `;
const LETTER = `([A-Z])(?=${ENDING})`;
const LABELLED = new RegExp(`(?<![A-Z])answer(?: is[: \r\n]| ?:)[ \t\r\n]{0,8}${LETTER}`, 'gi');
/** An opening `A:` may only stand for "Answer:". */
const LEADING = new RegExp(`^(?!A:)${LETTER}`, 'i');

/** A reply that lists the options has chosen none by beginning with the first. */
const ANOTHER_OPTION = /\n[A-Z][).]| [A-Z]\)/;
/** What follows a letter that is one of several: a hedge, or the next line of a list. */
const ANOTHER_LETTER = /^(?:[)\]}](?:,|\/|,? or|,? and) ?[A-Z][)\]}]|[).][^\n]*\nB[).])/;

export const scoreChoice: ScoreReply = (reply, targets) =>
  markOf(chosenLetter(reply)?.toUpperCase(), (letter) => targets.includes(letter));

function chosenLetter(reply: string): string | undefined {
  const plain = strip(reply.replace(DECORATION, ''), SPACE);
  const labelled = lastMatch(plain, LABELLED);
  const match = labelled ?? (ANOTHER_OPTION.test(plain) ? null : LEADING.exec(plain));
  if (match === null) return undefined;
  return ANOTHER_LETTER.test(plain.slice(match.index + match[0].length)) ? undefined : match[1];
}
