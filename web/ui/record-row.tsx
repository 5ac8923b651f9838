import type { ComponentChildren } from 'preact';
import type { RecordSummary } from '../api.ts';
import { counted, dayOf } from './figures.ts';
import { ModelName } from './model.tsx';
import { STATE_NAMES } from './record-states.ts';
import './record-row.css';

const MODELS_SHOWN = 4;

interface Props {
  readonly record: RecordSummary;
  /** Shown under it, such as the passages that a search found. */
  readonly children?: ComponentChildren;
}

/** An item of a `<ul class="bare">`. */
export function RecordRow({ record, children }: Props) {
  return (
    <li class="record-row">
      <RecordBrief record={record} />
      {children}
    </li>
  );
}

/** A record's title, as a link to it, above a line of its facts. */
export function RecordBrief({ record }: { record: RecordSummary }) {
  const { id, title, type, state, models, messages, topic, problem } = record;
  const time = record.occurredAt ?? record.loggedAt;
  return (
    <div class="record-brief">
      <a class="evidence title-link" dir="auto" href={`/records/${id}`}>
        {title?.trim() || `Untitled ${type}`}
      </a>
      <p>
        <span class="tag">{type}</span>
        {state !== 'held' && <strong data-state={state}>{STATE_NAMES[state].toLowerCase()}</strong>}
        {problem && <span>{problem}</span>}
        {record.revised && <strong>has a later edition</strong>}
        {models.slice(0, MODELS_SHOWN).map((model) => (
          <ModelName key={model} model={model} />
        ))}
        {models.length > MODELS_SHOWN && <span>and {models.length - MODELS_SHOWN} more</span>}
        {topic && topic !== title && <bdi class="one-line record-brief-topic">{topic}</bdi>}
        {!!messages && <span>{counted(messages, 'message')}</span>}
        <time dateTime={time} title={time}>
          {dayOf(time)}
        </time>
        <code>{id.slice(0, 8)}</code>
      </p>
    </div>
  );
}
