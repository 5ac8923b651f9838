import type { Envelope } from '../../../src/contract/envelope.ts';
import { findSchema } from '../../../src/contract/kind.ts';
import { REGISTERS } from '../../../src/contract/kinds/register/vocabulary.ts';
import type { KindView } from '../kind-view.ts';
import { isOfKind } from '../reading.ts';

/** By type. A page fetches only the one that it shows. Any other kind is shown field by field. */
const VIEWS = new Map<string, () => Promise<unknown>>([
  ['debate', async () => (await import('./debate.tsx')).debateView],
  ['transcript', async () => (await import('./transcript.tsx')).transcriptView],
  ['plan', async () => (await import('./plan.tsx')).planView],
  ['result', async () => (await import('./result.tsx')).resultView],
  ['finding', async () => (await import('./finding.tsx')).findingView],
  ['judgment', async () => (await import('./judgment.tsx')).judgmentView],
  ...REGISTERS.map(
    (name) => [name, async () => (await import('./register.tsx')).registerView(name)] as const,
  ),
  ['withdrawal', async () => (await import('./withdrawal.tsx')).withdrawalView],
  ['census', async () => (await import('./census.tsx')).censusView],
  ['succession', async () => (await import('./succession.tsx')).successionView],
  ['desk-act', async () => (await import('./desk-act.tsx')).actView],
  ['release', async () => (await import('./release.tsx')).releaseView],
]);

const found = new WeakMap<Envelope, KindView>();

export async function loadViewOf(record: Envelope): Promise<void> {
  const view = (await VIEWS.get(record.type)?.()) as KindView | undefined;
  if (view && findSchema([view.kind], record) && isOfKind(record, view.kind)) {
    found.set(record, view);
  }
}

/** Undefined unless the record came from `openRecord`, and fits the schema of a kind with a view. */
export function viewOf(record: Envelope): KindView | undefined {
  return found.get(record);
}
