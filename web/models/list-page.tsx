import { api, type ModelAccount } from '../api.ts';
import { whole } from '../ui/figures.ts';
import { useLoading } from '../ui/loading.ts';
import { LongTable } from '../ui/long-table.tsx';
import { ModelName, modelPath } from '../ui/model.tsx';
import { NoneYet } from '../ui/none-yet.tsx';
import { Page } from '../ui/page.tsx';
import { SPENDING_COLUMNS, SpendingNote } from '../ui/spending.tsx';
import { Loaded } from '../ui/states.tsx';
import type { Column } from '../ui/table.tsx';
import './models.css';

const COLUMNS: readonly Column<ModelAccount>[] = [
  {
    name: 'Model',
    cell: ({ model }) => (
      <a class="title-link models-link" href={modelPath(model)}>
        <ModelName model={model} />
      </a>
    ),
  },
  { name: 'Records', isNumber: true, cell: ({ records }) => whole(records) },
  ...SPENDING_COLUMNS,
];

export function ModelsPage() {
  const lead = 'Every model that a record names, in the order of their names. This is no ranking.';
  return (
    <Page title="Models" lead={lead}>
      <Loaded loading={useLoading(api.models, [])} what="the models">
        {(models) =>
          models.length === 0 ? (
            <NoneYet what="models" />
          ) : (
            <>
              <LongTable label="Models" columns={COLUMNS} rows={models} />
              <SpendingNote />
            </>
          )
        }
      </Loaded>
    </Page>
  );
}
