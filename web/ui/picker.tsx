import { useState } from 'preact/hooks';
import { api, type RecordSummary } from '../api.ts';
import { isAbsence } from '../record/served.ts';
import { Choice } from './choice.tsx';
import { useLoading } from './loading.ts';
import { RecordBrief } from './record-row.tsx';
import { Empty, Loaded } from './states.tsx';
import './picker.css';

const TYPES = ['any', 'debate', 'transcript', 'finding', 'plan', 'result'];
/** Search reads only messages, so these are found by their titles and models, among the newest. */
const SILENT_TYPES = ['plan', 'result'];
const NEWEST = 1000;
const SHOWN = 40;

interface Props {
  /** Completes "Choose this record …". */
  readonly purpose: string;
  /** Where only one type will do. */
  readonly type?: string | undefined;
  onPick(id: string): void;
}

/** Finds a record by its words, or by the start of its id. */
export function Picker({ purpose, type: fixed, onPick }: Props) {
  const [words, setWords] = useState('');
  const [chosen, setChosen] = useState(0);
  const type = fixed ?? (chosen > 0 ? TYPES[chosen] : undefined);
  const found = useLoading((signal) => find(words, type, signal), [words, type]);

  function onSubmit(event: SubmitEvent & { currentTarget: HTMLFormElement }) {
    event.preventDefault();
    setWords(String(new FormData(event.currentTarget).get('words')).trim());
  }

  return (
    <>
      <form class="row picker-form" onSubmit={onSubmit}>
        <label class="field">
          <span>{fixed ? 'Task, model or id' : 'Words or an id'}</span>
          <input type="search" name="words" maxLength={1000} />
        </label>
        {!fixed && <Choice label="Type" options={TYPES} chosen={chosen} onChoose={setChosen} />}
        <button type="submit">Find</button>
      </form>
      <Loaded loading={found} what="records">
        {(records) =>
          records.length === 0 ? (
            <Empty title={`No ${type ?? 'record'} was found`}>
              {words ? (
                'Try fewer words.'
              ) : (
                <>
                  <code>onrecord eval</code> and <code>onrecord import</code> make some.
                </>
              )}
            </Empty>
          ) : (
            <ul class="bare picker-found">
              {records.slice(0, SHOWN).map((record) => (
                <li key={record.id} class="record-row">
                  <RecordBrief record={record} />
                  <button
                    type="button"
                    aria-label={`Choose ${record.id.slice(0, 8)} ${purpose}`}
                    onClick={() => onPick(record.id)}
                  >
                    Choose
                  </button>
                </li>
              ))}
              {records.length > SHOWN && (
                <li class="record-row small quiet">There are more. Add words to find them.</li>
              )}
            </ul>
          )
        }
      </Loaded>
    </>
  );
}

async function find(words: string, type: string | undefined, signal: AbortSignal) {
  const found = await Promise.all([byId(words, signal), byWords(words, type, signal)]);
  const fitting = found
    .flat()
    .filter((one) => one.state === 'held' && one.type === (type ?? one.type));
  return [...new Map(fitting.map((record) => [record.id, record])).values()];
}

async function byId(words: string, signal: AbortSignal): Promise<RecordSummary[]> {
  if (!/^[0-9a-f]{6,32}$/i.test(words)) return [];
  return api.facts(words, signal).then(
    (facts) => [facts],
    (error) => (isAbsence(error) ? [] : Promise.reject(error)),
  );
}

async function byWords(words: string, type: string | undefined, signal: AbortSignal) {
  if (words === '') return (await api.records({ type, limit: SHOWN + 1 }, signal)).items;
  if (!SILENT_TYPES.includes(type ?? '')) {
    const { items } = await api.search({ q: words, type, limit: 200 }, signal);
    return items.map((hit) => hit.record);
  }
  const wanted = words.toLowerCase().split(/\s+/);
  const { items } = await api.records({ type, limit: NEWEST }, signal);
  return items.filter(({ title, models }) => {
    const text = [title, ...models].join(' ').toLowerCase();
    return wanted.every((word) => text.includes(word));
  });
}
