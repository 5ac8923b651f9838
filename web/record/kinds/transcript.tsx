import { useMemo } from 'preact/hooks';
import { type Transcript, transcriptKind } from '../../../src/contract/kinds/transcript.ts';
import { counted, whole } from '../../ui/figures.ts';
import { Prose } from '../../ui/text/prose.tsx';
import type { KindView, ViewProps } from '../kind-view.ts';
import { unusualEnd } from '../parts/attempts.tsx';
import {
  durationOf,
  Facts,
  modelOf,
  placeOf,
  RecordLink,
  screeningOf,
  spendingOf,
} from '../parts/facts.tsx';
import { Thread } from '../parts/thread.tsx';
import { entriesOf } from '../transcript/entries.tsx';
import { Gradings, Particulars, Scores } from '../transcript/margin.tsx';
import { titleOf } from '../transcript/title.ts';

export const transcriptView: KindView<Transcript> = { kind: transcriptKind, title: titleOf, View };

function View({ record: { body }, related }: ViewProps<Transcript>) {
  const entries = useMemo(() => entriesOf(body), [body]);
  const { source, error, revises, compares, omitted } = body;
  const ending = unusualEnd(body.finishReason);
  return (
    <>
      <Facts
        of={{
          Model: modelOf(body.model) ?? 'not named',
          Source: [source.format, source.file?.name.slice(0, 200)].filter(Boolean).join(', '),
          Messages: whole(body.messages.length),
          Took: durationOf(body.startedAt, body.endedAt),
          ...spendingOf(body),
          Screen: screeningOf(body.screening),
          Plan: placeOf(body.planned, related),
          Revises: revises && <RecordLink related={related} id={revises.id} />,
          Compares: compares && (
            <>
              <RecordLink related={related} id={compares[0].id} /> and{' '}
              <RecordLink related={related} id={compares[1].id} />
            </>
          ),
        }}
      />
      {omitted && omitted.length > 0 && (
        <p class="notice">
          To fit the limit on a record, it has only the size and the hash of{' '}
          {counted(omitted.length, 'value')}.
        </p>
      )}
      <div class="record-columns">
        <div>
          <h2 class="unseen">The conversation</h2>
          {entries.length === 0 && <p class="quiet">It holds no messages.</p>}
          <Thread entries={entries} />
          {ending && <p class="small record-wary">{ending}</p>}
          {error && (
            <div class="notice">
              <strong class="record-bad">
                It ended in an error: {error.code} {error.status}
              </strong>
              <Prose text={error.message} as="code" />
            </div>
          )}
          <Gradings transcript={body} />
        </div>
        <div class="record-margin">
          <Scores transcript={body} />
          <Particulars transcript={body} />
        </div>
      </div>
    </>
  );
}
