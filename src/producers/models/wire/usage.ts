// From each provider's own usage object to ours. Every function takes anything, and gives null for
// a count that is absent or is not a count.
import type { Usage } from '../../../contract/usage.ts';
import { dig } from '../dig.ts';
import { listOf } from './fold.ts';

/** `usage` of OpenAI's Chat Completions, and of the servers that copy it. */
export function chatUsage(raw: unknown): Usage {
  const input = count(raw, 'prompt_tokens');
  const completion = count(raw, 'completion_tokens');
  const reasoning = count(raw, 'completion_tokens_details', 'reasoning_tokens');
  // Some servers count reasoning beside the completion and not inside it. Their total shows it.
  const isBeside = count(raw, 'total_tokens') === plus(input, completion, reasoning);
  return {
    input,
    cacheRead:
      count(raw, 'prompt_tokens_details', 'cached_tokens') ?? count(raw, 'prompt_cache_hit_tokens'),
    cacheWrite:
      count(raw, 'prompt_tokens_details', 'cache_write_tokens') ??
      count(raw, 'prompt_tokens_details', 'created_cache_tokens'),
    output: isBeside && input !== null ? plus(completion, reasoning) : completion,
    reasoning,
  };
}

/** `usage` of OpenAI's Responses. */
export function responsesUsage(raw: unknown): Usage {
  return {
    input: count(raw, 'input_tokens'),
    cacheRead: count(raw, 'input_tokens_details', 'cached_tokens'),
    cacheWrite: count(raw, 'input_tokens_details', 'cache_write_tokens'),
    output: count(raw, 'output_tokens'),
    reasoning: count(raw, 'output_tokens_details', 'reasoning_tokens'),
  };
}

/** `usage` of Anthropic's Messages, whose totals leave out what it took to compact the context. */
export function anthropicUsage(raw: unknown): Usage {
  const compactions = listOf(dig(raw, 'iterations')).filter(
    (one) => dig(one, 'type') === 'compaction',
  );
  const [main, others] = [anthropicCounts(raw), compactions.map(anthropicCounts)];
  const total = (name: keyof Usage) =>
    others.reduce((sum, one) => plus(sum, one[name]), main[name]);
  return {
    input: total('input'),
    cacheRead: total('cacheRead'),
    cacheWrite: total('cacheWrite'),
    output: total('output'),
    reasoning: total('reasoning'),
  };
}

/** Its `input_tokens` leaves the cached ones out. */
function anthropicCounts(raw: unknown): Usage {
  const cacheRead = count(raw, 'cache_read_input_tokens');
  const cacheWrite = count(raw, 'cache_creation_input_tokens');
  return {
    input: plus(count(raw, 'input_tokens'), cacheRead, cacheWrite),
    cacheRead,
    cacheWrite,
    output: count(raw, 'output_tokens'),
    reasoning: count(raw, 'output_tokens_details', 'thinking_tokens'),
  };
}

/** Gemini's `usageMetadata`, which counts thoughts beside the reply and leaves out a zero. */
export function geminiUsage(raw: unknown): Usage {
  const input = plus(count(raw, 'promptTokenCount'), count(raw, 'toolUsePromptTokenCount'));
  const reasoning = count(raw, 'thoughtsTokenCount');
  const total = count(raw, 'totalTokenCount');
  const rest = total !== null && input !== null && total >= input ? total - input : null;
  return {
    input,
    cacheRead: count(raw, 'cachedContentTokenCount'),
    cacheWrite: null,
    output: plus(count(raw, 'candidatesTokenCount'), reasoning) ?? rest ?? reasoning,
    reasoning,
  };
}

function count(raw: unknown, ...path: string[]): number | null {
  return asCount(dig(raw, ...path));
}

function asCount(value: unknown): number | null {
  return typeof value === 'number' && Number.isSafeInteger(value) && value >= 0 ? value : null;
}

/** Null without the main count. The others are parts that a provider may leave out. */
function plus(main: number | null, ...others: (number | null)[]): number | null {
  if (main === null) return null;
  return asCount(others.reduce<number>((sum, other) => sum + (other ?? 0), main));
}
