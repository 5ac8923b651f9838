import type { ComponentChildren } from 'preact';
import type { LedgerEntry } from '../../../src/contract/kinds/desk/act.ts';
import { isRefusalCode, REFUSALS } from '../../../src/contract/kinds/desk/refusal.ts';
import { Signal } from './said.tsx';

interface Props {
  readonly ledger: readonly LedgerEntry[];
  readonly name: (item: string) => ComponentChildren;
}

export function Ledger({ ledger, name }: Props) {
  return (
    <ol class="bare entries">
      {ledger.map(({ item, outcome, code }) => (
        <li key={item}>
          <div>
            {name(item)}
            {code !== null && (
              <p class="quiet small">
                {code !== outcome && <b>{code}: </b>}
                <Remedy code={code} />
              </p>
            )}
          </div>
          <Signal is={outcome === 'landed' ? 'good' : 'bad'}>{outcome}</Signal>
        </li>
      ))}
    </ol>
  );
}

/** The next step after a refusal. Its words are ours, with commands in backticks. */
export function Remedy({ code }: { code: string }) {
  const pieces = isRefusalCode(code) ? REFUSALS[code].split('`') : [];
  return (
    <>{pieces.map((piece, at) => (at % 2 === 1 ? <code key={piece}>{piece}</code> : piece))}</>
  );
}
