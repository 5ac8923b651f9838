import type * as z from 'zod/mini';

/** A value, or the reason in plain words why there is none. */
export type Parsed<T> = { value: T; problem?: undefined } | { value?: undefined; problem: string };

/** Ends a list at its first item of the wrong type. Millions of issues would fill the memory. */
export const FIRST_ISSUE = { reportInput: true, abortEarly: true };

/**
 * Checks a value against a schema and returns that same value, so that fields which the schema
 * does not know are kept. It suits only schemas that transform nothing.
 */
export function fit<T>(schema: z.ZodMiniType<T>, value: unknown, root = ''): Parsed<T> {
  const { error } = schema.safeParse(value, FIRST_ISSUE);
  const issue = error?.issues[0];
  return issue ? { problem: describeIssue(issue, root) } : { value: value as T };
}

/** Says what is wrong and where, without repeating the value, which may be huge or secret. */
export function describeIssue(issue: z.core.$ZodIssue, root = ''): string {
  const steps = issue.path.map((step) =>
    typeof step === 'number' ? `[${step}]` : `.${String(step)}`,
  );
  const path = `${root}${steps.join('')}`.replace(/^\./, '');
  return `${path || 'the top level'} ${complaint(issue)}`;
}

function complaint(issue: z.core.$ZodIssue): string {
  switch (issue.code) {
    case 'invalid_type':
      return issue.input === undefined ? 'is missing' : `must be of type ${issue.expected}`;
    case 'invalid_value':
      return `must be ${issue.values.map((value) => JSON.stringify(value)).join(' or ')}`;
    case 'invalid_format':
      return issue.format === 'regex' ? `must match ${issue.pattern}` : `must be a ${issue.format}`;
    case 'too_small':
      if (issue.origin === 'number') {
        return `must be ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}`;
      }
      return issue.minimum === 1 ? 'must not be empty' : `is shorter than ${issue.minimum}`;
    case 'too_big':
      return `is ${issue.origin === 'number' ? 'more' : 'longer'} than ${issue.maximum}`;
    case 'unrecognized_keys':
      return `has the unknown field ${JSON.stringify(issue.keys[0])}`;
    case 'custom':
      return issue.message;
    default:
      return 'has none of the allowed shapes';
  }
}
