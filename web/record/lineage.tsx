import { wordingOf } from '../../src/contract/relations.ts';
import { api, type Relatives } from '../api.ts';
import { whole } from '../ui/figures.ts';
import { useLoading } from '../ui/loading.ts';
import { Loaded } from '../ui/states.tsx';

const LIMIT = 8;

export function Lineage({ id }: { id: string }) {
  const loading = useLoading((signal) => api.neighbours(id, { limit: LIMIT }, signal), [id]);
  return (
    <section class="record-lineage" id="lineage" aria-labelledby="lineage-title">
      <h2 id="lineage-title">Lineage</h2>
      <Loaded loading={loading} what="the lineage">
        {({ cites, citedBy }) =>
          cites.length + citedBy.length === 0 ? (
            <p class="quiet">It cites no other record, and none cites it.</p>
          ) : (
            <>
              <p class="small quiet">
                From the server's index, which your browser has not checked.{' '}
                <a href={`/atlas/lineage?id=${id}`}>Draw the whole lineage</a>
              </p>
              <div class="record-relatives">
                {cites.map((group) => (
                  <Group name={wordingOf(group.relation).cites} group={group} />
                ))}
                {citedBy.map((group) => (
                  <Group name={wordingOf(group.relation).citedBy} group={group} />
                ))}
              </div>
            </>
          )
        }
      </Loaded>
    </section>
  );
}

function Group({ name, group: { type, total, records } }: { name: string; group: Relatives }) {
  return (
    <div>
      <h3 class="label">
        {name} · {type}
      </h3>
      <ul class="bare">
        {records.map(({ id, title, state }) => (
          <li key={id} class="one-line">
            <a href={`/records/${id}`}>
              <code>{id.slice(0, 8)}</code>
            </a>{' '}
            {state === 'held' ? <bdi>{title}</bdi> : <span class="tag">{state}</span>}
          </li>
        ))}
      </ul>
      {total > records.length && <p class="quiet">and {whole(total - records.length)} more</p>}
    </div>
  );
}
