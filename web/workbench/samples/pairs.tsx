import { useMemo } from 'preact/hooks';
import { figure } from '../../../src/assurance/wording.ts';
import { api } from '../../api.ts';
import { useAddress } from '../../ui/address.ts';
import { whole } from '../../ui/figures.ts';
import { useLoading } from '../../ui/loading.ts';
import { itemsOn, Pager, pagingOf } from '../../ui/pager.tsx';
import { Empty, Failure } from '../../ui/states.tsx';
import { type Case, meanOf } from './cases.ts';
import { OpenCase } from './open-case.tsx';
import type { Pair, Standing } from './pairing.ts';

const PAGE = 25;

const STANDINGS: Readonly<Record<Standing, string>> = {
  differ: 'Differ',
  same: 'Same',
  unscored: 'Unscored',
  'only-a': 'Only in A',
  'only-b': 'Only in B',
};

export function Pairs({ pairs }: { pairs: readonly Pair[] }) {
  const { query, change } = useAddress();
  const groups = useMemo(() => groupsOf(pairs), [pairs]);
  const group = groups.find(({ name }) => name === query.show) ?? groups[0];
  const paging = pagingOf(group.places.length, PAGE, Number(query.page) - 1);
  const shown = itemsOn(paging, group.places);

  return (
    <>
      <fieldset class="toggles bench-standings">
        <legend class="unseen">Which cases to show</legend>
        {groups.map(({ name, title, places: { length } }) => (
          <button
            type="button"
            aria-pressed={name === group.name}
            onClick={() => change({ show: name, page: undefined, case: undefined })}
          >
            <b>{whole(length)}</b> {title}
          </button>
        ))}
      </fieldset>
      {shown.length === 0 ? (
        <Empty title="There is no such case">Choose another group above.</Empty>
      ) : (
        <Rows pairs={pairs} shown={shown} />
      )}
      <Pager {...paging} noun="case" onPage={(to) => change({ page: to + 1, case: undefined })} />
    </>
  );
}

function groupsOf(pairs: readonly Pair[]) {
  const all = [...pairs.keys()];
  const some = Object.entries(STANDINGS).map(([name, title]) => ({
    name,
    title,
    places: all.filter((place) => pairs[place]?.standing === name),
  }));
  return [{ name: undefined, title: 'All', places: all }, ...some] as const;
}

function Rows({ pairs, shown }: { pairs: readonly Pair[]; shown: readonly number[] }) {
  const { query, change } = useAddress();
  const rows = shown.flatMap((place) => {
    const pair = pairs[place];
    return pair ? [{ place, pair, position: pair.a?.position ?? pair.b?.position }] : [];
  });
  const positions = rows.flatMap(({ position }) => position ?? []);
  const records = useLoading((signal) => api.recordsAt(positions, signal), [positions.join()]);
  const titleAt = (position: number | undefined) => {
    if (records.state !== 'ready') return '…';
    return records.value.find((one) => one.position === position)?.title ?? 'Its text is not here';
  };

  return (
    <>
      {records.state === 'failed' && <Failure error={records.error} retry={records.retry} />}
      <table class="bench-cases">
        <thead>
          <tr>
            <th>Case</th>
            <th class="number">A</th>
            <th class="number">B</th>
          </tr>
        </thead>
        {rows.map(({ place, pair, position }) => {
          const isOpen = query.case === String(place + 1);
          return (
            <tbody key={place} data-standing={pair.standing}>
              <tr>
                <td>
                  <button
                    type="button"
                    aria-expanded={isOpen}
                    onClick={() => change({ case: isOpen ? undefined : place + 1 })}
                  >
                    <span class="evidence">{titleAt(position)}</span>
                    <span class="small quiet">{captionOf(pair)}</span>
                  </button>
                </td>
                <Value of={pair.a} />
                <Value of={pair.b} />
              </tr>
              {isOpen && (
                <tr>
                  <td colSpan={3}>
                    <OpenCase pair={pair} />
                  </td>
                </tr>
              )}
            </tbody>
          );
        })}
      </table>
    </>
  );
}

function captionOf({ a, b, standing, isById }: Pair): string {
  const ids = new Set([a?.name, b?.name].flatMap((name) => name?.slice(0, 40) ?? []));
  const parts = [
    STANDINGS[standing],
    ids.size > 0 && `id ${[...ids].join(' and ')}`,
    isById && 'paired by id alone',
  ];
  return parts.filter(Boolean).join(' · ');
}

function Value({ of }: { of: Case | undefined }) {
  if (!of) return <td class="number small quiet">absent</td>;
  const mean = meanOf(of);
  const { length } = of.runs;
  if (mean === null) {
    const isMade = of.runs.some(({ id }) => id !== null);
    return <td class="number small quiet">{isMade ? 'unscored' : 'never run'}</td>;
  }
  const scored = of.runs.filter(({ value }) => value !== null).length;
  return (
    <td class="number">
      <span class="bench-value">{figure(mean)}</span>
      {length > 1 && (
        <span class="small quiet"> {scored < length ? `${scored} of ${length}` : length} runs</span>
      )}
    </td>
  );
}
