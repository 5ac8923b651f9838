import { useState } from 'preact/hooks';
import { api, type Topic } from '../api.ts';
import { addressOf } from '../ui/address.ts';
import { whole } from '../ui/figures.ts';
import { useLoading } from '../ui/loading.ts';
import { LongTable } from '../ui/long-table.tsx';
import { NoneYet } from '../ui/none-yet.tsx';
import { Page } from '../ui/page.tsx';
import { Bar } from '../ui/plot/bar.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import type { Column } from '../ui/table.tsx';
import './topics.css';

export function TopicsPage() {
  return (
    <Page
      title="Topics"
      lead="The motions of debates, the tasks of evals and the questions of analyses."
    >
      <Loaded loading={useLoading(api.topics, [])} what="the topics">
        {(topics) => (topics.length > 0 ? <Topics topics={topics} /> : <NoneYet what="topics" />)}
      </Loaded>
    </Page>
  );
}

function Topics({ topics }: { topics: readonly Topic[] }) {
  const [typed, setTyped] = useState('');
  const sought = typed.trim().toLowerCase();
  const rows = topics.filter(({ topic }) => topic.toLowerCase().includes(sought));
  return (
    <div class="topics">
      <input
        type="search"
        aria-label="Find a topic"
        placeholder="Find a topic"
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
      {rows.length > 0 ? (
        <LongTable label="Topics" columns={columnsUpTo(topics[0]?.records ?? 1)} rows={rows} />
      ) : (
        <Empty title="No topic has those letters.">
          <a href={addressOf('/records', { q: typed })}>Search the messages</a> instead.
        </Empty>
      )}
    </div>
  );
}

function columnsUpTo(most: number): Column<Topic>[] {
  return [
    {
      name: 'Topic',
      cell: ({ topic, types }) => (
        <>
          <a class="evidence title-link" dir="auto" href={addressOf('/records', { topic })}>
            {topic.trim() || 'Untitled'}
          </a>
          {Object.keys(types).flatMap((type) => [
            ' ',
            <span key={type} class="tag">
              {type}
            </span>,
          ])}
        </>
      ),
    },
    {
      name: 'Records',
      isNumber: true,
      cell: ({ records }) => <Bar share={records / most}>{whole(records)}</Bar>,
    },
  ];
}
