import type { ComponentChildren } from 'preact';
import type { Choice } from '../../src/contract/kinds/judgment.ts';
import type { Fork } from '../../src/contract/kinds/judgment-reading.ts';
import { counted } from '../ui/figures.ts';
import { Fold } from '../ui/fold.tsx';
import { MessageView } from '../ui/message/message.tsx';
import { Prose } from '../ui/text/prose.tsx';
import './judge.css';

const SIDES = ['first', 'second'] as const;
/** Those before are folded away. */
const LAST_MESSAGES = 3;

interface Props {
  readonly fork: Fork;
  readonly choice?: Choice | undefined;
  /** What to say of a response beside its heading, once its model need no longer be hidden. */
  readonly about?: ((side: number) => ComponentChildren) | undefined;
}

/** A situation, and its two responses side by side. */
export function ForkView({ fork: { topic, situation, responses }, choice, about }: Props) {
  const earlier = situation.slice(0, -LAST_MESSAGES);
  const messages = (some: Fork['situation']) =>
    some.map((message) => <MessageView key={message.index} message={message} />);
  return (
    <>
      <section class="measure judge-situation">
        <h2>The situation</h2>
        {topic !== null && (
          <>
            <p class="quiet">Open a debate, arguing for this motion:</p>
            <Prose text={topic} as="plain" />
          </>
        )}
        {earlier.length > 0 && (
          <Fold summary={counted(earlier.length, 'earlier message')}>
            {() => messages(earlier)}
          </Fold>
        )}
        {messages(situation.slice(-LAST_MESSAGES))}
      </section>
      <h2>The responses</h2>
      <div class="judge-responses">
        {responses.map((message, side) => (
          <div key={side} data-chosen={choice === SIDES[side]}>
            <MessageView message={message} who={`The ${SIDES[side]}`} about={about?.(side)} />
          </div>
        ))}
      </div>
    </>
  );
}
