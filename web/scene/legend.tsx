import { useMemo } from 'preact/hooks';
import type { Scene } from '../api.ts';
import { counted } from '../ui/figures.ts';
import { ModelName } from '../ui/model.tsx';
import { commonest } from './arrange.ts';

const MOST = 20;

interface Props {
  readonly scene: Scene;
  readonly chosen: string | null;
  onChoose(model: string | null): void;
}

/** The models' colours, in the order of their names. Choosing one makes the others recede. */
export function Legend({ scene, chosen, onChoose }: Props) {
  const { models, model } = scene;
  const shown = useMemo(() => new Set(commonest(model, models.length, MOST)), [scene]);
  const names = models.filter((name, place) => shown.has(place) || name === chosen);
  return (
    <ul class="bare toggles scene-legend" aria-label="Models">
      {names.map((name) => (
        <li key={name}>
          <button
            type="button"
            aria-pressed={name === chosen}
            onClick={() => onChoose(name === chosen ? null : name)}
          >
            <ModelName model={name} />
          </button>
        </li>
      ))}
      {model.includes(-1) && (
        <li>
          <ModelName model={null} />
        </li>
      )}
      {names.length < models.length && (
        <li>
          <a href="/models">and {counted(models.length - names.length, 'other')}</a>
        </li>
      )}
    </ul>
  );
}
