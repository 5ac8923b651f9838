// Which kind of failure a provider's error is, from its status, its labels and its words.
import type { FailureCode } from '../../../contract/attempt.ts';
import { dig, digText } from '../dig.ts';

/** The status alone misleads: a spent quota can be a 429 or a 400, and a bad key a 400. */
export function classify(status: number, error: unknown, message: string): FailureCode {
  const labels = labelsOf(error);
  if (status === 402 || SPENT_LABEL.test(labels)) return 'quota-spent';
  if (status < 500 && SPENT_WORDS.test(message)) return 'quota-spent';
  // OpenRouter's 403 for one prompt that a moderator has flagged.
  if (dig(error, 'metadata', 'flagged_input') !== undefined) return 'bad-request';
  if (status === 401 || status === 403 || /API_KEY_INVALID/.test(labels)) return 'bad-credentials';
  if (/exceed_context_size/.test(labels) || PAST_ANY_MINUTE.test(message)) return 'bad-request';
  if (status === 501 || UNFIT_INPUT.test(message)) return 'bad-request';
  if (status === 429) return 'rate-limited';
  if (status === 408) return 'timeout';
  // The makers' SDKs take a 409 for a lock that timed out.
  return status >= 500 || status === 409 ? 'server-error' : 'bad-request';
}

// Gemini says "exceeded your current quota" of a limit per minute too. Its quota's id tells which.
const SPENT_LABEL = /insufficient_quota|billing_(?:error|hard_limit|not_active)|spend_limit|PerDay/;
const SPENT_WORDS =
  /credit balance is too low|reached your specified .*usage limits|credits are depleted/i;

/** OpenAI's 429 for a request with more tokens than a whole minute allows. */
const PAST_ANY_MINUTE = /^Request too large for /;

/** llama.cpp's 500 for a text past its batch size, or a medium that the model does not take. */
const UNFIT_INPUT =
  /^input (?:\(\d+ tokens\) )?is too large to process|^\w+ input is not supported/;

/**
 * Whether a bad request is so for the model's name or for a setting, whatever the prompt. Only known
 * wordings count: an error may quote the prompt, and vLLM blames `max_tokens` for a long one.
 */
export function refusesEveryCall(status: number, error: unknown, message: string): boolean {
  if (status === 404) return /\bmodels?\b/i.test(message) && UNKNOWN_NAME.test(message);
  if (dig(error, 'param') === 'temperature') return true;
  return REFUSED_SETTING.some((wording) => wording.test(message));
}

/** Anthropic says only `model: NAME`. */
const UNKNOWN_NAME = /not found|does not exist|no such|unknown|^model: /i;

const REFUSED_SETTING = [
  /^(?:invalid )?[`']?temperature\b|`temperature` is deprecated/i,
  /Unsupported (?:parameter|value): '(?:temperature|max_\w*tokens)'/,
  /supports at most \d+ completion tokens|maximum allowed number of output tokens/,
];

/** The words in an error that are meant for programs. */
function labelsOf(error: unknown): string {
  const details = detailsOf(error).flatMap((detail) => [
    digText(detail, 'reason') ?? digText(detail, 'error_code'),
    ...[dig(detail, 'violations')].flat().map((violation) => digText(violation, 'quotaId')),
  ]);
  return [digText(error, 'type'), digText(error, 'code'), ...details].join(' ');
}

export function detailsOf(error: unknown): unknown[] {
  return [dig(error, 'details')].flat();
}

const OUR_MISTAKE = /invalid_|not_found|too_large|context_length|_policy|image|_mismatch/;

/** The status that an error in a stream would have had as a reply of its own. */
export function impliedStatus(error: unknown): number {
  const code = Number(dig(error, 'code'));
  if (code >= 400 && code < 600) return code;
  const labels = labelsOf(error);
  if (/rate_limit/.test(labels)) return 429;
  if (/authentication|permission|invalid_api_key/.test(labels)) return 401;
  return OUR_MISTAKE.test(labels) ? 400 : 500;
}
