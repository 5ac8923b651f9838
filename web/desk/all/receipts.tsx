import { useState } from 'preact/hooks';
import { MAX_BATCH } from '../../../src/contract/kinds/desk/facts.ts';
import type { Changed, Sealed } from '../../../src/process/desk/gate-requests.ts';
import { counted } from '../../ui/figures.ts';
import type { BatchView } from '../client.ts';
import { Ledger } from '../facts/ledger.tsx';
import { visible } from '../facts/said.tsx';
import { Progress, TouchButton, useGesture } from '../gesture.tsx';
import { Changes, News, SealedAs } from '../news.tsx';
import { markOpened, openedActs } from '../opened.ts';
import { ReceiptRow, type Row } from './row.tsx';

interface Props {
  readonly rows: BatchView['receipts'];
  reread(): Promise<void>;
}

export function Receipts({ rows, reread }: Props) {
  const gesture = useGesture();
  const [choices, setChoices] = useState<ReadonlyMap<string, boolean>>(new Map());
  // Ticks go by `asOf`: what arrives or changes once the page is open has an empty box.
  const [offered, setOffered] = useState(() => new Set(rows.map(({ asOf }) => asOf)));
  const [opened, setOpened] = useState(() => new Set(openedActs()));
  const [last, setLast] = useState<{ result: Sealed | Changed; signed: readonly Row[] }>();

  const isIn = ({ asOf, leftOut }: Row) =>
    choices.get(asOf) ?? (leftOut === null && offered.has(asOf));
  const chosen = rows.filter(isIn);

  async function ratify() {
    const items = chosen.map(({ facts, asOf }) => ({ item: facts.item, opened: opened.has(asOf) }));
    const leftOut = rows.flatMap(({ facts, asOf }) =>
      choices.get(asOf) === false ? facts.item : [],
    );
    const subject = { action: 'ratify-all', items, leftOut } as const;
    const result = await gesture.run({ subject, shown: chosen.map(({ facts }) => facts) });
    if (result === undefined) return;
    await reread();
    if (result.outcome === 'sealed') {
      // One that was refused still waits, and would only be refused again.
      setOffered(new Set());
      setChoices(new Map([...choices].filter(([, isOn]) => !isOn)));
    }
    setLast({ result, signed: chosen });
  }

  function open({ asOf }: Row) {
    markOpened(asOf);
    setOpened(new Set([...opened, asOf]));
  }

  const isSignable = chosen.length > 0 && chosen.length <= MAX_BATCH;
  return (
    <div class="within">
      {last && <Result {...last} />}
      {rows.length === 0 ? (
        <p class="quiet">No receipt waits.</p>
      ) : (
        <>
          <p class="quiet small">Titles, runs and verdicts are as the agents reported them.</p>
          <ol class="bare entries">
            {rows.map((row) => (
              <ReceiptRow
                key={row.asOf}
                row={row}
                isIn={isIn(row)}
                isOpened={opened.has(row.asOf)}
                onChoose={(isOn) => setChoices(new Map(choices).set(row.asOf, isOn))}
                onOpen={() => open(row)}
              />
            ))}
          </ol>
          <p>
            <TouchButton gesture={gesture} primary disabled={!isSignable} onClick={ratify}>
              Ratify {counted(chosen.length, 'receipt')}
            </TouchButton>
          </p>
          <p class="quiet small">{summaryOf(chosen, opened)}</p>
          <Progress of={gesture} />
        </>
      )}
    </div>
  );
}

function summaryOf(chosen: readonly Row[], opened: ReadonlySet<string>): string {
  if (chosen.length === 0) return 'Tick the receipts that you want to ratify.';
  if (chosen.length > MAX_BATCH) return `A batch holds at most ${MAX_BATCH}. Leave some out.`;
  const unopened = chosen.filter(({ asOf }) => !opened.has(asOf)).length;
  const doomed = chosen.filter(({ refusal }) => refusal !== null).length;
  return [
    'One touch signs exactly these, in this order.',
    unopened > 0 ? `The record will say that you never opened ${unopened} of them.` : '',
    doomed > 0 ? `As things stand, ${doomed} will be refused.` : '',
  ].join(' ');
}

function Result({ result, signed }: { result: Sealed | Changed; signed: readonly Row[] }) {
  if (result.outcome === 'changed') {
    const name = ([at, ...rest]: string[]) => [
      visible(signed[Number(at)]?.facts.title ?? ''),
      ...rest,
    ];
    return <Changes changed={result} name={name} />;
  }
  const ledger = result.ledger ?? [];
  const landed = ledger.filter(({ outcome }) => outcome === 'landed').length;
  const titles = new Map(signed.map(({ facts }) => [facts.item, facts.title]));
  const name = (item: string) => (
    <a class="evidence" href={`/items/${item}`}>
      {visible(titles.get(item) ?? item)}
    </a>
  );
  return (
    <News
      tone={landed === ledger.length ? 'good' : 'wary'}
      title={`${landed} of ${counted(ledger.length, 'receipt')} landed.`}
      about={result}
    >
      <Ledger ledger={ledger} name={name} />
      <SealedAs {...result} />
    </News>
  );
}
