import type { ComponentChildren, ComponentProps } from 'preact';
import type { Call, Debate } from '../../../src/contract/kinds/debate.ts';
import { messagesGiven, type Seat } from '../../../src/contract/kinds/debate-reading.ts';
import { counted } from '../../ui/figures.ts';
import { Fold } from '../../ui/fold.tsx';
import { MessageView } from '../../ui/message/message.tsx';
import { useAnchor, useTarget } from '../anchors.ts';
import { Attempts, unusualEnd } from '../parts/attempts.tsx';
import { modelOf } from '../parts/facts.tsx';
import { Messages } from '../parts/messages.tsx';
import { Paged } from '../parts/paged.tsx';

type Dress = Omit<ComponentProps<typeof MessageView>, 'message' | 'anchor'>;

/** A stored message of the debate, with the link to it. */
export function Said({ debate, place, ...dress }: { debate: Debate; place: number } & Dress) {
  const anchor = useAnchor();
  const message = debate.messages[place];
  if (message) return <MessageView message={message} anchor={anchor(place)} {...dress} />;
  return <p class="record-bad">The record names a message {place}, which it does not hold.</p>;
}

interface Props extends Dress {
  readonly debate: Debate;
  readonly seat: Seat;
  readonly call: Call;
}

/** A seat's reply or its failure, and on request what it was sent and each attempt. */
export function CallView({ debate, seat, call, who = seat, marks }: Props) {
  const { attempts, message } = call;
  const about = modelOf(debate.seats[seat]);
  const ending = unusualEnd(attempts.at(-1)?.finishReason);
  const saw = (
    <Fold summary="What this seat saw">
      {() => <Messages messages={messagesGiven(debate, seat, call.given)} />}
    </Fold>
  );
  if (message === null) {
    return (
      <article class="message">
        <header>
          <b class="message-who">{who}</b> <bdi class="message-about">{about}</bdi>
        </header>
        <p class="record-bad">The call failed, and nothing was said.</p>
        <Attempts attempts={attempts} />
        {saw}
      </article>
    );
  }
  return (
    <Said debate={debate} place={message} who={who} about={about} marks={marks}>
      {ending && <p class="small record-wary">{ending}</p>}
      <div class="record-folds">
        {saw}
        <Fold summary={counted(attempts.length, 'attempt')}>
          {() => <Attempts attempts={attempts} />}
        </Fold>
      </div>
    </Said>
  );
}

interface FoldProps {
  readonly summary: string;
  readonly places: readonly (number | null)[];
  readonly children: () => ComponentChildren;
}

/** Opens by itself for a link to one of the messages in it. */
export function FoldOf({ summary, places, children }: FoldProps) {
  const target = useTarget();
  const isWanted = target !== undefined && places.includes(target);
  return (
    <Fold key={isWanted} summary={summary} open={isWanted}>
      {children}
    </Fold>
  );
}

export function Unspoken({ debate, places }: { debate: Debate; places: readonly number[] }) {
  return (
    <div class="measure">
      <FoldOf summary={`Stored and not spoken: ${counted(places.length, 'text')}`} places={places}>
        {() => (
          <Paged items={places} noun="text">
            {(page) => page.map((place) => <Said key={place} debate={debate} place={place} />)}
          </Paged>
        )}
      </FoldOf>
    </div>
  );
}
