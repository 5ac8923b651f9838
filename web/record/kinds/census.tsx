import {
  type CensusBody,
  type CensusFindings,
  censusKind,
  totalOf,
} from '../../../src/contract/kinds/census.ts';
import { counted, whole } from '../../ui/figures.ts';
import { Fold } from '../../ui/fold.tsx';
import type { KindView, ViewProps } from '../kind-view.ts';
import { durationOf, Facts } from '../parts/facts.tsx';
import { PagedTable } from '../parts/paged-table.tsx';

export const censusView: KindView<CensusBody> = {
  kind: censusKind,
  title({ body: { records, problems } }) {
    const total = totalOf(problems);
    const found = total === 0 ? 'no problem' : counted(total, 'problem');
    return `A census of ${counted(records, 'record')} found ${found}`;
  },
  View,
};

function View({ record: { body, createdAt } }: ViewProps<CensusBody>) {
  const { since, sample, notChecked } = body;
  return (
    <>
      <Facts
        of={{
          Checked: `${whole(body.checked)} of ${whole(body.records)}`,
          Published: whole(body.published),
          Since: since && `place ${whole(since.size)}`,
          Sample: sample && `${Number((100 * sample.share).toPrecision(3))}%`,
          Deep: body.deep ? 'yes' : 'no',
          Took: durationOf(body.startedAt, createdAt),
          Root: body.root && <code>{body.root}</code>,
        }}
      />
      <div class="measure">
        <p class="notice">
          This is the keeper's own account. <code>onrecord census</code> takes one of your own.
        </p>
        <Findings noun="problem" findings={body.problems} />
        <Findings noun="notice" findings={body.notices} />
        {notChecked.length > 0 && (
          <>
            <h2>Not checked</h2>
            <ul>
              {notChecked.map((what) => (
                <li>{what}</li>
              ))}
            </ul>
          </>
        )}
      </div>
    </>
  );
}

function Findings({ noun, findings }: { noun: string; findings: CensusFindings }) {
  const total = totalOf(findings);
  if (total === 0) return null;
  return (
    <>
      <h2>{counted(total, noun)}</h2>
      <PagedTable
        rows={Object.entries(findings.counts)}
        noun="code"
        columns={[
          { name: 'Code', cell: ([code]) => <code>{code}</code> },
          { name: 'Count', isNumber: true, cell: ([, count]) => whole(count) },
        ]}
      />
      <Fold summary="The first of each code">
        {() => (
          <PagedTable
            rows={findings.listed}
            noun={noun}
            columns={[
              { name: 'Code', cell: ({ code }) => <code>{code}</code> },
              { name: 'Key', cell: ({ key }) => <code class="record-value">{key}</code> },
            ]}
          />
        )}
      </Fold>
    </>
  );
}
