import fc from 'fast-check';
import { expect, test } from 'vitest';
import { UNKNOWN_USAGE, Usage } from '../../../contract/usage.ts';
import { anthropicUsage, chatUsage, geminiUsage, responsesUsage } from './usage.ts';

const MAPPINGS = [anthropicUsage, chatUsage, geminiUsage, responsesUsage];

test.for([
  undefined,
  null,
  {},
  'none',
  { prompt_tokens: -1, input_tokens: '3', promptTokenCount: 0.5 },
])('%j gives no counts, and never a zero', (raw) =>
  expect(MAPPINGS.map((map) => map(raw))).toEqual(Array(4).fill(UNKNOWN_USAGE)),
);

test('whatever stands in place of a count, the result fits the contract', () => {
  const fields = ['prompt_tokens', 'completion_tokens', 'input_tokens', 'cache_read_input_tokens'];
  const name = fc.constantFrom(...fields, 'promptTokenCount', 'totalTokenCount');
  const value = fc.oneof(fc.jsonValue(), fc.integer(), fc.constant(Number.MAX_SAFE_INTEGER));
  fc.assert(
    fc.property(fc.dictionary(name, value), (raw) => {
      for (const map of MAPPINGS) expect(Usage.safeParse(map(raw)).success).toBe(true);
    }),
    { numRuns: 1000 },
  );
});

test('reasoning is counted once, whether a server counts it inside the completion or beside it', () => {
  const counts = { prompt_tokens: 10, completion_tokens_details: { reasoning_tokens: 30 } };
  const inside = chatUsage({ ...counts, completion_tokens: 35, total_tokens: 45 });
  const beside = chatUsage({ ...counts, completion_tokens: 5, total_tokens: 45 });
  const noTotal = chatUsage({ ...counts, completion_tokens: 35 });
  expect([inside.output, beside.output, noTotal.output]).toEqual([35, 35, 35]);
});

test('a Gemini reply that spent its whole limit on thinking still has an output', () => {
  const raw = { promptTokenCount: 10, thoughtsTokenCount: 99, totalTokenCount: 109 };
  expect(geminiUsage(raw)).toMatchObject({ input: 10, output: 99, reasoning: 99 });
});

test("Anthropic's compactions are added to its totals, and its other iterations are not", () => {
  const counts = { input_tokens: 10, output_tokens: 1 };
  const compaction = { type: 'compaction', input_tokens: 200, output_tokens: 20 };
  const iterations = [compaction, { type: 'message', ...counts }];
  expect(anthropicUsage({ ...counts, iterations })).toMatchObject({ input: 210, output: 21 });
});

test("vLLM's count of tokens that it cached is a write to the cache", () => {
  const raw = { prompt_tokens: 40, prompt_tokens_details: { created_cache_tokens: 32 } };
  expect(chatUsage(raw)).toMatchObject({ input: 40, cacheWrite: 32 });
});
