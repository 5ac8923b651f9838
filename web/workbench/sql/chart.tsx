import { nice, ticks } from 'd3-array';
import type { SqlResult } from '../../api.ts';
import { useAddress } from '../../ui/address.ts';
import { Choice } from '../../ui/choice.tsx';
import { counted, dayOf } from '../../ui/figures.ts';
import { useWidth } from '../../ui/width.ts';
import { type Cell, isNumeric, isTime } from './columns.ts';
import './chart.css';

const MOST_BARS = 30;
const HEIGHT = 260;
const MARGIN = { left: 64, right: 12, top: 10, bottom: 28 };
const FIGURE = new Intl.NumberFormat('en', { maximumSignificantDigits: 7 });

type Datum = readonly [Cell, Cell];

/** Bars where one column names things, and points where it holds numbers or times. */
export function Chart({ result }: { result: SqlResult }) {
  const { query, change } = useAddress();
  const { columns, rows } = result;
  const numeric = [...columns.keys()].filter((place) => isNumeric(result, place));
  const x = Number(query.x) in columns ? Number(query.x) : 0;
  const wanted = [Number(query.y), ...numeric.filter((place) => place !== x), x];
  const y = wanted.find((place) => numeric.includes(place));
  if (y === undefined || columns.length < 2) {
    return <p class="small quiet">A chart needs two columns, one of them of numbers.</p>;
  }
  const data = rows.map((row): Datum => [row[x] ?? null, row[y] ?? null]);
  const label = `${columns[y]} by ${columns[x]}. The table has the same figures.`;
  const overTime = isTime(result, x);
  return (
    <figure class="bench-chart">
      <div class="row">
        <Choice
          label="Chart"
          options={numeric.map((place) => columns[place] ?? '')}
          chosen={numeric.indexOf(y)}
          onChoose={(place) => change({ y: numeric[place] })}
        />
        <Choice
          label="By"
          options={columns}
          chosen={x}
          onChoose={(place) => change({ x: place })}
        />
      </div>
      {overTime || numeric.includes(x) ? (
        <Points data={data} label={label} overTime={overTime} />
      ) : (
        <Bars data={data} label={label} />
      )}
    </figure>
  );
}

function Bars({ data, label }: { data: readonly Datum[]; label: string }) {
  const shown = data.slice(0, MOST_BARS);
  const values = shown.map(([, value]) => Number(value));
  const [least, most] = [Math.min(0, ...values), Math.max(0, ...values)];
  const share = (length: number) => `${(100 * length) / (most - least || 1)}%`;
  const barOf = (value: number) => ({
    marginLeft: share(Math.min(0, value) - least),
    width: share(Math.abs(value)),
  });
  return (
    <>
      <div class="bench-bars" role="img" aria-label={label}>
        {shown.map(([name, value]) => (
          <>
            <bdi class="one-line">{String(name ?? 'NULL').slice(0, 200)}</bdi>
            <span>{value === null ? 'NULL' : FIGURE.format(Number(value))}</span>
            <div>{value !== null && <div style={barOf(Number(value))} />}</div>
          </>
        ))}
      </div>
      {data.length > MOST_BARS && <figcaption>The first {MOST_BARS} rows.</figcaption>}
    </>
  );
}

function Points(props: { data: readonly Datum[]; label: string; overTime: boolean }) {
  const { data, label, overTime } = props;
  const [ref, width] = useWidth();
  const known = data.filter((datum) => !datum.includes(null));
  const xs = known.map(([x]) => (overTime ? Date.parse(String(x)) : Number(x)));
  const ys = known.map(([, y]) => Number(y));
  const [left, right] = [Math.min(...xs), Math.max(...xs)];
  const [low, high] = nice(Math.min(0, ...ys), Math.max(0, ...ys), 5);
  const across = scale([left, right], [MARGIN.left + 8, width - MARGIN.right]);
  const up = scale([low, high], [HEIGHT - MARGIN.bottom, MARGIN.top]);
  const named = overTime ? dayOf : FIGURE.format;
  const marks = overTime ? [...new Set([left, right])] : ticks(left, right, width / 140);
  const anchorAt = (at: number) => (at > width - 40 ? 'end' : 'middle');
  return (
    <div ref={ref}>
      {known.length > 0 && (
        <svg class="bench-points" height={HEIGHT} role="img" aria-label={label}>
          {ticks(low, high, 5).map((value) => (
            <g transform={`translate(0 ${up(value)})`}>
              <line x1={MARGIN.left} x2={width} />
              <text x={MARGIN.left - 8} dy="0.32em" text-anchor="end">
                {value.toLocaleString('en', { notation: 'compact', maximumSignificantDigits: 4 })}
              </text>
            </g>
          ))}
          {marks.map((value) => (
            <text x={across(value)} y={HEIGHT - 6} text-anchor={anchorAt(across(value))}>
              {named(value)}
            </text>
          ))}
          <path d={xs.map((x, i) => `M${across(x)} ${up(ys[i] ?? 0)}h0`).join('')} />
        </svg>
      )}
      {known.length < data.length && (
        <p class="small quiet">
          Left out for a NULL: {counted(data.length - known.length, 'row')}.
        </p>
      )}
    </div>
  );
}

type Range = readonly [number, number];

function scale([least, most]: Range, [start, end]: Range): (value: number) => number {
  return (value) => start + (end - start) * (most > least ? (value - least) / (most - least) : 0.5);
}
