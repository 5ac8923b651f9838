import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import type { Content } from '../../../src/contract/message.ts';
import { isStandIn } from '../../../src/contract/withheld/stand-in.ts';
import { Fold } from '../fold.tsx';
import { drawMarkdown } from '../text/markdown.tsx';
import type { Mark } from '../text/marks.tsx';
import { Prose } from '../text/prose.tsx';
import { MediaView } from './media.tsx';

export type ToolCall = Extract<Content, { type: 'tool-call' }>;

interface Props {
  readonly isRaw: boolean;
  readonly marks?: readonly Mark[] | undefined;
  readonly resultOf?: ((call: ToolCall) => ComponentChildren) | undefined;
}

const PIECES_AT_ONCE = 100;

export function Contents({ contents, ...props }: Props & { contents: readonly Content[] }) {
  const [limit, setLimit] = useState(PIECES_AT_ONCE);
  return (
    <>
      {contents.slice(0, limit).map((content, i) => (
        <ContentView key={i} content={content} {...props} />
      ))}
      {contents.length > limit && (
        <button type="button" class="prose-more" onClick={() => setLimit(limit * 2)}>
          Show more ({contents.length - limit} pieces left)
        </button>
      )}
    </>
  );
}

function ContentView({ content, isRaw, marks, resultOf }: Props & { content: Content }) {
  if (isStandIn(content)) return <p class="message-withheld">Withheld by the publisher</p>;
  const as = isRaw ? 'code' : drawMarkdown;
  switch (content.type) {
    case 'text':
      return <Prose text={content.text} as={as} marks={marks} />;
    case 'reasoning':
      return (
        <div class="message-reasoning">
          <Fold summary="Reasoning" open>
            {() => <Prose text={content.text} as={as} />}
          </Fold>
        </div>
      );
    case 'media':
      return <MediaView media={content} />;
    case 'tool-call':
      return (
        <div class="message-tool">
          <p>
            Calls <code>{content.name}</code>
          </p>
          <Arguments text={content.arguments} isRaw={isRaw} />
          {resultOf?.(content)}
        </div>
      );
    case 'tool-result':
      return (
        <div class="message-result">
          <p class={content.isError ? 'message-error' : undefined}>
            {content.isError ? 'Error from' : 'Result of'}{' '}
            {content.name ? <code>{content.name}</code> : 'the call'}
          </p>
          <Contents contents={content.content} isRaw />
        </div>
      );
  }
}

/** Each argument under its name, so that a script reads as one and not as a line of escapes. */
function Arguments({ text, isRaw }: { text: string; isRaw: boolean }) {
  const named = isRaw ? undefined : namedArguments(text);
  if (named === undefined) return <Prose text={text} as="code" />;
  return (
    <dl class="message-arguments">
      {named.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>
            <Prose text={typeof value === 'string' ? value : JSON.stringify(value)} as="code" />
          </dd>
        </div>
      ))}
    </dl>
  );
}

const MAX_ARGUMENTS = 30;

/** Undefined where parsing would lose something, such as a repeated name or a long number. */
function namedArguments(text: string): [string, unknown][] | undefined {
  try {
    const value: unknown = JSON.parse(text);
    if (typeof value !== 'object' || value === null || Array.isArray(value)) return undefined;
    const named = Object.entries(value);
    const bare = (json: string) => json.replace(/\s/g, '');
    const isFaithful = bare(JSON.stringify(value)) === bare(text);
    return isFaithful && named.length > 0 && named.length <= MAX_ARGUMENTS ? named : undefined;
  } catch {
    return undefined;
  }
}
