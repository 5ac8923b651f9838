// From a span to a transcript.
import { isFields } from '../../../contract/json.ts';
import type { Message } from '../../../contract/message.ts';
import type { Usage } from '../../../contract/usage.ts';
import { Cursor } from '../../models/wire/cursor.ts';
import type { FinishReason } from '../../models/wire/format.ts';
import type { Capture } from '../../recorder/capture.ts';
import { type Fields, fieldsOf, stringOf } from '../fields.ts';
import { anyFinish } from '../finish.ts';
import type { Sample } from '../importer.ts';
import { costOf, countOf, idsOf, inclusiveUsage, instantAt, unquoted } from '../mapping.ts';
import { adk } from './adk.ts';
import { Attributes } from './attributes.ts';
import type { Convention, SpanView } from './convention.ts';
import {
  finishesInMessages,
  genAi,
  genAiContent,
  genAiEvents,
  systemInstructions,
} from './gen-ai.ts';
import { indexed } from './indexed.ts';
import { openInference, openInferenceValues } from './openinference.ts';
import { integerOf, type Span } from './span.ts';
import { vercel } from './vercel.ts';

/** A span may follow several. The first that has something to say is read, and the rest kept. */
const CONVENTIONS: readonly Convention[] = [
  genAi,
  vercel,
  indexed,
  openInference,
  genAiEvents,
  genAiContent,
  adk,
  openInferenceValues,
];

const MODEL = [
  'gen_ai.response.model',
  'ai.response.model',
  'llm.response.model_name',
  'llm.model_name',
  'gen_ai.request.model',
  'ai.model.id',
  'llm.response.model',
  'llm.request.model',
] as const;

const CALL = /^(chat|text_completion|generate_content)$/;
const OTHER_OPERATION = /agent|tool|workflow|embed|rerank|retriev|memory|^plan$/;

/**
 * Judged by the span alone, since a receiver gets a span and its parent in different requests. The
 * AI SDK's outer spans and those of agents name a model too, and only repeat the calls below them.
 */
export function isModelCall({ attributes, name }: Span): boolean {
  const sdkOperation = stringOf(
    attributes['ai.operationId'] ?? attributes['operation.name'] ?? name,
  );
  if (sdkOperation?.startsWith('ai.')) return /\.do(Generate|Stream)\b/.test(sdkOperation);
  const kind = stringOf(attributes['openinference.span.kind']);
  if (kind !== undefined) return kind.toUpperCase() === 'LLM';
  const operation = stringOf(attributes['gen_ai.operation.name'] ?? attributes['llm.request.type']);
  if (OTHER_OPERATION.test(operation ?? '')) return false;
  return (
    CALL.test(operation ?? '') ||
    MODEL.some((key) => key in attributes) ||
    Object.keys(attributes).some((key) => /^gen_ai\.(prompt\.\d|(in|out)put\.messages)/.test(key))
  );
}

/** Times and counts are read but not taken, so the nanoseconds and the source's own stay too. */
export function sampleOf(span: Span, position: string): Sample {
  const root = new Cursor(withJsonRead(span));
  const attributes = new Attributes(root.at('attributes'));
  const events = root
    .at('events')
    .items()
    .map((event) => ({
      name: event.at('name').value,
      attributes: new Attributes(event.at('attributes')),
    }));
  const view = { attributes, events };
  const capture = {
    model: modelOf(attributes),
    startedAt: instantOf(span.startTimeUnixNano),
    endedAt: instantOf(span.endTimeUnixNano),
    messages: messagesOf(view),
    finishReason: finishOf(view),
    error: errorOf(root.at('status'), view),
    usage: usageOf(attributes),
    costUsd: costOf(attributes.at('llm.cost.total', 'gen_ai.usage.cost').value),
    tools: firstFound((convention) => convention.tools?.(view)),
    settings: {
      ...attributes.at('llm.invocation_parameters').takeRest(),
      ...attributes.takeUnder('ai.settings.'),
      ...attributes.takeUnder('gen_ai.request.'),
    },
    source: {
      format: 'otel',
      position,
      ids: idsOf({
        trace: root.at('traceId').take(),
        span: root.at('spanId').take(),
        parent: root.at('parentSpanId').text(),
        response: attributes.at('gen_ai.response.id', 'ai.response.id').text(),
      }),
    },
  };
  return {
    origin: ['otel', span.traceId, span.spanId],
    capture: { ...capture, unmapped: root.leftovers() },
  };
}

