import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { LAYERS, type Layer } from '../../../src/contract/kinds/register/vocabulary.ts';
import { LAYER_GUIDES } from '../../../src/process/architecture/layers.ts';
import { api, type LayerFigures } from '../../api.ts';
import { useAddress } from '../../ui/address.ts';
import { useLoading } from '../../ui/loading.ts';
import { Loaded } from '../../ui/states.tsx';
import { TokenGate } from '../../ui/token-gate.tsx';
import { About, Section } from '../frame.tsx';
import { Figures, History, HowToCheck, WhatItIs } from './doors.tsx';

const LEAD =
  'Each layer of this server, as it is now. Every figure was read when you opened the page.';
const DOORS = ['What it is', 'How it stands now', 'Its history', 'How to check it'] as const;
const PUBLIC = LAYERS.filter((layer) => layer !== 'operations');

export function ReadoutPage() {
  const loading = useLoading(api.readout, []);
  const [operations, setOperations] = useState<LayerFigures>();
  return (
    <About title="Readout" lead={LEAD}>
      {PUBLIC.map((layer) => (
        <Section key={layer} id={layer} title={LAYER_GUIDES[layer].name}>
          <Doors layer={layer}>
            <Loaded loading={loading} what="its figures">
              {(all) => <Figures figures={all.find((one) => one.layer === layer)?.figures ?? []} />}
            </Loaded>
          </Doors>
        </Section>
      ))}
      <Section id="operations" title={LAYER_GUIDES.operations.name}>
        {operations ? (
          <Doors layer="operations">
            <Figures figures={operations.figures} />
          </Doors>
        ) : (
          <TokenGate what="Operations" unlock={api.operationsReadout} onUnlocked={setOperations} />
        )}
      </Section>
      <AnyRecord />
    </About>
  );
}

function Doors({ layer, children }: { layer: Layer; children: ComponentChildren }) {
  const [open, setOpen] = useState(1);
  const behind = [
    <WhatItIs layer={layer} />,
    children,
    <History layer={layer} />,
    <HowToCheck layer={layer} />,
  ];
  return (
    <>
      <fieldset class="toggles readout-doors" aria-label={`${LAYER_GUIDES[layer].name}: its doors`}>
        {DOORS.map((name, at) => (
          <button key={name} type="button" aria-pressed={at === open} onClick={() => setOpen(at)}>
            {name}
          </button>
        ))}
      </fieldset>
      {behind[open]}
    </>
  );
}

function AnyRecord() {
  const { query, adjust } = useAddress();
  function onSubmit(event: SubmitEvent) {
    event.preventDefault();
    const typed = String(new FormData(event.currentTarget as HTMLFormElement).get('record'));
    // People paste a record's whole address too.
    adjust({ record: /\b[0-9a-f]{32}\b/i.exec(typed)?.[0] ?? typed.trim() });
  }
  return (
    <Section id="record" title="Any record">
      <form class="row" onSubmit={onSubmit}>
        <label class="field">
          <span>Its id, the start of one, or its address</span>
          <input name="record" required size={40} defaultValue={query.record ?? ''} />
        </label>
        <button type="submit" class="primary">
          Check it
        </button>
      </form>
      {query.record && <Checking key={query.record} id={query.record} />}
    </Section>
  );
}

function Checking({ id }: { id: string }) {
  return (
    <Loaded loading={useLoading(() => import('./any-record.tsx'), [])} what="the verifier">
      {({ Checked }) => <Checked id={id} />}
    </Loaded>
  );
}
