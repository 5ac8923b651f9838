import { useMemo } from 'preact/hooks';
import { type Atlas, api, type Scene } from '../../api.ts';
import { useAddress } from '../../ui/address.ts';
import { counted } from '../../ui/figures.ts';
import { useLoading } from '../../ui/loading.ts';
import { NoneYet } from '../../ui/none-yet.tsx';
import { Failure, Loaded } from '../../ui/states.tsx';
import { AtlasFrame } from '../frame.tsx';
import { byMeaning, byTopic } from './chart.ts';
import { MapView, UNSELECTED } from './map-view.tsx';
import '../../scene/scene.css';
import './map.css';

/** A map by topic can still be drawn where the one by meaning fails. */
type Meaning = PromiseSettledResult<Atlas>;

export function MapPage() {
  const loading = useLoading(async (signal) => {
    const [scene, [meaning]] = await Promise.all([
      api.scene({}, signal),
      Promise.allSettled([api.atlas({}, signal)]),
    ]);
    return { scene, meaning };
  }, []);
  return (
    <AtlasFrame lead="Every conversation is a point, in the colour of its first model.">
      <Loaded loading={loading} what="the map">
        {(loaded) =>
          loaded.scene.position.length === 0 ? (
            <NoneYet what="conversations" />
          ) : (
            <Charted {...loaded} />
          )
        }
      </Loaded>
    </AtlasFrame>
  );
}

function Charted({ scene, meaning }: { scene: Scene; meaning: Meaning }) {
  const { query, adjust } = useAddress();
  const atlas =
    meaning.status === 'fulfilled' && meaning.value.position.length > 0 ? meaning.value : undefined;
  const shown = query.by === 'topic' ? undefined : atlas;
  const chart = useMemo(() => (shown ? byMeaning(shown, scene) : byTopic(scene)), [scene, shown]);
  const option = (by: string, title: string) => (
    <button
      type="button"
      aria-pressed={by === chart.by}
      onClick={() => adjust({ ...UNSELECTED, by })}
    >
      {title}
    </button>
  );
  return (
    <>
      {meaning.status === 'rejected' && <Failure error={meaning.reason} />}
      <div class="scene">
        <div class="scene-bar atlas-bar">
          <p>
            <strong>{counted(chart.positions.length, 'conversation')}.</strong>{' '}
            {shown ? (
              <HowMeant atlas={shown} />
            ) : (
              'Each circle is a topic, with a cluster for each model.'
            )}{' '}
            {!atlas && meaning.status === 'fulfilled' && (
              <>
                For a map by meaning, run <code>onrecord embed</code>.
              </>
            )}
          </p>
          {atlas && (
            <fieldset class="toggles">
              <legend class="unseen">Arrange by</legend>
              {option('meaning', 'By meaning')}
              {option('topic', 'By topic and model')}
            </fieldset>
          )}
        </div>
      </div>
      <MapView chart={chart} scene={scene} />
    </>
  );
}

function HowMeant({ atlas: { coverage } }: { atlas: Atlas }) {
  return (
    <>
      Near points are alike, by the vectors of <bdi>{coverage.model}</bdi>. The width of a gap means
      little.
      {coverage.pending > 0 &&
        ` Left out until they are embedded: ${counted(coverage.pending, 'conversation')}.`}
    </>
  );
}
