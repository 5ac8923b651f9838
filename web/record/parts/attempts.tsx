import type { Attempt } from '../../../src/contract/attempt.ts';
import { FINISHES } from '../../../src/contract/endings.ts';
import { drawMarkdown } from '../../ui/text/markdown.tsx';
import { Prose } from '../../ui/text/prose.tsx';
import { durationOf, momentOf, tokensOf } from './facts.tsx';
import { Paged } from './paged.tsx';

export function Attempts({ attempts }: { attempts: readonly Attempt[] }) {
  return (
    <Paged items={attempts} noun="attempt">
      {(page, first) => page.map((one, i) => <AttemptView attempt={one} number={first + i + 1} />)}
    </Paged>
  );
}

function AttemptView({ attempt, number }: { attempt: Attempt; number: number }) {
  const { startedAt, endedAt, failure, servedModel, usage } = attempt;
  const facts = [
    momentOf(startedAt),
    durationOf(startedAt, endedAt),
    usage && `tokens: ${tokensOf(usage)}`,
    servedModel && `answered as ${servedModel.slice(0, 200)}`,
  ];
  return (
    <div>
      <p class="small">
        <b class={failure ? 'record-bad' : undefined}>
          Attempt {number}
          {failure && ` failed: ${failure.code} ${failure.status ?? ''}`}
        </b>{' '}
        <span class="quiet">{facts.filter(Boolean).join(' · ')}</span>
      </p>
      {failure && <Prose text={failure.message} as="code" />}
      {failure?.partialText && (
        <>
          <p class="small quiet">What had arrived by then</p>
          <Prose text={failure.partialText} as={drawMarkdown} />
        </>
      )}
    </div>
  );
}

/** Undefined for a reply that ended as it should. */
export function unusualEnd(reason: string | null | undefined): string | undefined {
  if (!reason || reason === 'stop' || reason === 'tool-calls') return undefined;
  return Object.hasOwn(FINISHES, reason) ? FINISHES[reason] : `It ended by ${reason}.`;
}
