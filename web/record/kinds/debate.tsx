import { useMemo } from 'preact/hooks';
import { ENDINGS } from '../../../src/contract/endings.ts';
import {
  type Debate,
  type DebateInstrument,
  debateKind,
} from '../../../src/contract/kinds/debate.ts';
import { counted } from '../../ui/figures.ts';
import { entriesOf } from '../debate/entries.tsx';
import type { KindView, ViewProps } from '../kind-view.ts';
import { durationOf, Facts, modelOf, placeOf, spendingOf } from '../parts/facts.tsx';
import { Thread } from '../parts/thread.tsx';
import '../debate/debate.css';

export const debateView: KindView<Debate, DebateInstrument> = {
  kind: debateKind,
  title: ({ body }) => body.topic,
  View,
};

function View({ record: { body, instrument }, related }: ViewProps<Debate, DebateInstrument>) {
  const entries = useMemo(() => entriesOf(body), [body]);
  const { seats, mode, effectiveMode } = body;
  const kin = Object.entries(instrument.familyGuard?.sharesLab ?? {}).filter(([, is]) => is);
  return (
    <>
      <Facts
        of={{
          Proposer: modelOf(seats.proposer),
          Opposer: modelOf(seats.opposer),
          Auditor: modelOf(seats.auditor) ?? 'empty seat',
          Narrator: modelOf(seats.narrator) ?? 'empty seat',
          Mode: effectiveMode === mode ? mode : `${effectiveMode} (${mode} was asked for)`,
          Took: durationOf(body.startedAt, body.endedAt),
          ...spendingOf(body.totals),
          Plan: placeOf(body.planned, related),
          'Copy of': body.resealedFrom && `${body.resealedFrom.id.slice(0, 8)}, in another archive`,
        }}
      />
      {kin.length > 0 && (
        <p class="notice">
          The auditor comes from the same lab as the {kin.map(([seat]) => seat).join(' and the ')}.
        </p>
      )}
      <h2 class="unseen">The debate</h2>
      <Thread entries={entries} />
      <p class="measure debate-end">
        {ENDINGS[body.stopReason]}, after {counted(body.turns.length, 'turn')}.
      </p>
    </>
  );
}
