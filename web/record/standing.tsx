import { Fold } from '../ui/fold.tsx';
import { Failure } from '../ui/states.tsx';
import { Honesty } from '../verify/honesty.tsx';
import { KeyForm } from '../verify/key-form.tsx';
import { VerdictLine, VerdictReport } from '../verify/verdict.tsx';
import type { Fetched } from './fetch-checked.ts';

interface Props {
  readonly fetched: Fetched;
  readonly pinned: string | undefined;
  readonly isOpen: boolean;
  onPin(key: string | undefined): void;
  onAsk(): void;
}

/** What the reader's own browser made of the record, or why it made nothing. */
export function Standing({ fetched: { bundle, trouble }, pinned, isOpen, onPin, onAsk }: Props) {
  const form = <KeyForm pinned={pinned} onPin={onPin} />;
  if (bundle === undefined) {
    return (
      <section class="record-standing" aria-label="The verdict">
        <div class="verdict" role="status">
          <strong>Not checked</strong>
          <p>What follows is the server's word. {!trouble && 'Its bundle is large.'}</p>
        </div>
        {trouble ? (
          <Failure error={trouble} />
        ) : (
          <button type="button" onClick={onAsk}>
            Fetch the bundle and check it
          </button>
        )}
        {pinned !== undefined && form}
      </section>
    );
  }
  const { verification } = bundle;
  return (
    <section class="record-standing" aria-label="The verdict">
      <VerdictLine verification={verification} hasPin={bundle.hasPin} />
      <Fold
        summary="Checked in your browser, by this server's code. See what that establishes, or pin a key"
        open={isOpen || verification.verdict === 'fail'}
      >
        {() => (
          <>
            <p class="small measure">
              <Honesty />
            </p>
            {form}
            <VerdictReport verification={verification} />
          </>
        )}
      </Fold>
    </section>
  );
}
