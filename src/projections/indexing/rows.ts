// What one record puts in the tables. It follows from that record and its line alone.
import type { Entry } from '../../archive/entry.ts';
import type { Conversation } from '../../contract/conversation.ts';
import { type Envelope, fitEnvelope } from '../../contract/envelope.ts';
import { messageOf } from '../../contract/error.ts';
import { Instrument } from '../../contract/instrument.ts';
import { conversationOf, findSchema, fitKind } from '../../contract/kind.ts';
import { BUILT_IN_KINDS } from '../../contract/kinds/index.ts';
import { laterVersion } from '../../contract/later-release.ts';
import { textOf } from '../../contract/message.ts';
import { type ModelIdentity, modelLabel } from '../../contract/model.ts';
import { fit } from '../../contract/shape.ts';
import { fromUtf8 } from '../../log/bytes.ts';
import { PROJECTIONS } from '../kinds/index.ts';
import type { Projected } from '../kinds/projection.ts';
import { type Row, storable } from '../schema.ts';
import { digestOf, passagesOf } from './passages.ts';

/** The tables beside `records` in which each row belongs to one record. */
export const DETAILS = [
  'seats',
  'labels',
  'links',
  'all_usage',
  'all_scores',
  'all_audits',
  'all_findings',
  'turns',
] as const;

export type Details = { [T in (typeof DETAILS)[number]]: Row<T>[] };

export interface RecordRows extends Details {
  readonly record: Row<'records'>;
  readonly passages: Row<'all_passages'>[];
}

/** `unreadable` has the bytes that were sealed, and they fit no version of their kind known here. */
export type State = 'held' | 'withdrawn' | 'unchosen' | 'damaged' | 'unreadable';

/** Names are indexed, and PostgreSQL indexes no more than about 2,700 bytes. */
const MAX_NAME = 500;
const MAX_TITLE = 160;

export function clipped(text: string, length = MAX_NAME): string {
  return storable(text.length > length ? `${text.slice(0, length - 1)}…` : text);
}

export function labelDigest(name: string, value: string): string {
  return digestOf(JSON.stringify([name, value]));
}

export function noDetails(): Details {
  return {
    seats: [],
    labels: [],
    links: [],
    all_usage: [],
    all_scores: [],
    all_audits: [],
    all_findings: [],
    turns: [],
  };
}

/** The rows of a record whose bytes are not to be had: only what its public line says. */
export function rowsOfLine({ position, line }: Entry, state: State, problem?: string): RecordRows {
  const { id, type, sha256, size, loggedAt, summary } = line;
  const cites = { plan: 'plan', ...projectionOf(type)?.cites };
  const cited = Object.entries(cites).map(([field, relation]) => [
    relation,
    [summary[field]].flat(),
  ]);
  const record = {
    position,
    id,
    type,
    sha256,
    size,
    logged_at: loggedAt,
    day: loggedAt.slice(0, 10),
    state,
    problem: problem === undefined ? null : clipped(problem),
    plan: isId(summary.plan) ? summary.plan : null,
    place: Number.isSafeInteger(summary.place) ? Number(summary.place) : null,
    revises: isId(summary.revises) ? summary.revises : null,
    counted: Number(state === 'held'),
    revised: 0,
    run_type: null,
    occurred_at: null,
    title: null,
    model: null,
    topic: null,
    mode: null,
    instrument: null,
    snapshot: null,
    auditor: null,
    outcome: null,
    messages: null,
    span: null,
    parent_span: null,
    case_id: null,
    case_digest: null,
  };
  const links = linksOf(position, Object.fromEntries(cited));
  return { ...noDetails(), record, links, passages: [] };
}

/** `bytes` have the hash that the line gives. */
export function rowsOfRecord(entry: Entry, bytes: Uint8Array): RecordRows {
  try {
    const { value: record, problem } = fitEnvelope(JSON.parse(fromUtf8(bytes) ?? ''));
    if (record === undefined) return rowsOfLine(entry, 'unreadable', problem);
    if (record.id !== entry.line.id || record.type !== entry.line.type) {
      return rowsOfLine(entry, 'unreadable', 'its id or its type is not that of its line');
    }
    const schema = findSchema(BUILT_IN_KINDS, record);
    const misfit = schema
      ? fitKind(schema.kind, record).problem
      : laterVersion(BUILT_IN_KINDS, record);
    if (misfit !== undefined) return rowsOfLine(entry, 'unreadable', misfit);
    return project(entry, record, (schema && projectionOf(record.type)?.project?.(record)) ?? {});
  } catch (error) {
    // The parser's own words would quote the record.
    const problem = error instanceof SyntaxError ? 'it is not JSON' : messageOf(error);
    return rowsOfLine(entry, 'unreadable', problem);
  }
}

