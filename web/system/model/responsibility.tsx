import type { Enforcer, Responsibility } from '../../../src/process/architecture/vocabulary.ts';
import { Facts } from '../../record/parts/facts.tsx';
import { Paths } from '../frame.tsx';

export function Promises({ of }: { of: Responsibility }) {
  const { takes, gives, establishes, doesNotEstablish } = of;
  const facts = { Takes: takes, Gives: gives, Establishes: establishes };
  return <Facts layout="about-terms" of={{ ...facts, 'Does not establish': doesNotEstablish }} />;
}

export function Parts({ of: { parts } }: { of: Responsibility }) {
  return (
    <ul class="bare about-cards">
      {parts.map((part) => (
        <li key={part.name}>
          <strong>{part.name}</strong>{' '}
          <span class="tag" data-status={part.status}>
            {part.status}
          </span>
          <p>
            {part.does} {part.status === 'limited' && <em>{part.limit}</em>}
          </p>
          <Paths of={part.sources} />
        </li>
      ))}
    </ul>
  );
}

export function Enforcers({ of }: { of: readonly Enforcer[] }) {
  return (
    <ul class="bare small quiet">
      {of.map(({ kind, file, name }) => (
        <li key={name}>
          {kind === 'test' ? 'The test' : 'The import rule'} “{name.replaceAll('%s', '…')}”, in{' '}
          <code>{file}</code>
        </li>
      ))}
    </ul>
  );
}
