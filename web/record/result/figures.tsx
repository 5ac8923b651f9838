import type { Result, Statistic } from '../../../src/contract/kinds/result.ts';
import type { Column } from '../../ui/table.tsx';
import { PagedTable } from '../parts/paged-table.tsx';
import { boundsOf, type Estimate, Interval, intervalOf, type Span, scaleOf } from './interval.tsx';
import type { Names } from './names.ts';

interface Props {
  readonly result: Result;
  readonly names: Names;
}

function fixed(value: number | null | undefined): string {
  return value === null || value === undefined ? '–' : value.toFixed(Math.abs(value) < 100 ? 3 : 1);
}

function between(span: Span | undefined): string {
  return span ? span.map(fixed).join(' to ') : '–';
}

/** Rows of one measure share a scale. */
function estimateColumns<Row extends Estimate & { measure: number }>(
  name: string,
  rows: readonly Row[],
  ticksOf: (measure: number) => number[],
): Column<Row>[] {
  function drawn(row: Row) {
    const ticks = ticksOf(row.measure);
    const kin = rows.filter(({ measure }) => measure === row.measure);
    return <Interval estimate={row} scale={scaleOf(kin, ticks)} ticks={ticks} />;
  }
  return [
    { name, isNumber: true, cell: ({ mean }) => <b>{fixed(mean)}</b> },
    { name: '95% interval', isNumber: true, cell: (row) => between(intervalOf(row)) },
    { name: 'To scale', cell: drawn },
    { name: 'Standard error', isNumber: true, cell: (row) => fixed(row.standardError) },
  ];
}

export function Means({ result: { statistics, measures }, names }: Props) {
  if (statistics.length === 0) return <p class="quiet">It has no measures.</p>;
  const isBounded = statistics.some(boundsOf);
  function ticksOf(measure: number): number[] {
    const range = names.range(measure);
    if (range) return [range.min, range.max];
    const isShare = measures[measure]?.values.every((v) => v === null || (v >= 0 && v <= 1));
    return isShare ? [0, 1] : [0];
  }
  return (
    <>
      <h2>Means</h2>
      <PagedTable
        rows={statistics}
        noun="mean"
        columns={[
          { name: 'Measure', cell: (row) => names.measure(row.measure) },
          { name: 'Arm', cell: (row) => names.arm(row.arm) },
          ...estimateColumns('Mean', statistics, ticksOf),
          { name: 'Scored', isNumber: true, cell: ({ scored }) => scored },
          { name: 'Unscored', isNumber: true, cell: ({ unscored }) => unscored },
          isBounded && {
            name: 'If all were scored',
            isNumber: true,
            cell: (row) => between(boundsOf(row)),
          },
        ]}
      />
      <p class="small quiet measure">
        An interval is the mean ± 1.96 standard errors, with the epochs of one case counted as one
        draw. With few cases it is too narrow.{' '}
        {isBounded && 'The band is where the mean could be if the unscored runs had scores.'}
      </p>
    </>
  );
}

export function Differences({ result: { differences }, names }: Props) {
  if (differences.length === 0) return null;
  return (
    <>
      <h2>Differences, case by case</h2>
      <PagedTable
        rows={differences}
        noun="difference"
        columns={[
          { name: 'Measure', cell: (row) => names.measure(row.measure) },
          { name: 'A', cell: ({ a }) => names.arm(a) },
          { name: 'B', cell: ({ b }) => names.arm(b) },
          ...estimateColumns('A less B', differences, () => [0]),
          { name: 'Paired cases', isNumber: true, cell: ({ cases }) => cases },
        ]}
      />
    </>
  );
}

export function PassRates({ result: { statistics }, names }: Props) {
  const repeated = statistics.filter(({ passAt }) => passAt.length > 1);
  if (repeated.length === 0) return null;
  const most = repeated.reduce((longest, { passAt }) => Math.max(longest, passAt.length), 0);
  const rates = [...[1, 2, 3, 5, 10, 100].filter((k) => k < most), most].map((k) => ({
    name: `pass@${k}`,
    isNumber: true,
    cell: ({ passAt }: Statistic) => fixed(passAt[k - 1]),
  }));
  return (
    <>
      <h2>The chance that one of k epochs passes</h2>
      <PagedTable
        rows={repeated}
        noun="row"
        columns={[
          { name: 'Measure', cell: (row) => names.measure(row.measure) },
          { name: 'Arm', cell: (row) => names.arm(row.arm) },
          ...rates,
        ]}
      />
    </>
  );
}
