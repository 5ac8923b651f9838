import { useMemo, useState } from 'preact/hooks';
import { wordingOf } from '../../../src/contract/relations.ts';
import type { Lineage, RecordSummary } from '../../api.ts';
import { Paged } from '../../record/parts/paged.tsx';
import { counted, whole } from '../../ui/figures.ts';
import { Fold } from '../../ui/fold.tsx';
import { RecordBrief } from '../../ui/record-row.tsx';
import { graphOf, type Rail, type Row } from './graph.ts';

interface Props {
  readonly lineage: Lineage;
  onTrace(id: string): void;
}

/** The rails say nothing that the rows do not also say in words. */
export function Drawing({ lineage, onTrace }: Props) {
  const { rows, rails } = useMemo(() => graphOf(lineage), [lineage]);
  const [pointed, point] = useState<number>();
  const own = rows.findIndex(({ records }) => records[0]?.id === lineage.id);
  const lit = pointed ?? own;
  const lanes = 1 + Math.max(0, ...rails.map(({ lane }) => lane));
  return (
    <div class="lineage-graph">
      {rails.map((rail) => (
        <div
          class="lineage-rail"
          data-lit={rail.from === lit || rail.to === lit}
          style={styleOf(rail, lanes)}
        />
      ))}
      <ol class="bare" aria-label="Lineage" style={{ gridRow: `1 / span ${rows.length}` }}>
        {rows.map((row, place) => (
          <li
            key={row.records[0]?.id}
            aria-current={place === own || undefined}
            data-many={row.records.length > 1}
            onPointerEnter={() => point(place)}
            onPointerLeave={() => point(undefined)}
            onFocusIn={() => point(place)}
          >
            <Members row={row} onTrace={place === own ? undefined : onTrace} />
            {row.cites.map(({ row: cited, relation, ids }) => (
              <p class="lineage-cites">
                {wordingOf(relation).verb} {nameOf(rows[cited], ids.size)}
              </p>
            ))}
          </li>
        ))}
      </ol>
    </div>
  );
}

function styleOf({ from, to, lane }: Rail, lanes: number) {
  return {
    gridRow: `${Math.min(from, to) + 1} / ${Math.max(from, to) + 1}`,
    width: `${(100 * (lane + 1)) / lanes}%`,
  };
}

/** Of a row of which so many records are cited. */
function nameOf(row: Row | undefined, count: number): string {
  const [first] = row?.records ?? [];
  if (!row || !first) return '';
  const { length } = row.records;
  if (length === 1) return `${first.type} ${first.id.slice(0, 8)}`;
  return `${count < length ? `${whole(count)} of ` : ''}the ${counted(length, first.type)}`;
}

type Trace = Props['onTrace'] | undefined;

function Members({ row: { records }, onTrace }: { row: Row; onTrace: Trace }) {
  const [first] = records;
  if (!first) return null;
  if (records.length === 1) return <Member record={first} onTrace={onTrace} />;
  return (
    <Fold summary={counted(records.length, first.type)}>
      {() => (
        <Paged items={records} noun={first.type}>
          {(page) => page.map((record) => <Member key={record.id} {...{ record, onTrace }} />)}
        </Paged>
      )}
    </Fold>
  );
}

function Member({ record, onTrace }: { record: RecordSummary; onTrace: Trace }) {
  return (
    <div class="lineage-member">
      <RecordBrief record={record} />
      {onTrace && (
        <button
          type="button"
          aria-label={`Trace ${record.id.slice(0, 8)}`}
          onClick={() => onTrace(record.id)}
        >
          Trace
        </button>
      )}
    </div>
  );
}
