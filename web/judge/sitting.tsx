import { useEffect, useRef, useState } from 'preact/hooks';
import { CHOICES } from '../../src/assurance/profiles/judgment.ts';
import {
  Choice,
  type Judgment,
  MAX_REASON_LENGTH,
  type Response,
} from '../../src/contract/kinds/judgment.ts';
import { api } from '../api.ts';
import { useLoading } from '../ui/loading.ts';
import { Failure } from '../ui/states.tsx';
import { keep } from './device.ts';
import type { Pair } from './draw.ts';
import { ForkView } from './fork.tsx';
import { SaveButton } from './kept.tsx';
import { signJudgment } from './sign.ts';

interface Props {
  readonly pair: Pair;
  onKept(judgment: Judgment): void;
  onNext(): void;
}

/** One pair, from reading it to having signed. Until then nothing on the page names its records. */
export function Sitting({ pair: { fork, shown }, onKept, onNext }: Props) {
  const [choice, setChoice] = useState<Choice>();
  const [signing, setSigning] = useState<{ judgment?: Judgment; error?: unknown } | 'busy'>({});
  const { judgment, error } = signing === 'busy' ? {} : signing;

  async function sign(event: Event, form: HTMLFormElement) {
    event.preventDefault();
    if (choice === undefined) return;
    setSigning('busy');
    try {
      const signed = await signJudgment({ shown, choice }, String(new FormData(form).get('why')));
      await keep(signed);
      setSigning({ judgment: signed });
      onKept(signed);
    } catch (failure) {
      setSigning({ error: failure });
    }
  }

  const about = (side: number) => shown[side] && <Author response={shown[side]} />;
  return (
    <>
      <ForkView fork={fork} choice={choice} about={judgment && about} />
      {judgment ? (
        <Signed judgment={judgment} onNext={onNext} />
      ) : (
        <form class="measure judge-form" onSubmit={(event) => sign(event, event.currentTarget)}>
          <fieldset>
            <legend>
              <h2>Your judgment</h2>
            </legend>
            {Choice.options.map((one) => (
              <label key={one} class="tick">
                <input type="radio" name="choice" required onChange={() => setChoice(one)} />
                {CHOICES[one]}
              </label>
            ))}
          </fieldset>
          <label class="field">
            <span>Why? If you hand this in, it becomes part of the record.</span>
            <textarea
              name="why"
              rows={3}
              required
              maxLength={MAX_REASON_LENGTH}
              onInput={refuseBlank}
            />
          </label>
          <p class="row">
            <button type="submit" class="primary" disabled={signing === 'busy'}>
              Sign on this device
            </button>
            <button type="button" onClick={onNext}>
              Skip this pair
            </button>
          </p>
          {error !== undefined && <Failure error={error} />}
        </form>
      )}
    </>
  );
}

function refuseBlank({ currentTarget: field }: { currentTarget: HTMLTextAreaElement }): void {
  field.setCustomValidity(field.value.trim() === '' ? 'Say why, in a few words.' : '');
}

function Author({ response: { id, message } }: { response: Response }) {
  const facts = useLoading((signal) => api.facts(id, signal), [id]);
  const model = facts.state === 'ready' ? facts.value.models[0] : undefined;
  return <a href={`/records/${id}#m${message}`}>{model ?? `Record ${id.slice(0, 8)}`}</a>;
}

function Signed({ judgment, onNext }: { judgment: Judgment; onNext(): void }) {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => heading.current?.focus(), []);
  return (
    <section class="measure judge-form">
      <h2 ref={heading} tabIndex={-1}>
        Signed: {CHOICES[judgment.choice].toLowerCase()}
      </h2>
      <p class="quiet">
        It is kept in this browser, and has been sent nowhere. Each response now links to its
        record.
      </p>
      <p class="row">
        <button type="button" class="primary" onClick={onNext}>
          Judge another pair
        </button>
        <SaveButton judgments={[judgment]}>Save this judgment</SaveButton>
      </p>
    </section>
  );
}
