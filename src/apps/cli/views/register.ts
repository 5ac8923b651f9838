import { FIELD_LABELS, type Field } from '../../../contract/kinds/register/vocabulary.ts';
import type { LayerHistory, RegisterEntry } from '../../../projections/queries/registers.ts';
import { oneLine, paint, plain, table } from '../terminal.ts';

const ABSENT = '(this copy lacks the record, or a later release wrote it)';

const dayOf = (instant: string) => instant.slice(0, 10);

export function entryTable(entries: readonly RegisterEntry[]): string[] {
  const rows = entries.map(({ id, register, layer, status, changedAt, title }) =>
    [id.slice(0, 12), register, layer, status, dayOf(changedAt), title ?? ABSENT].map(oneLine),
  );
  return table([['ID', 'REGISTER', 'LAYER', 'STATUS', 'CHANGED', 'TITLE'], ...rows]);
}

export function describeEntry(entry: RegisterEntry): string[] {
  const { id, register, layer, status, loggedAt, title, fields, cites, changes } = entry;
  const verbatim = `\`onrecord register show ${id.slice(0, 12)} --verbatim\` writes it out.`;
  return [
    paint('bold', oneLine(title ?? ABSENT)),
    oneLine(`The ${register} ${id}, under ${layer}. Entered ${dayOf(loggedAt)}, now ${status}.`),
    ...citing(cites),
    ...Object.entries(fields).flatMap(([name, text]) => section(FIELD_LABELS[name as Field], text)),
    ...(register === 'review' ? section(FIELD_LABELS.text, verbatim) : []),
    ...changes.flatMap((change) => [
      ...section(`${dayOf(change.loggedAt)}: ${change.status} (${change.id})`, change.note),
      ...citing(change.cites),
    ]),
  ];
}

export function describeHistory(layers: readonly LayerHistory[]): string[] {
  return layers.flatMap(({ layer, events }) => {
    const rows = events.map(({ id, loggedAt, register, status, title }) =>
      ['', dayOf(loggedAt), id.slice(0, 12), register, status, title ?? ABSENT].map(oneLine),
    );
    return [paint('bold', layer), ...(rows.length > 0 ? table(rows) : ['  Nothing is entered.'])];
  });
}

/** The text is set in, so that it cannot pass for a heading. */
function section(heading: string, text: string | null): string[] {
  const lines = (text ?? ABSENT).trimEnd().split(/\r?\n/);
  return ['', paint('bold', oneLine(heading)), ...lines.map((line) => `  ${plain(line)}`)];
}

function citing(ids: readonly string[]): string[] {
  return ids.map((id) => `Cites ${id}`);
}
