import { RELIABLE, UNRELIABLE } from '../../../src/process/architecture/reliance.ts';
import { api, TRUST_PATH, type Trust } from '../../api.ts';
import { Facts } from '../../record/parts/facts.tsx';
import { counted, whole } from '../../ui/figures.ts';
import { useLoading } from '../../ui/loading.ts';
import { Loaded } from '../../ui/states.tsx';
import { About, Section } from '../frame.tsx';
import { Registers } from './registers.tsx';

export function TrustPage() {
  const lead = (
    <>
      What you can rest on here, and what you cannot. Programs can read{' '}
      <a href={TRUST_PATH}>the same as JSON</a>.
    </>
  );
  return (
    <About title="Trust" lead={lead}>
      <Section title="You can rely on">
        <ul class="bare about-cards">
          {RELIABLE.map(({ code, claim, given }) => (
            <li key={code}>
              <strong>{claim}</strong>
              <p class="quiet">Only if {given.replace(/^./, (first) => first.toLowerCase())}</p>
            </li>
          ))}
        </ul>
      </Section>
      <Section title="You cannot rely on">
        <ul class="bare about-cards">
          {UNRELIABLE.map(({ code, claim, because }) => (
            <li key={code}>
              <strong>{claim}</strong>
              <p class="quiet">{because}</p>
            </li>
          ))}
        </ul>
      </Section>
      <Loaded loading={useLoading(api.trust, [])} what="the keys and the witnesses">
        {(trust) => (
          <>
            <Keys {...trust} />
            <Outsiders {...trust} />
          </>
        )}
      </Loaded>
      <Registers />
    </About>
  );
}

function Keys({ log, owner }: Trust) {
  const ownersKeys = owner?.keys.map(({ fingerprint, type, revoked }) => (
    <p key={fingerprint}>
      <code>{fingerprint}</code> <span class="tag">{revoked ? 'revoked' : type}</span>
    </p>
  ));
  return (
    <Section title="Keys">
      <Facts
        layout="about-terms"
        of={{
          "The log's key": <code>{log.key}</code>,
          'Its fingerprint': <code>{log.fingerprint}</code>,
          "The Desk's root": owner ? <code>{owner.root}</code> : 'This copy shows no Desk.',
          "The owner's keys": ownersKeys,
        }}
      />
      <p class="quiet">
        A server can show any key. Compare these with what you were given elsewhere.
      </p>
    </Section>
  );
}

function Outsiders({ log, witnesses, timestamps }: Trust) {
  const covering = (size: number) => `${whole(size)} of ${counted(log.size, 'entry', 'entries')}`;
  return (
    <Section title="Witnesses">
      <Facts
        layout="about-terms"
        of={{
          Cosigned: witnesses
            ? covering(witnesses.size)
            : 'Nothing. Its keeper could rewrite the log unseen.',
          By: witnesses?.names.map((name) => (
            <p>
              <bdi>{name}</bdi>
            </p>
          )),
          Timestamped: timestamps ? covering(timestamps.size) : 'Nothing.',
        }}
      />
      {(witnesses || timestamps) && (
        <p class="quiet">
          These are present, and unchecked. Only your own policy and roots can check them, as on{' '}
          <a href="/verify">Verify</a>.
        </p>
      )}
    </Section>
  );
}
