import type { Hit } from '../api.ts';
import { RecordRow } from '../ui/record-row.tsx';
import { marked } from '../ui/text/marks.tsx';

/** Passages under their records, which keep the order of their first passage. */
export function Hits({ hits }: { hits: readonly Hit[] }) {
  const records = new Map(hits.map(({ id, record }) => [id, record]));
  return (
    <ul class="bare">
      {[...records.values()].map((record) => (
        <RecordRow key={record.id} record={record}>
          {hits
            .filter(({ id }) => id === record.id)
            .map((hit, i) => (
              <Passage key={i} hit={hit} />
            ))}
        </RecordRow>
      ))}
    </ul>
  );
}

function Passage({ hit: { id, message, speaker, role, kind, snippet } }: { hit: Hit }) {
  return (
    <a class="records-passage" href={`/records/${id}${message === null ? '' : `#m${message}`}`}>
      <bdi>
        {speaker ?? role}
        {kind !== 'text' && `, ${kind.replace('-', ' ')}`}
      </bdi>
      <span class="evidence">
        {snippet.cutBefore && '… '}
        {marked(snippet.text, snippet.highlights)}
        {snippet.cutAfter && ' …'}
      </span>
    </a>
  );
}
