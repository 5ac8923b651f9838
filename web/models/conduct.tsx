import type { Conduct } from '../api.ts';
import { addressOf } from '../ui/address.ts';
import { counted, whole } from '../ui/figures.ts';
import { LongTable } from '../ui/long-table.tsx';
import { modelColour } from '../ui/model-colour.ts';
import { Bar } from '../ui/plot/bar.tsx';
import type { Column } from '../ui/table.tsx';

type Counts = Readonly<Record<string, number>>;

interface Props {
  readonly model: string;
  readonly conduct: Conduct;
  /** Its place on the page, which tells its tables from those of the others. */
  readonly place: number;
}

const ROWS_AT_FIRST = 8;

/** How a model behaved under one set of conditions. */
export function ConductView({ model, conduct, place }: Props) {
  const { records, scores, turns, findings, flags, outcomes, audits } = conduct;
  const colour = modelColour(model);
  const table = <Row,>(columns: Column<Row>[], rows: readonly Row[]) => {
    const label = `${columns[0]?.name}, under instrument ${place + 1}`;
    return rows.length > 0 && <LongTable {...{ label, columns, rows }} atFirst={ROWS_AT_FIRST} />;
  };
  const tally = (name: string, counts: Counts, total: number, noun: string) => {
    const rows = Object.entries(counts);
    const most = Math.max(total, ...Object.values(counts));
    const none = total > 0 && rows.length === 0 && noun !== 'record';
    return table(
      tallyColumns(name, `In ${counted(total, noun)}`, most, colour),
      none ? [['None', 0]] : rows,
    );
  };
  const made = audits.valid + audits.failed;
  return (
    <section class="models-conduct">
      <Conditions model={model} conduct={conduct} />
      <div>
        {table(scoreColumns(colour), scores)}
        {tally('Found by the auditor (model-labelled)', findings, turns.audited, 'audited turn')}
        {tally('Flagged by a rule', flags, turns.spoken, 'turn')}
        {made > 0 &&
          tally('Its own audits', { valid: audits.valid, failed: audits.failed }, made, 'audit')}
        {tally('How it ended', outcomes, records, 'record')}
      </div>
    </section>
  );
}

function Conditions({ model, conduct }: Omit<Props, 'place'>) {
  const { type, instrument, snapshot, task, plan, mode, auditor, records, seats } = conduct;
  const facts = [
    task && instrument && `Instrument: ${instrument}`,
    snapshot && `Snapshot: ${snapshot.slice(0, 8)}`,
    plan && `Plan: ${plan.slice(0, 8)}`,
    mode && `Mode: ${mode}`,
    auditor && `Audited by ${auditor}`,
    `Seats: ${Object.entries(seats)
      .map(([seat, count]) => `${seat} (${whole(count)})`)
      .join(', ')}`,
  ];
  return (
    <header>
      <h3>
        <bdi>{task ?? instrument ?? 'No instrument named'}</bdi> <span class="tag">{type}</span>
      </h3>
      <ul class="bare small quiet">
        <li>{counted(records, 'record')}</li>
        {facts.map((fact) => fact && <li key={fact}>{fact}</li>)}
        <li>
          <a href={addressOf('/records', { model, type, topic: task, plan, mode, snapshot })}>
            Browse records like these
          </a>
        </li>
      </ul>
    </header>
  );
}

function tallyColumns(
  name: string,
  among: string,
  most: number,
  colour: string,
): Column<[string, number]>[] {
  return [
    { name, cell: ([kind]) => <bdi>{kind}</bdi> },
    {
      name: among,
      isNumber: true,
      cell: ([, count]) => (
        <Bar share={count / most} colour={colour}>
          {whole(count)}
        </Bar>
      ),
    },
  ];
}

/** A scorer's range is not recorded, so only a mean from 0 to 1 gets a bar. */
function scoreColumns(colour: string): Column<Conduct['scores'][number]>[] {
  return [
    {
      name: 'Score',
      cell: ({ name, scored, unscored }) => (
        <>
          <bdi>{name}</bdi>{' '}
          <span class="quiet small">
            · {counted(scored, 'run')}
            {unscored > 0 && `, and ${whole(unscored)} with no number`}
          </span>
        </>
      ),
    },
    {
      name: 'Mean (bar: 0 to 1)',
      isNumber: true,
      cell: ({ mean }) => (
        <Bar share={mean !== null && mean >= 0 && mean <= 1 ? mean : null} colour={colour}>
          {mean?.toFixed(3) ?? 'none'}
        </Bar>
      ),
    },
  ];
}
