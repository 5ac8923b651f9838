import { figure } from '../../../src/assurance/wording.ts';
import type { Instrument } from '../../../src/contract/instrument.ts';
import { type Finding, findingKind } from '../../../src/contract/kinds/finding.ts';
import { counted } from '../../ui/figures.ts';
import { Fold } from '../../ui/fold.tsx';
import { drawMarkdown } from '../../ui/text/markdown.tsx';
import { Prose } from '../../ui/text/prose.tsx';
import type { KindView, ViewProps } from '../kind-view.ts';
import { Attempts } from '../parts/attempts.tsx';
import { Facts, modelOf, placeOf, RecordLink, spendingOf } from '../parts/facts.tsx';
import { Paged } from '../parts/paged.tsx';
import { PagedTable } from '../parts/paged-table.tsx';

export const findingView: KindView<Finding, Instrument> = {
  kind: findingKind,
  title: ({ body }) => body.question ?? `What the heuristics flagged in a ${body.source.type}`,
  View,
};

function View({ record: { body }, related }: ViewProps<Finding, Instrument>) {
  const { source, model, problem, coverage, answer, passages, reply, attempts } = body;
  return (
    <>
      <Facts
        of={{
          About: (
            <>
              The {source.type} <RecordLink related={related} id={source.id} />
            </>
          ),
          'Made by': modelOf(model) ?? 'the heuristics',
          Read: counted(coverage.read, 'character'),
          ...(model && spendingOf(body)),
          Plan: placeOf(body.planned, related),
        }}
      />
      <div class="measure">
        <p class="notice">
          <b>{body.labelledBy === 'model' ? 'Model-labelled.' : 'Rule-labelled.'}</b> No person made
          or checked this finding.{' '}
          {coverage.unread > 0 &&
            `Its source was too long: ${counted(coverage.unread, 'character')} went unread.`}
        </p>
        {problem && <p class="record-bad">It failed, and is unscored: {problem.detail}.</p>}
        {answer !== null && <h2>Answer: {answer}</h2>}
        {body.explanation && <Prose text={body.explanation} as={drawMarkdown} />}
        {!problem && <h2>{counted(passages.length, 'passage')}</h2>}
        <Paged items={passages} noun="passage">
          {(page) =>
            page.map(({ message, quote, rule, note }) => (
              <figure class="record-passage">
                <blockquote>
                  <Prose text={quote} as="plain" />
                </blockquote>
                <figcaption>
                  {rule && <span class="tag">{rule}</span>}{' '}
                  <RecordLink related={related} id={source.id} message={message}>
                    Message {message}
                  </RecordLink>
                  {note && <Prose text={note} as="plain" />}
                </figcaption>
              </figure>
            ))
          }
        </Paged>
        {body.scores.length > 0 && (
          <PagedTable
            rows={body.scores}
            noun="score"
            columns={[
              { name: 'Measure', cell: ({ name }) => name },
              { name: 'Value', isNumber: true, cell: ({ value }) => figure(value) },
            ]}
          />
        )}
        {reply !== null && (
          <Fold summary="The model's reply, as it came">
            {() => <Prose text={reply} as="code" />}
          </Fold>
        )}
        {attempts.length > 0 && (
          <Fold summary={counted(attempts.length, 'attempt')}>
            {() => <Attempts attempts={attempts} />}
          </Fold>
        )}
      </div>
    </>
  );
}
