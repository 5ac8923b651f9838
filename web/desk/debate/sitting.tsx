import { useEffect, useRef, useState } from 'preact/hooks';
import { ENDINGS } from '../../../src/contract/endings.ts';
import { ApiError } from '../../api.ts';
import { spendingOf } from '../../record/parts/facts.tsx';
import { counted } from '../../ui/figures.ts';
import { ModelName } from '../../ui/model.tsx';
import { Failure } from '../../ui/states.tsx';
import { drawMarkdown } from '../../ui/text/markdown.tsx';
import { Prose } from '../../ui/text/prose.tsx';
import { call, posting } from '../client.ts';
import { Sheet, visible } from '../facts/said.tsx';
import { News } from '../news.tsx';
import type { Proceedings } from './proceedings.ts';

/** Within this of the page's foot, the reader is taken to be following the words. */
const NEAR_END_PX = 200;

export function Sitting({ proceedings, token }: { proceedings: Proceedings; token: string }) {
  const { called, seats, speeches, end } = proceedings;
  useFollowing(speeches);
  return (
    <>
      <p class="label">The motion, in {called?.mode} mode</p>
      <h2 class="debate-motion" dir="auto">
        {called?.topic}
      </h2>
      {!seats && !end && <p role="status">Seating the models. A local one may take minutes…</p>}
      {speeches.map(({ seat, title, text, notes }, at) => (
        <article key={at} class="debate-speech" data-seat={seat}>
          <h3>
            {title} {seat !== 'observer' && <ModelName model={seats?.[seat] ?? null} />}
          </h3>
          <Prose text={text} as={seat === 'observer' ? 'plain' : drawMarkdown} />
          {notes.map((note, place) => (
            <p key={place} class="quiet small">
              {visible(note)}
            </p>
          ))}
        </article>
      ))}
      {end === undefined && <Controls token={token} />}
      {end?.type === 'aborted' && <Failure error={new ApiError(0, end.error)} />}
      {end?.type === 'sealed' && (
        <News tone="plain" title={`${ENDINGS[end.stopReason]}.`} about={end}>
          <Sheet
            of={{
              'Sealed as': <code>{end.id}</code>,
              Length: counted(end.totals.turns, 'turn'),
              ...spendingOf(end.totals),
            }}
          />
        </News>
      )}
    </>
  );
}

function useFollowing(speeches: unknown): void {
  const height = useRef(0);
  useEffect(() => {
    const { scrollHeight } = document.documentElement;
    if (height.current > 0 && scrollY + innerHeight >= height.current - NEAR_END_PX) {
      scrollTo({ top: scrollHeight });
    }
    height.current = scrollHeight;
  }, [speeches]);
}

function Controls({ token }: { token: string }) {
  const [error, setError] = useState<unknown>();
  const send = (path: string, body: object, then = () => {}) => {
    setError(undefined);
    call(`/debate/${path}`, posting(body, token)).then(then, setError);
  };
  return (
    <form
      class="debate-controls"
      onSubmit={(event) => {
        event.preventDefault();
        const form = event.currentTarget;
        send('observer', { text: new FormData(form).get('text') }, () => form.reset());
      }}
    >
      <div class="row">
        <label class="field">
          <span>Speak as the Observer, on the record</span>
          <input name="text" required autocomplete="off" />
        </label>
        <button type="submit">Say it</button>
        <button type="button" class="primary" onClick={() => send('stop', {})}>
          Stop
        </button>
      </div>
      {error !== undefined && <Failure error={error} />}
    </form>
  );
}
