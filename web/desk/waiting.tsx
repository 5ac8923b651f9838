import { momentOf } from '../record/parts/facts.tsx';
import { counted } from '../ui/figures.ts';
import { Page } from '../ui/page.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import type { ItemRow, Overview } from './client.ts';
import { Signal, visible } from './facts/said.tsx';
import { KeyAdvice } from './keys/advice.tsx';
import { useOverview } from './overview.ts';

const WITHOUT_RECEIPT = {
  mission: 'A mission with no receipt',
  skeleton: 'A skeleton',
  release: 'A release',
};

export function WaitingPage() {
  const [loading] = useOverview();
  const overview = loading.state === 'ready' ? loading.value : undefined;
  const count = overview?.waiting.length;
  const title = count ? `${counted(count, 'item waits', 'items wait')} for you` : 'The Desk';
  return (
    <Page title={title} label={overview?.project && <bdi>{visible(overview.project)}</bdi>}>
      <div class="column">
        <Loaded loading={loading} what="the Desk">
          {(value) => <Lists overview={value} />}
        </Loaded>
      </div>
    </Page>
  );
}

function Lists({ overview }: { overview: Overview }) {
  const { waiting, underWay, decided, voided } = overview;
  return (
    <>
      {voided.length > 0 && (
        <div class="notice" role="alert">
          <strong>
            {counted(voided.length, 'act was', 'acts were')} sealed against the rules.
          </strong>
          <p class="quiet">
            They change nothing, but whoever sealed them has the log's key.{' '}
            <code>onrecord mission list</code> names them.
          </p>
        </div>
      )}
      {waiting.length > 0 ? (
        <Rows rows={waiting} />
      ) : (
        <Empty title="Nothing waits for you.">
          Agents propose through <code>onrecord mcp --desk</code> or{' '}
          <code>onrecord receipt run</code>. What they leave appears here by itself.
        </Empty>
      )}
      {waiting.length > 1 && (
        <a class="button" href="/all">
          Ratify all…
        </a>
      )}
      <KeyAdvice overview={overview} />
      {underWay.length > 0 && <h2>Under way</h2>}
      <Rows rows={underWay} />
      {decided.length > 0 && <h2>Lately decided</h2>}
      <Rows rows={decided} />
    </>
  );
}

function Rows({ rows }: { rows: readonly ItemRow[] }) {
  if (rows.length === 0) return null;
  return (
    <ul class="bare entries">
      {rows.map((row) => (
        <li key={row.id}>
          <div>
            <a class="evidence" href={`/items/${row.id}`}>
              {visible(row.title)}
            </a>
            <p class="quiet small">
              {whatOf(row)}
              {row.agent !== null && (
                <>
                  {' '}
                  · <bdi>{visible(row.agent)}</bdi>
                </>
              )}{' '}
              · {momentOf(row.changedAt)}
            </p>
          </div>
          <Standing row={row} />
        </li>
      ))}
    </ul>
  );
}

function whatOf({ type, receipt }: ItemRow): string {
  return receipt ? `The ${receipt.kind} receipt of ${receipt.block}` : WITHOUT_RECEIPT[type];
}

function Standing({ row: { ruling, phase, changedAt } }: { row: ItemRow }) {
  if (phase === 'merge_wait') return null;
  if (ruling?.at !== changedAt) return phase && <span class="tag">{phase}</span>;
  if (ruling.outcome === 'superseded') return <span class="tag">superseded</span>;
  return <Signal is={ruling.outcome === 'ratified' ? 'good' : 'bad'}>{ruling.outcome}</Signal>;
}
