import { useMemo } from 'preact/hooks';
import type { Scene } from '../api.ts';
import { useAddress } from '../ui/address.ts';
import { RecordField } from '../ui/field/record-field.tsx';
import { counted, whole } from '../ui/figures.ts';
import { modelColour } from '../ui/model-colour.ts';
import { useWidth } from '../ui/width.ts';
import { arrange, coloursOf, ORDERS } from './arrange.ts';
import type { Arrangement, Caption } from './arrangement.ts';
import { Legend } from './legend.tsx';

/** The address holds the arrangement and the chosen model. */
export function SceneView({ scene }: { scene: Scene }) {
  const { query, adjust } = useAddress();
  const usual = scene.topics.length > 0 ? 'topic' : 'time';
  const order = ORDERS.find((one) => one === query.by) ?? usual;
  const chosen = scene.models.find((one) => one === query.model) ?? null;

  const [frame, width] = useWidth();
  const arrangement = useMemo(
    () => width > 0 && arrange(scene, order, width),
    [scene, order, width],
  );
  return (
    <section class="scene" aria-label="Every conversation">
      <div class="scene-bar">
        <p>
          <strong>{counted(scene.position.length, 'conversation')}.</strong>{' '}
          {arrangement &&
            `Each is a point, coloured by its first model and ${arrangement.reading}.`}
        </p>
        <fieldset class="toggles">
          <legend class="unseen">Arrange by</legend>
          {ORDERS.map((by) => (
            <button
              key={by}
              type="button"
              aria-pressed={by === order}
              onClick={() => adjust({ by })}
            >
              By {by}
            </button>
          ))}
        </fieldset>
      </div>
      <div ref={frame}>
        {arrangement && (
          <Field scene={scene} arrangement={arrangement} width={width} chosen={chosen} />
        )}
      </div>
      <Legend scene={scene} chosen={chosen} onChoose={(model) => adjust({ model })} />
    </section>
  );
}

interface FieldProps {
  readonly scene: Scene;
  readonly arrangement: Arrangement;
  readonly width: number;
  readonly chosen: string | null;
}

function Field({ scene, arrangement, width, chosen }: FieldProps) {
  const { height, places, size, captions, baseline, reading } = arrangement;
  const palette = useMemo(() => [...scene.models, null].map(modelColour), [scene]);
  const colours = useMemo(() => coloursOf(scene), [scene]);
  const entry = useMemo(() => places.map((_, i) => (i % 2 ? height : width) / 2), [scene]);
  const faint = useMemo(() => {
    const place = chosen === null ? undefined : scene.models.indexOf(chosen);
    return place === undefined ? undefined : colours.map((colour) => Number(colour !== place));
  }, [colours, chosen]);
  return (
    <RecordField
      {...{ width, height, places, entry, size, palette, colours, faint }}
      positions={scene.position}
      label={`${counted(colours.length, 'conversation')}, ${reading}`}
    >
      <div key={reading} class="scene-captions">
        {baseline !== undefined && <div class="scene-axis" style={{ top: `${baseline}px` }} />}
        {captions.map((caption, i) => (
          <CaptionView key={i} {...caption} />
        ))}
      </div>
    </RecordField>
  );
}

function CaptionView({ x, y, width, text, count, href, isEvidence, isTick }: Caption) {
  const Words = href ? 'a' : 'span';
  const style = { left: `${x - width / 2}px`, top: `${y}px`, width: `${width}px` };
  return (
    <p class="scene-caption" data-tick={isTick} data-roomy={width > 200} style={style}>
      <Words
        {...(href && { href, title: text, class: 'title-link' })}
        dir="auto"
        data-evidence={isEvidence}
      >
        {breakable(text)}
      </Words>
      {count !== undefined && whole(count)}
    </p>
  );
}

/** Names such as `theory_of_mind` then wrap between their words. */
function breakable(text: string) {
  return text.split(/(?<=[_/])/).flatMap((word, i) => [word, <wbr key={i} />]);
}
