import { MEANINGS } from '../../src/assurance/statements.ts';
import type { Check, Verification } from '../../src/assurance/verdict.ts';
import { describeWithheld } from '../../src/assurance/withheld-report.ts';
import './verdict.css';

interface Props {
  readonly verification: Verification;
}

/** The verdict, with whose key it rests on. */
export function VerdictLine({
  verification: { verdict, key },
  hasPin,
}: Props & { hasPin: boolean }) {
  return (
    <div class="verdict" data-status={verdict} role="status">
      <strong>{verdict}</strong>
      <p>
        {MEANINGS[verdict]}{' '}
        {key && (
          <span class="quiet">
            {keyNote(key.pinned, hasPin)}: <code>{key.fingerprint}</code>
          </span>
        )}
      </p>
    </div>
  );
}

function keyNote(isPinned: boolean, hasPin: boolean): string {
  if (isPinned || hasPin)
    return `The log's key is ${isPinned ? '' : 'not '}the one that you pinned`;
  return "The log's key is not pinned, so anyone could have made it";
}

/** The checks that kept it from a better verdict. A long report would put them out of sight. */
export function VerdictReasons({ verification: { verdict, checks } }: Props) {
  if (verdict === 'pass') return null;
  const deciding = verdict === 'partial' ? 'skipped' : verdict;
  return (
    <div class="verdict-reasons">
      <Checks checks={checks.filter(({ status }) => status === deciding)} />
    </div>
  );
}

/** All that the verifier said, in its own sentences. */
export function VerdictReport({ verification }: Props) {
  const { claims, established, notEstablished, checks, withheld } = verification;
  return (
    <div class="verdict-report">
      <Statements title="The record claims" items={claims} />
      <Statements title="Established" items={established} />
      <Statements title="Not established" items={notEstablished} />
      {withheld && <Statements title="Withheld" items={describeWithheld(withheld)} />}
      <div class="verdict-checks">
        <h2 class="label">Checks</h2>
        <Checks checks={checks} />
      </div>
    </div>
  );
}

function Checks({ checks }: { checks: readonly Check[] }) {
  return (
    <ul class="bare verdict-rows">
      {checks.map(({ code, status, detail }) => (
        <li data-status={status}>
          <b>{status}</b>
          <code>{code}</code>
          <bdi>{detail}</bdi>
        </li>
      ))}
    </ul>
  );
}

function Statements({ title, items }: { title: string; items: readonly string[] }) {
  return (
    <div class="verdict-statements">
      <h2 class="label">{title}</h2>
      {items.length === 0 && <p>Nothing.</p>}
      <ul class="bare">
        {items.map((item) => (
          <li>{item}</li>
        ))}
      </ul>
    </div>
  );
}
