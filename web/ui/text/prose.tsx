import { useMemo, useState } from 'preact/hooks';
import { whole } from '../figures.ts';
import type { drawMarkdown } from './markdown.tsx';
import { type Mark, marked } from './marks.tsx';
import './prose.css';

/** A longer text opens in steps, since a browser stalls on laying out megabytes at once. */
const FIRST_CHARACTERS = 12_000;
const GROWTH = 4;
const NO_MARKS: readonly Mark[] = [];

interface Props {
  readonly text: string;
  /**
   * `plain` keeps the serif, and `code` shows every character as it is. Markdown's parser is handed
   * in, so that a page with none does not fetch it.
   */
  readonly as: 'plain' | 'code' | typeof drawMarkdown;
  readonly marks?: readonly Mark[] | undefined;
}

/** Anyone's text. It never runs and loads nothing. */
export function Prose({ text, as, marks = NO_MARKS }: Props) {
  const [limit, setLimit] = useState(FIRST_CHARACTERS);
  const shown = text.slice(0, limit);
  const drawn = useMemo(
    () => (typeof as === 'function' ? as(shown, marks) : undefined),
    [shown, as, marks],
  );
  return (
    <>
      {drawn ? (
        <div class="evidence prose" dir="auto">
          {drawn}
        </div>
      ) : (
        <div class={as === 'code' ? 'prose-code' : 'evidence prose-plain'} dir="auto">
          {marked(shown, marks)}
        </div>
      )}
      {text.length > limit && (
        <button type="button" class="prose-more" onClick={() => setLimit(limit * GROWTH)}>
          Show more ({whole(text.length - limit)} characters left)
        </button>
      )}
    </>
  );
}