function withJsonRead(span: Span): Fields {
  const read = (holder: unknown) => {
    if (!isFields(holder)) return holder;
    const entries = Object.entries(fieldsOf(holder.attributes)).map(([key, value]) => {
      if (!CONVENTIONS.some(({ quoted }) => quoted.test(key))) return [key, value];
      return [key, Array.isArray(value) ? value.map(unquoted) : unquoted(value)];
    });
    return { ...holder, attributes: Object.fromEntries(entries) };
  };
  const events = Array.isArray(span.events) ? span.events.map(read) : span.events;
  return { ...fieldsOf(read(span)), events };
}

function firstFound<T>(read: (convention: Convention) => T[] | undefined): T[] | undefined {
  for (const convention of CONVENTIONS) {
    const found = read(convention);
    if (found !== undefined && found.length > 0) return found;
  }
  return undefined;
}

function messagesOf(view: SpanView): Message[] {
  return [
    ...systemInstructions(view),
    ...(firstFound((convention) => convention.prompt(view)) ?? []),
    ...(firstFound((convention) => convention.replies(view)) ?? []),
  ];
}

function modelOf(attributes: Attributes): Capture['model'] {
  const name = attributes.at(...MODEL).text();
  if (!name) return null;
  const said = attributes.at(
    'gen_ai.provider.name',
    'gen_ai.system',
    'ai.model.provider',
    'llm.provider',
    'llm.system',
  ).value;
  // The AI SDK adds the API, as in `openai.chat`, and the conventions the cloud, as in `gcp.gemini`.
  const provider = stringOf(said)?.toLowerCase().split('.')[0];
  return { provider: provider || null, name };
}

function instantOf(nanoseconds: unknown): string | null {
  return instantAt(Number((integerOf(nanoseconds) ?? 0n) / 1_000_000n));
}

function finishOf(view: SpanView): FinishReason | null {
  const { attributes } = view;
  // Jaeger and Tempo turn a list into its JSON.
  const listed = new Cursor(unquoted(attributes.at('gen_ai.response.finish_reasons').value));
  const reply = new Cursor(unquoted(attributes.at('output.value').value));
  const said = [
    reply.at('choices', 0, 'finish_reason'),
    listed,
    ...listed.items(),
    ...finishesInMessages(view),
    ...attributes.list('gen_ai.completion').map((completion) => completion.at('finish_reason')),
    attributes.at('ai.response.finishReason', 'ai.finishReason', 'llm.finish_reason'),
  ].findLast(({ value }) => stringOf(value));
  return said === undefined ? null : anyFinish(said);
}

function errorOf(status: Cursor, { attributes, events }: SpanView): Capture['error'] {
  if (!status.at('code').is(2, 'STATUS_CODE_ERROR')) return null;
  const exception = events.findLast(({ name }) => name === 'exception')?.attributes;
  return {
    code: 'span-error',
    status: countOf(attributes.at('http.response.status_code', 'http.status_code').value),
    message:
      status.at('message').text() ||
      exception?.at('exception.message').text() ||
      (attributes.at('error.type').text() ?? ''),
  };
}

function usageOf(attributes: Attributes): Usage {
  const count = (name: string, ...others: string[]) =>
    countOf(attributes.at(name, ...others).value);
  const counts = {
    input: count(
      'gen_ai.usage.input_tokens',
      'gen_ai.usage.prompt_tokens',
      'llm.token_count.prompt',
      'llm.usage.prompt_tokens',
      'ai.usage.inputTokens',
      'ai.usage.promptTokens',
    ),
    cacheRead: count(
      'gen_ai.usage.cache_read.input_tokens',
      'gen_ai.usage.cache_read_input_tokens',
      'llm.token_count.prompt_details.cache_read',
      'ai.usage.inputTokenDetails.cacheReadTokens',
      'ai.usage.cachedInputTokens',
    ),
    cacheWrite: count(
      'gen_ai.usage.cache_creation.input_tokens',
      'gen_ai.usage.cache_write.input_tokens',
      'gen_ai.usage.cache_creation_input_tokens',
      'llm.token_count.prompt_details.cache_write',
      'ai.usage.inputTokenDetails.cacheWriteTokens',
    ),
    output: count(
      'gen_ai.usage.output_tokens',
      'gen_ai.usage.completion_tokens',
      'llm.token_count.completion',
      'llm.usage.completion_tokens',
      'ai.usage.outputTokens',
      'ai.usage.completionTokens',
    ),
    reasoning: count(
      'gen_ai.usage.reasoning.output_tokens',
      'gen_ai.usage.reasoning_tokens',
      'llm.token_count.completion_details.reasoning',
      'llm.usage.reasoning_tokens',
      'ai.usage.outputTokenDetails.reasoningTokens',
      'ai.usage.reasoningTokens',
    ),
  };
  const total = count(
    'gen_ai.usage.total_tokens',
    'llm.token_count.total',
    'llm.usage.total_tokens',
    'ai.usage.totalTokens',
  );
  return inclusiveUsage(counts, total);
}
