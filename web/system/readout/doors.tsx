import type { Layer } from '../../../src/contract/kinds/register/vocabulary.ts';
import { LAYER_GUIDES } from '../../../src/process/architecture/layers.ts';
import { RESPONSIBILITIES } from '../../../src/process/architecture/responsibilities/index.ts';
import { api, type LayerFigures } from '../../api.ts';
import { Facts, momentOf } from '../../record/parts/facts.tsx';
import { Paged } from '../../record/parts/paged.tsx';
import { dayOf, whole } from '../../ui/figures.ts';
import { useLoading } from '../../ui/loading.ts';
import { Loaded } from '../../ui/states.tsx';
import { Promises } from '../model/responsibility.tsx';

export function WhatItIs({ layer }: { layer: Layer }) {
  const { is, responsibilities } = LAYER_GUIDES[layer];
  return (
    <>
      <p>{is}</p>
      {RESPONSIBILITIES.filter(({ id }) => responsibilities.includes(id)).map((one) => (
        <div key={one.id}>
          <h3>
            <a href={`/system#${one.id}`}>{one.name}</a>
          </h3>
          <Promises of={one} />
        </div>
      ))}
    </>
  );
}

export function Figures({ figures }: Pick<LayerFigures, 'figures'>) {
  const shown = figures.map(({ name, value }) => [name, worded(value)]);
  return <Facts layout="readout-figures" of={Object.fromEntries(shown)} />;
}

function worded(value: number | string | null) {
  if (typeof value === 'number') return whole(value);
  if (value === null) return 'None yet';
  if (/^\d{4}-\d\d-\d\dT/.test(value)) return momentOf(value);
  return value.length > 20 ? <code title={value}>{value.slice(0, 12)}</code> : value;
}

/** That of Operations names nothing. */
export function History({ layer }: { layer: Layer }) {
  const loading = useLoading((signal) => api.history({ layer }, signal), [layer]);
  return (
    <Loaded loading={loading} what="its history">
      {([{ events } = { events: [] }]) =>
        events.length === 0 ? (
          <p class="quiet">The registers hold nothing about this layer.</p>
        ) : (
          <Paged items={events} noun="event">
            {(shown) => (
              <ol class="bare about-list">
                {shown.map(({ id, register, status, loggedAt, title }) => (
                  <li key={id}>
                    <span class="quiet">{dayOf(loggedAt)}</span> <span class="tag">{register}</span>{' '}
                    {status}
                    {layer !== 'operations' && (
                      <p>
                        <a class="evidence" href={`/records/${id}`}>
                          {title ?? 'Not in this copy of the archive'}
                        </a>
                      </p>
                    )}
                  </li>
                ))}
              </ol>
            )}
          </Paged>
        )
      }
    </Loaded>
  );
}

export function HowToCheck({ layer }: { layer: Layer }) {
  return (
    <ol class="about-steps">
      {LAYER_GUIDES[layer].checks.map(({ how, command }) => (
        <li key={command}>
          {how}
          <pre>{command.replace('$URL', location.origin)}</pre>
        </li>
      ))}
    </ol>
  );
}
