import { useMemo, useRef } from 'preact/hooks';
import type { Scene } from '../../api.ts';
import { Legend } from '../../scene/legend.tsx';
import { type Changes, useAddress } from '../../ui/address.ts';
import { counted } from '../../ui/figures.ts';
import { ModelName } from '../../ui/model.tsx';
import { modelColour } from '../../ui/model-colour.ts';
import { useWidth } from '../../ui/width.ts';
import { Sheet } from './camera.ts';
import { type Chart, titleOf } from './chart.ts';
import { Regions, Selected } from './lists.tsx';
import { pointsIn, readBox, writeNumbers } from './selection.ts';
import { Stage } from './stage.tsx';

const TALLEST = 580;
export const UNSELECTED = { box: null, region: null, page: null };

/** The address holds the selection, so it is still there after a visit to one of its records. */
export function MapView({ chart, scene }: { chart: Chart; scene: Scene }) {
  const { query, adjust } = useAddress();
  const [frame, width] = useWidth();
  const heading = useRef<HTMLHeadingElement>(null);
  const sheet = useMemo(() => new Sheet(width, Math.min(TALLEST, width)), [width]);
  const palette = useMemo(() => [...scene.models, null].map(modelColour), [scene]);

  const box = readBox(query.box);
  const region = chart.regions[Number(query.region)];
  const model = scene.models.find((name) => name === query.model);
  const selected = useMemo(
    () =>
      pointsIn(chart, {
        box,
        region: region && chart.regions.indexOf(region),
        colour: model === undefined ? undefined : scene.models.indexOf(model),
      }),
    [chart, query.box, region, model],
  );

  /** For a button of the list, which goes when it is pressed. */
  function replaceList(changes: Changes) {
    adjust({ ...UNSELECTED, ...changes });
    heading.current?.focus({ preventScroll: true });
  }

  const unselected = chart.by === 'topic' ? 'Topics' : 'Regions, by their most typical record';
  return (
    <div class="atlas">
      <div ref={frame} class="scene">
        {width > 0 && (
          <Stage
            {...{ chart, sheet, palette, selected, box }}
            onBox={(drawn) => adjust({ ...UNSELECTED, box: writeNumbers(drawn) })}
          />
        )}
        <Legend
          scene={scene}
          chosen={model ?? null}
          onChoose={(name) => adjust({ model: name, page: null })}
        />
      </div>
      <section class="atlas-side" aria-labelledby="atlas-side">
        <header>
          <h2 id="atlas-side" class="label" tabIndex={-1} ref={heading} aria-live="polite">
            {selected ? `${counted(selected.length, 'conversation')} selected` : unselected}
          </h2>
          {selected && (
            <button type="button" onClick={() => replaceList({ model: null })}>
              Clear
            </button>
          )}
        </header>
        <div class="atlas-list">
          {region && (
            <p class="one-line atlas-terms">
              {chart.by === 'topic' ? 'On' : 'Around'} <bdi>{titleOf(chart, region)}</bdi>
            </p>
          )}
          {model && (
            <p class="one-line atlas-terms">
              <ModelName model={model} />
            </p>
          )}
          {selected ? (
            <Selected chart={chart} points={selected} />
          ) : (
            <Regions chart={chart} onChoose={(place) => replaceList({ region: place })} />
          )}
        </div>
      </section>
    </div>
  );
}
