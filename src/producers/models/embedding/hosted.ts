import { text } from 'node:stream/consumers';
import * as z from 'zod/mini';
import type { Embedder } from '../../../contract/embedder.ts';
import { OnrecordError } from '../../../contract/error.ts';
import { fit } from '../../../contract/shape.ts';
import { hasTooManyValues } from '../../../platform/json-values.ts';
import { parseJson } from '../../../platform/parse-json.ts';
import { baseUrlOf, type Endpoint } from '../endpoint.ts';
import { nextWait } from '../hosted/backoff.ts';
import type { Clock } from '../hosted/clock.ts';
import { post } from '../hosted/post.ts';
import { redactor } from '../hosted/redact.ts';
import { connectionFault, type Fault, fault, refusalFault } from '../wire/fault.ts';

const ANSWER_WITHIN_MS = 120_000;
const MAX_ANSWER_BYTES = 32 * 2 ** 20;
/** pgvector's own limit. */
const MAX_DIMENSIONS = 16_000;

const Answer = z.object({
  data: z.array(
    z.object({
      index: z.optional(z.int()),
      embedding: z.array(z.number()).check(z.maxLength(MAX_DIMENSIONS)),
    }),
  ),
});

/** Speaks OpenAI's `POST /embeddings`, as Ollama, vLLM and llama.cpp also do. */
export function hostedEmbedder(
  name: string,
  model: string,
  endpoint: Endpoint,
  clock: Clock,
): Embedder {
  return {
    name,
    async embed(input) {
      for (let attempts = 1; ; attempts++) {
        const outcome = await attempt(endpoint, { model, input }, clock);
        if (Array.isArray(outcome)) return outcome;
        const wait = nextWait(outcome, attempts, clock.random());
        if (wait === undefined) throw failure(name, endpoint, outcome);
        await clock.sleep(wait, undefined);
      }
    },
  };
}

async function attempt(
  endpoint: Endpoint,
  request: { model: string; input: readonly string[] },
  clock: Clock,
): Promise<number[][] | Fault> {
  const { key, label } = endpoint;
  const url = new URL(`${baseUrlOf(endpoint)}/embeddings`);
  const headers = {
    'content-type': 'application/json',
    ...(key && { authorization: `Bearer ${key.value}` }),
  };
  let size = 0;
  const call = post(endpoint, { url, headers, body: JSON.stringify(request) }, ({ length }) => {
    size += length;
    if (size > MAX_ANSWER_BYTES) call.hangUp();
  });
  const stopAlarm = clock.alarm(ANSWER_WITHIN_MS, call.hangUp);
  try {
    const answer = await call.answer;
    const body = await text(answer.body);
    const isCrowded = hasTooManyValues(
      Buffer.from(body),
      2 * MAX_DIMENSIONS * request.input.length,
    );
    if (answer.status >= 400) return refusalFault(answer, isCrowded ? '' : body, clock.now());
    const unusable = fault('bad-request', 'The answer was not one vector for each text.');
    if (isCrowded) return unusable;
    const parsed = parseJson(body);
    if (parsed === undefined && /^\s*\{/.test(body) && size <= MAX_ANSWER_BYTES) {
      return fault('stream-dropped', 'The answer was cut short.');
    }
    return vectorsIn(parsed, request.input.length) ?? unusable;
  } catch (error) {
    return connectionFault(error, label);
  } finally {
    stopAlarm();
  }
}

function vectorsIn(answer: unknown, count: number): number[][] | undefined {
  const data = fit(Answer, answer).value?.data ?? [];
  const ordered = data.toSorted((a, b) => (a.index ?? 0) - (b.index ?? 0));
  const vectors = ordered.map(({ embedding }) => embedding);
  const isSound = (vector: number[]) =>
    vector.length === vectors[0]?.length && vector.some(Boolean);
  return vectors.length === count && vectors.every(isSound) ? vectors : undefined;
}

function failure(name: string, endpoint: Endpoint, { code, message }: Fault): OnrecordError {
  const said = redactor(endpoint)(message).replace(/\.?\s*$/, '.');
  const fix =
    code === 'bad-credentials'
      ? `Check ${endpoint.key?.variable ?? 'the API key'}.`
      : `Check that ${endpoint.label} is up and embeds with that model, and run the command again.`;
  return new OnrecordError('MODEL_UNAVAILABLE', `${name} gave no vectors: ${said}`, fix);
}