function project(entry: Entry, envelope: Envelope, projected: Projected): RecordRows {
  const { position } = entry;
  const { record, links } = rowsOfLine(entry, 'held');
  const conversation = conversationOf(BUILT_IN_KINDS, envelope);
  const instrument = envelope.instrument ? fit(Instrument, envelope.instrument).value : undefined;
  const seats = (projected.seats ?? conversation.models).map(({ seat, model }) => ({
    position,
    seat,
    model: clipped(modelLabel(model)),
  }));
  const topic = projected.topic ?? conversation.topic;

  record.run_type = envelope.runType;
  record.occurred_at = projected.occurredAt ?? envelope.createdAt;
  record.title = nameOf(
    projected.title ?? conversation.topic ?? openingOf(conversation),
    MAX_TITLE,
  );
  record.model = seats[0]?.model ?? null;
  record.topic = nameOf(topic);
  record.mode = projected.mode ?? null;
  record.instrument = projected.instrument ?? instrument?.name ?? null;
  record.snapshot = instrument?.snapshot ?? null;
  record.auditor = nameOf(projected.auditor);
  record.outcome = projected.outcome ?? null;
  record.messages = conversation.messages.length;
  record.span = nameOf(projected.span?.id);
  record.parent_span = nameOf(projected.span?.parent);
  record.case_id = nameOf(projected.case?.id);
  record.case_digest = projected.case?.asked ? digestOf(projected.case.asked) : null;

  return {
    record,
    links: [...links, ...linksOf(position, projected.links ?? {})],
    seats: [...new Map(seats.map((row) => [`${row.seat} ${row.model}`, row])).values()],
    ...itemsOf(position, projected),
    passages: passagesOf([...conversation.messages, ...(projected.asides ?? [])], {
      position,
      mayResend: projected.mayResend ?? false,
      modelOf: (message) => {
        if (!('index' in message)) return labelOf(message.model);
        const { role, speaker } = message;
        const seated = seats.find(({ seat }) => seat === speaker);
        const answering = seats.find(({ seat }) => seat === role);
        return (seated ?? answering)?.model ?? null;
      },
    }),
  };
}

function itemsOf(position: number, projected: Projected): Omit<Details, 'links' | 'seats'> {
  const { labels = {}, spending = [], scores = [], audits = [], findings = [] } = projected;
  return {
    labels: Object.entries(labels).map(([name, value]) => ({
      position,
      digest: labelDigest(name, value),
      name: storable(name),
      value: storable(value),
    })),
    all_usage: spending.map(({ seat, model, usage, costUsd }, item) => ({
      position,
      item,
      seat,
      model: labelOf(model),
      input_tokens: usage.input,
      cache_read_tokens: usage.cacheRead,
      cache_write_tokens: usage.cacheWrite,
      output_tokens: usage.output,
      reasoning_tokens: usage.reasoning,
      cost_usd: costUsd,
    })),
    all_scores: scores.map(({ model, name, number, value }, item) => ({
      position,
      item,
      model: labelOf(model),
      name: clipped(name),
      number,
      value: value && storable(value),
    })),
    all_audits: audits.map((audit, item) => ({
      ...audit,
      position,
      item,
      model: labelOf(audit.model),
    })),
    all_findings: findings.map((finding, item) => ({
      ...finding,
      position,
      item,
      model: labelOf(finding.model),
      quote: finding.quote && storable(finding.quote),
      note: finding.note && storable(finding.note),
    })),
    turns: (projected.turns ?? []).map((turn) => ({
      ...turn,
      position,
      model: labelOf(turn.model) ?? '',
    })),
  };
}

function labelOf(model: ModelIdentity | null): string | null {
  return model && clipped(modelLabel(model));
}

function projectionOf(type: string) {
  return PROJECTIONS.find(({ kind }) => kind.type === type);
}

function linksOf(position: number, cited: Readonly<Record<string, readonly unknown[]>>) {
  return Object.entries(cited).flatMap(([relation, ids]) =>
    [...new Set(ids.filter(isId))].map((target) => ({ position, relation, target })),
  );
}

function isId(value: unknown): value is string {
  return typeof value === 'string' && /^[0-9a-f]{32}$/.test(value);
}

function nameOf(text: string | null | undefined, length?: number): string | null {
  return text ? clipped(text, length) : null;
}

function openingOf({ messages }: Conversation): string | undefined {
  const opening = messages.find(({ role }) => role === 'user') ?? messages[0];
  const start = opening && textOf(opening).slice(0, 2 * MAX_TITLE);
  return start?.replace(/\s+/g, ' ').trim();
}
