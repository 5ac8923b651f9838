// What is drawn with the points: the regions' outlines and names, and the box of a selection.
import type { Spot, View } from '../../ui/field/points.ts';
import type { Sheet } from './camera.ts';
import { type Chart, titleOf } from './chart.ts';
import type { Box } from './selection.ts';

const MOST_OUTLINES = 400;
const MOST_NAMES = 40;
/** Where so few regions are in sight, even a small one has its name. */
const ALWAYS_NAMED = 10;
/** In pixels. `letter` is about the width of one. */
const NAME = { widest: 176, height: 20, letter: 7.5, padding: 14 };

interface Props {
  readonly chart: Chart;
  readonly sheet: Sheet;
  readonly view: View;
}

function inSight({ chart, sheet, view }: Props) {
  return chart.regions.flatMap((region, place) => {
    const { x, y } = sheet.drawn(region, view);
    const radius = region.radius * sheet.side * view.scale;
    const isOut =
      x < -radius || y < -radius || x > sheet.width + radius || y > sheet.height + radius;
    return isOut ? [] : [{ region, place, x, y, radius }];
  });
}

/** Only a topic has an edge. A region of meaning shades into the next. */
export function Outlines(props: Props) {
  if (props.chart.by !== 'topic') return null;
  return (
    <svg class="atlas-outlines" aria-hidden="true">
      {inSight(props)
        .slice(0, MOST_OUTLINES)
        .map(({ place, x, y, radius }) => (
          <circle key={place} cx={x} cy={y} r={radius + 2} />
        ))}
    </svg>
  );
}

/** The largest regions' names, as far as they keep apart. The list beside the map has them all. */
export function Names(props: Props) {
  const { chart, sheet } = props;
  const visible = inSight(props);
  const placed: (Spot & { place: number; text: string; width: number })[] = [];
  for (const { region, place, x: middle, y: centre, radius } of visible) {
    if (placed.length === MOST_NAMES) break;
    const text = titleOf(chart, region).slice(0, 80);
    const width = Math.min(NAME.widest, text.length * NAME.letter + NAME.padding);
    const x = Math.max(width / 2, Math.min(middle, sheet.width - width / 2));
    // It stands on the region's upper edge, where it hides least, for as long as that is in sight.
    const edge = centre - radius * (chart.by === 'topic' ? 1 : 0.8) - NAME.height / 4;
    const y = Math.min(centre, Math.max(NAME.height, edge));
    const isClear = placed.every(
      (other) =>
        Math.abs(other.y - y) > 1.5 * NAME.height ||
        Math.abs(other.x - x) > (other.width + width) / 2,
    );
    const isWorthIt = radius > NAME.height || visible.length <= ALWAYS_NAMED;
    if (isClear && isWorthIt && sheet.holds({ x: middle, y }))
      placed.push({ place, text, width, x, y });
  }
  return (
    <div class="atlas-names" aria-hidden="true">
      {placed.map(({ place, text, x, y }) => (
        <bdi key={place} class="one-line" style={{ left: `${x}px`, top: `${y}px` }}>
          {text}
        </bdi>
      ))}
    </div>
  );
}

export function BoxMark({ box, sheet, view }: Omit<Props, 'chart'> & { box: Box }) {
  const from = sheet.drawn({ x: box[0], y: box[1] }, view);
  const to = sheet.drawn({ x: box[2], y: box[3] }, view);
  const [width, height] = [`${to.x - from.x}px`, `${to.y - from.y}px`];
  return (
    <div class="atlas-box" style={{ left: `${from.x}px`, top: `${from.y}px`, width, height }} />
  );
}
