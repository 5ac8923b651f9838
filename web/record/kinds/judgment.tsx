import { CHOICES } from '../../../src/assurance/profiles/judgment.ts';
import { conversationOf } from '../../../src/contract/kind.ts';
import { BUILT_IN_KINDS } from '../../../src/contract/kinds/index.ts';
import { type Judgment, judgmentKind } from '../../../src/contract/kinds/judgment.ts';
import { forkOf } from '../../../src/contract/kinds/judgment-reading.ts';
import { ForkView } from '../../judge/fork.tsx';
import { useLoading } from '../../ui/loading.ts';
import { Empty, Loaded } from '../../ui/states.tsx';
import { Prose } from '../../ui/text/prose.tsx';
import type { KindView, ViewProps } from '../kind-view.ts';
import { Facts, momentOf, nameOf, RecordLink } from '../parts/facts.tsx';

export const judgmentView: KindView<Judgment> = {
  kind: judgmentKind,
  title: ({ body }) => CHOICES[body.choice],
  View,
};

function View({ record: { body }, related }: ViewProps<Judgment>) {
  const judged = useLoading(async () => {
    const records = await Promise.all(body.shown.map(({ id }) => related.read(id)));
    return records.map((record) => record && conversationOf(BUILT_IN_KINDS, record));
  }, [body]);
  const [first, second] = body.shown.map(({ id, message }) => (
    <RecordLink key={id} related={related} id={id} message={message} />
  ));
  return (
    <>
      <Facts
        of={{
          'Shown first': first,
          'Shown second': second,
          "By the device's clock": momentOf(body.judgedAt),
          'Signed by the key': <code>{body.key.slice(0, 16)}…</code>,
        }}
      />
      <div class="measure">
        <p class="notice">
          A signature shows that a device's key signed this, and not that a human did.
        </p>
        <h2>The reason</h2>
        <Prose text={body.reason.text} as="plain" />
      </div>
      <Loaded loading={judged} what="the responses">
        {(conversations) => {
          const [a, b] = conversations;
          const fork = a && b && forkOf(a, b);
          if (!fork)
            return <Empty title="The responses are not here.">One may have been withdrawn.</Empty>;
          const about = (side: number) => nameOf(conversations[side]?.models[0]?.model ?? null);
          return <ForkView fork={fork} choice={body.choice} about={about} />;
        }}
      </Loaded>
    </>
  );
}
