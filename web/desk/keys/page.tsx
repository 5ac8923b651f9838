import { useState } from 'preact/hooks';
import { currentKeys, type EnrolledKey } from '../../../src/assurance/desk/authority.ts';
import type { Changed, Sealed } from '../../../src/process/desk/gate-requests.ts';
import { Page } from '../../ui/page.tsx';
import { Loaded } from '../../ui/states.tsx';
import type { Overview } from '../client.ts';
import { kindOfKey } from '../facts/key.tsx';
import { Signal, visible } from '../facts/said.tsx';
import { type OnResult, Progress, TouchButton, useGesture } from '../gesture.tsx';
import { Answer } from '../news.tsx';
import { useOverview } from '../overview.ts';
import { AddSshKey } from './add-ssh.tsx';
import { KeyAdvice } from './advice.tsx';
import { AddKey, FirstKey } from './enrol.tsx';

/** Kept here, so that it outlasts a visit to another page of the Desk. */
let secret: string | undefined;

/** Takes the link's secret out of the address bar. */
function takeCeremony(): string | undefined {
  const given = new URLSearchParams(location.hash.slice(1)).get('ceremony');
  if (given !== null) history.replaceState(null, '', location.pathname);
  secret = given ?? secret;
  return secret;
}

export function KeysPage() {
  const [loading, refresh] = useOverview();
  // Read at each drawing: a link that is pasted into this tab changes only the fragment.
  const ceremony = takeCeremony();
  const [result, setResult] = useState<Sealed | Changed>();
  const onResult: OnResult = (latest) => {
    setResult(latest);
    refresh();
  };
  const done =
    result?.outcome === 'sealed' && result.action === 'enrol-key' ? 'enrolled' : 'revoked';
  function content(overview: Overview) {
    if (overview.keys.length > 0) return <Keys overview={overview} onResult={onResult} />;
    if (ceremony === undefined) return <KeyAdvice overview={overview} />;
    return <FirstKey overview={overview} ceremony={ceremony} onResult={onResult} />;
  }
  return (
    <Page title="Keys" lead="Only a signature by one of the owner's keys ratifies anything.">
      <div class="column">
        {result && <Answer result={result} title={`The key is ${done}.`} />}
        <Loaded loading={loading} what="the keys">
          {content}
        </Loaded>
      </div>
    </Page>
  );
}

function Keys({ overview, onResult }: { overview: Overview; onResult: OnResult }) {
  const isLast = currentKeys(overview).length === 1;
  return (
    <>
      <h2>The root</h2>
      <p>
        <code class="literal">{overview.keys[0]?.fingerprint}</code>
      </p>
      <p class="quiet">
        This is the first key's fingerprint, and it never changes. Keep it on another machine, such
        as in your CI, and give it to <code>verify</code> and <code>ratified</code> as{' '}
        <code>--root</code>. Whatever runs as you could replace the whole Desk here, but not that.
      </p>
      <h2>Enrolled keys</h2>
      <ul class="bare entries">
        {overview.keys.map((one) => (
          <KeyRow key={one.fingerprint} enrolled={one} isLast={isLast} onResult={onResult} />
        ))}
      </ul>
      <KeyAdvice overview={overview} />
      <AddKey overview={overview} onResult={onResult} />
      <AddSshKey onResult={onResult} />
    </>
  );
}

interface RowProps {
  readonly enrolled: EnrolledKey;
  readonly isLast: boolean;
  readonly onResult: OnResult;
}

function KeyRow({ enrolled: { key, fingerprint, isRevoked }, isLast, onResult }: RowProps) {
  const gesture = useGesture();
  const [isAsked, setAsked] = useState(false);
  const subject = { action: 'revoke-key', fingerprint } as const;
  const revoke = () => gesture.run({ subject, shown: { fingerprint, label: key.label } });
  return (
    <li>
      <div>
        <b>
          <bdi>{visible(key.label)}</bdi>
        </b>
        <p class="quiet small">{kindOfKey(key)}</p>
        <p class="quiet small">
          <code>{fingerprint}</code>
        </p>
        {isAsked && !isRevoked && (
          <div class="stack">
            <p>A revoked key never comes back. What it has ratified stays ratified.</p>
            <TouchButton gesture={gesture} primary onClick={() => revoke().then(onResult)}>
              Revoke it for good
            </TouchButton>
            <Progress of={gesture} />
          </div>
        )}
      </div>
      {isRevoked && <Signal is="bad">revoked</Signal>}
      {!isRevoked && !isLast && (
        <button type="button" aria-expanded={isAsked} onClick={() => setAsked(!isAsked)}>
          {isAsked ? 'Keep' : 'Revoke…'} <span class="unseen">{visible(key.label)}</span>
        </button>
      )}
    </li>
  );
}
