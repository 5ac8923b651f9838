import type { ComponentChildren } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { whole } from '../../ui/figures.ts';
import { useAnchor, useTarget } from '../anchors.ts';

const STEP = 60;
/** The first step is drawn so many at a frame, and so the top of the page comes soon. */
const AT_ONCE = 20;
const BEFORE_TARGET = 5;

/** One step of a conversation. */
export interface Entry {
  /** The places of the messages that it shows. */
  readonly messages: readonly number[];
  draw(): ComponentChildren;
}

/** Draws only a stretch of a conversation: its start, or around the message that a link names. */
export function Thread({ entries }: { entries: readonly Entry[] }) {
  const anchor = useAnchor();
  const target = useTarget();
  const at = useMemo(
    () => (target === undefined ? -1 : entries.findIndex((one) => one.messages.includes(target))),
    [entries, target],
  );
  const around = at < STEP ? 0 : at - BEFORE_TARGET;
  const [widened, setWidened] = useState({ around, start: around, end: around + STEP });
  const { start, end } =
    widened.around === around ? widened : { start: around, end: around + STEP };
  const last = entries.at(-1)?.messages[0];

  const [drawn, setDrawn] = useState(AT_ONCE);
  const isFilling = drawn < Math.min(STEP, entries.length);
  useEffect(() => {
    if (isFilling) setDrawn(drawn + AT_ONCE);
  }, [isFilling, drawn]);

  useEffect(() => {
    const element = target === undefined ? null : document.getElementById(anchor(target));
    element?.scrollIntoView();
    element?.focus({ preventScroll: true });
  }, [target]);

  return (
    <div class="record-thread">
      {target !== undefined && at < 0 && <p class="notice">This record has no message {target}.</p>}
      {start > 0 && (
        <p class="pager">
          <button
            type="button"
            onClick={() => setWidened({ around, start: Math.max(0, start - STEP), end })}
          >
            Show earlier ({whole(start)})
          </button>
          <a href={`#${anchor(entries[0]?.messages[0] ?? 0)}`}>Go to the start</a>
        </p>
      )}
      {entries.slice(start, isFilling && target === undefined ? drawn : end).map((entry, i) => (
        <Drawn key={start + i} entry={entry} />
      ))}
      {end < entries.length && (
        <p class="pager">
          <button type="button" onClick={() => setWidened({ around, start, end: end + STEP })}>
            Show later ({whole(entries.length - end)})
          </button>
          {last !== undefined && <a href={`#${anchor(last)}`}>Go to the end</a>}
        </p>
      )}
    </div>
  );
}

function Drawn({ entry }: { entry: Entry }) {
  return <>{useMemo(() => entry.draw(), [entry])}</>;
}
