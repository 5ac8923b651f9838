import type { ComponentChildren } from 'preact';
import type { Judgment } from '../../src/contract/kinds/judgment.ts';
import { JUDGMENT_FILE } from '../../src/contract/kinds/judgment-reading.ts';
import { counted } from '../ui/figures.ts';
import { saveFile } from '../ui/save-file.ts';

interface Props {
  readonly judgments: readonly Judgment[];
}

export function SaveButton({ judgments, children }: Props & { children: ComponentChildren }) {
  function save() {
    const lines = judgments.map((one) => `${JSON.stringify({ ...JUDGMENT_FILE, ...one })}\n`);
    const name = `judgments-${judgments[0]?.signature.slice(0, 8)}.jsonl`;
    saveFile(name, 'application/jsonl', lines.join(''));
  }
  return (
    <button type="button" onClick={save}>
      {children}
    </button>
  );
}

/** All that this device has signed. */
export function Kept({ judgments, onForget }: Props & { onForget(): void }) {
  const [newest] = judgments;
  if (newest === undefined) return null;
  const forget = () => {
    if (confirm('Delete this key and its judgments? Files that you saved stay valid.')) onForget();
  };
  return (
    <section class="measure judge-kept">
      <h2>On this device: {counted(judgments.length, 'judgment')}</h2>
      <p class="quiet">
        To hand them in, save the file and send it to whoever keeps this archive. They run{' '}
        <code>onrecord import FILE</code>. All of them bear your key{' '}
        <code>{newest.key.slice(0, 16)}…</code>, so a reader can tell that they have one judge.
      </p>
      <p class="row">
        <SaveButton judgments={judgments}>Save them all</SaveButton>
        <button type="button" onClick={forget}>
          Forget the key and the judgments
        </button>
      </p>
    </section>
  );
}
