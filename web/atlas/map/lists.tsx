// What stands beside the map: its regions, or else the conversations that are selected.
import { useState } from 'preact/hooks';
import { api } from '../../api.ts';
import { useAddress } from '../../ui/address.ts';
import { whole } from '../../ui/figures.ts';
import { useLoading } from '../../ui/loading.ts';
import { itemsOn, Pager, pagingOf } from '../../ui/pager.tsx';
import { RecordRow } from '../../ui/record-row.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { type Chart, titleOf } from './chart.ts';
import './lists.css';

const PAGE = { regions: 50, records: 20 };

export function Regions({ chart, onChoose }: { chart: Chart; onChoose(region: number): void }) {
  const [page, setPage] = useState(0);
  const paging = pagingOf(chart.regions.length, PAGE.regions, page);
  return (
    <>
      <ul class="bare atlas-regions">
        {itemsOn(paging, [...chart.regions.entries()]).map(([place, region]) => (
          <li key={place}>
            <button type="button" onClick={() => onChoose(place)}>
              <bdi class="one-line">{titleOf(chart, region)}</bdi> <span>{whole(region.size)}</span>
            </button>
          </li>
        ))}
      </ul>
      <Pager {...paging} noun={chart.by === 'topic' ? 'topic' : 'region'} onPage={setPage} />
    </>
  );
}

export function Selected({ chart, points }: { chart: Chart; points: readonly number[] }) {
  const { query, adjust } = useAddress();
  const paging = pagingOf(points.length, PAGE.records, Number(query.page) - 1);
  const positions = itemsOn(paging, points).flatMap((point) => chart.positions[point] ?? []);
  const loading = useLoading((signal) => api.recordsAt(positions, signal), [positions.join()]);
  if (points.length === 0) {
    return <Empty title="Nothing is there">Draw another box, or clear the selection.</Empty>;
  }
  return (
    <>
      <Pager {...paging} noun="conversation" onPage={(to) => adjust({ page: to + 1 })} />
      <Loaded loading={loading} what="the records">
        {(records) => (
          <ul class="bare">
            {records.map((record) => (
              <RecordRow key={record.id} record={record} />
            ))}
          </ul>
        )}
      </Loaded>
    </>
  );
}
