import { transcriptKind } from '../../../src/contract/kinds/transcript.ts';
import type { Related } from '../kind-view.ts';
import { useRelated } from '../reading.ts';
import { titleOf } from '../transcript/title.ts';

/** A run's first words, by which a reader knows its case. */
export function Opening({ related, id }: { related: Related; id: string | null | undefined }) {
  const run = useRelated(related, transcriptKind, id && related.holds?.(id) ? id : undefined);
  const words = run.state === 'ready' && run.value && titleOf(run.value);
  return <bdi class="one-line record-opening">{words}</bdi>;
}
