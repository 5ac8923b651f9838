import { type Fault, PASSING } from '../wire/fault.ts';

const SCHEDULES = {
  patiently: { attempts: 5, firstWaitMs: 1000 },
  briefly: { attempts: 3, firstWaitMs: 250 },
  never: { attempts: 1, firstWaitMs: 0 },
} satisfies Record<Fault['retry'], unknown>;

/** The schedules as a plan states them. */
export const RETRY_RULE = { maxAttempts: SCHEDULES.patiently.attempts, after: [...PASSING] };

/** Long enough for any limit per minute to reset. A longer wait is for a person to decide on. */
export const MAX_WAIT_MS = 120_000;

/** The wait before the next attempt, or undefined to give up. `random` is from 0 up to 1. */
export function nextWait(fault: Fault, attemptsMade: number, random: number): number | undefined {
  const { attempts, firstWaitMs } = SCHEDULES[fault.retry];
  if (attemptsMade >= attempts) return undefined;
  const asked = fault.retryAfterMs;
  if (asked === undefined)
    return Math.round(firstWaitMs * 2 ** (attemptsMade - 1) * (1 - random / 2));
  // Never sooner than asked, and spread out, so that calls refused together do not return together.
  return asked > MAX_WAIT_MS ? undefined : Math.ceil(asked * (1 + random / 10));
}

/** How long to make no further call, once a call has been given up. */
export function pauseAfter({ code, isOfEveryCall, retryAfterMs = 0 }: Fault): number {
  const needsAPerson = code === 'bad-credentials' || code === 'quota-spent' || isOfEveryCall;
  return needsAPerson || retryAfterMs > MAX_WAIT_MS ? Infinity : retryAfterMs;
}
