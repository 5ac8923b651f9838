import {
  FIELD_LABELS,
  FIELDS,
  REGISTERS,
  type Register,
} from '../../../src/contract/kinds/register/vocabulary.ts';
import { api, type RegisterEntry } from '../../api.ts';
import { Paged } from '../../record/parts/paged.tsx';
import { dayOf } from '../../ui/figures.ts';
import { useLoading } from '../../ui/loading.ts';
import { Loaded } from '../../ui/states.tsx';
import { Section } from '../frame.tsx';

const TITLES: Record<Register, string> = {
  decision: 'Decisions',
  disclosure: 'Wrong claims',
  question: 'Questions',
  review: 'Outside reviews',
};
const GIST_LENGTH = 240;

export function Registers() {
  return (
    <Loaded loading={useLoading((signal) => api.registers({}, signal), [])} what="the registers">
      {(all) =>
        REGISTERS.map((register) => {
          const entries = all.filter((entry) => entry.register === register);
          return (
            <Section key={register} title={TITLES[register]}>
              {entries.length === 0 ? (
                <p class="quiet">
                  None is entered. The keeper can, with <code>onrecord register {register}</code>.
                </p>
              ) : (
                <Paged items={entries} noun={register}>
                  {(shown) => (
                    <ul class="bare about-list">
                      {shown.map((entry) => (
                        <Entry key={entry.id} register={register} entry={entry} />
                      ))}
                    </ul>
                  )}
                </Paged>
              )}
            </Section>
          );
        })
      }
    </Loaded>
  );
}

function Entry({ register, entry }: { register: Register; entry: RegisterEntry }) {
  const { id, title, status, layer, changedAt, fields } = entry;
  return (
    <li>
      <a class="evidence" href={`/records/${id}`}>
        {title ?? 'Not in this copy of the archive'}
      </a>{' '}
      <span class="tag">{status}</span>{' '}
      <span class="quiet small">
        {layer} · {dayOf(changedAt)}
      </span>
      {FIELDS[register].map(
        (field) =>
          fields[field] && (
            <p key={field} class="quiet">
              {FIELD_LABELS[field]}: <bdi>{gistOf(fields[field])}</bdi>
            </p>
          ),
      )}
    </li>
  );
}

function gistOf(text: string): string {
  return text.length > GIST_LENGTH ? `${text.slice(0, GIST_LENGTH)}…` : text;
}
