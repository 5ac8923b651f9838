import { counted } from '../ui/figures.ts';
import { NoneYet } from '../ui/none-yet.tsx';
import { RecordRow } from '../ui/record-row.tsx';
import { Empty } from '../ui/states.tsx';
import type { Answer } from './answer.ts';
import { Hits } from './hits.tsx';
import { addressAfter, isFiltered, type Question } from './question.ts';

interface Props {
  readonly question: Question;
  readonly answer: Answer;
}

export function Results({ question, answer }: Props) {
  const { records = [], hits = [], next } = answer;
  if (records.length + hits.length + Number(next !== null) === 0)
    return <Nothing question={question} />;
  return (
    <>
      {question.q ? (
        <Hits hits={hits} />
      ) : (
        <ul class="bare">
          {records.map((record) => (
            <RecordRow key={record.id} record={record} />
          ))}
        </ul>
      )}
      {(next !== null || question.cursor) && (
        <nav class="records-paging" aria-label="More results">
          {question.cursor && <a href={addressAfter(question, {})}>First page</a>}
          {next !== null && (
            <a class="button" rel="next" href={addressAfter(question, { cursor: next })}>
              Next page
            </a>
          )}
        </nav>
      )}
    </>
  );
}

/** One sentence on what is listed. */
export function summaryOf({ question, answer }: Props): string {
  const { records, hits = [], next, unembedded } = answer;
  const listed = records ? counted(records.length, 'record') : counted(hits.length, 'passage');
  if (unembedded === undefined) {
    return `${listed}${next !== null || question.cursor ? ' on this page' : ''}.`;
  }
  const left = ` Left out, until \`onrecord embed\` has read them: ${counted(unembedded, 'conversation')}.`;
  return `${listed}, the nearest in meaning first.${unembedded > 0 ? left : ''}`;
}

function Nothing({ question }: { question: Question }) {
  if (question.q) {
    return (
      <Empty title="No passage matches.">
        One passage must have every word, and words in "quotes" must come together. Try fewer words
        {isFiltered(question) && ', or fewer filters'}.
      </Empty>
    );
  }
  if (!isFiltered(question) && !question.cursor) return <NoneYet what="records" />;
  return (
    <Empty title="No record matches.">
      A record must meet every filter. <a href="/records">See all records</a>.
    </Empty>
  );
}
