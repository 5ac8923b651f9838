import * as z from 'zod/mini';
import { Count, Name } from '../../../contract/fields.ts';
import { describeIssue } from '../../../contract/shape.ts';
import { BUILT_IN_SCORERS } from '../../../scoring/scorers/index.ts';
import { type KeyFault, type KeyPath, quoted, suggestion } from './fault.ts';

const SEE_DOCS = 'See docs/evals.md for what a task may hold.';

/** An object whose complaint about an unknown key is the nearest known one. */
function section<Shape extends z.core.$ZodLooseShape>(shape: Shape) {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? suggestion(issue.keys[0] ?? '', Object.keys(shape))
        : undefined,
  });
}

const Positive = z.int().check(z.minimum(1));
const Names = z.array(Name).check(z.minLength(1));
const Rows = z.array(z.record(z.string(), z.unknown())).check(z.minLength(1));

const DatasetDefinition = section({
  path: z.optional(Name),
  samples: z.optional(Rows),
  id: z.optional(Name),
  input: z.optional(Name),
  turns: z.optional(Name),
  messages: z.optional(Name),
  target: z.optional(Name),
  choices: z.optional(
    z.union([Name, Names, section({ correct: Name, incorrect: z.union([Name, Names]) })]),
  ),
  targetIs: z.optional(z.enum(['letter', 'index', 'position', 'text'])),
  /** True is the seed 0. */
  shuffleChoices: z.optional(z.union([z.boolean(), Count])),
  separator: z.optional(Name),
  decimal: z.optional(z.enum(['.', ','])),
});
export type DatasetDefinition = z.infer<typeof DatasetDefinition>;

const ScorerType = z.enum([...BUILT_IN_SCORERS, 'grader', 'pairwise']);

const ScorerDefinition = section({
  type: ScorerType,
  name: z.optional(Name),
  ignoreCase: z.optional(z.boolean()),
  pattern: z.optional(Name),
  model: z.optional(Name),
  criterion: z.optional(Name),
});
export type ScorerDefinition = z.infer<typeof ScorerDefinition>;

const OneScorer = z.union([ScorerType, ScorerDefinition]);
const Scorers = z.union([
  z.enum([...ScorerType.options, 'none']),
  ScorerDefinition,
  z.array(OneScorer),
]);

const TaskDefinition = section({
  name: z.optional(Name),
  description: z.optional(z.string()),
  dataset: z.union([Name, Rows, DatasetDefinition]),
  system: z.optional(Name),
  prompt: z.optional(z.union([Name, Names])),
  examples: z.optional(z.union([Name, Rows, section({ path: Name, count: z.optional(Count) })])),
  scorer: z.optional(Scorers),
  scorers: z.optional(Scorers),
  epochs: z.optional(Positive.check(z.maximum(1000))),
  limit: z.optional(Positive),
  temperature: z.optional(z.number().check(z.minimum(0), z.maximum(2))),
  maxTokens: z.optional(Positive.check(z.maximum(200_000))),
});

/** What a task file holds. docs/evals.md explains each key. */
export type TaskDefinition = z.infer<typeof TaskDefinition>;

export function checkDefinition(value: unknown, fault: KeyFault): TaskDefinition {
  const { error } = TaskDefinition.safeParse(value, { reportInput: true });
  if (error === undefined) return value as TaskDefinition;
  const { issue, path } = likeliest(error.issues, []);
  if (issue.code === 'unrecognized_keys') {
    throw fault([...path, issue.keys[0] ?? ''], 'is not a known key', issue.message);
  }
  if (issue.input === undefined) throw fault(path, 'is missing', SEE_DOCS);
  if (issue.input === null) throw fault(path, 'has no value', 'Give it one, or remove it.');
  if (issue.code === 'invalid_value' && typeof issue.input === 'string') {
    const fix = suggestion(issue.input, issue.values.map(String));
    throw fault(path, `cannot be ${quoted(issue.input)}`, fix);
  }
  if (issue.code === 'invalid_type' && issue.expected === 'string') {
    throw fault(path, 'must be text', 'Put it in quotes.');
  }
  throw fault(path, describeIssue({ ...issue, path: [] }, 'it').slice('it '.length), SEE_DOCS);
}

type Issue = z.core.$ZodIssue;

/** A misspelt key explains a missing one. In a union, the form of the value shows what was meant. */
function likeliest(issues: readonly Issue[], above: KeyPath): { issue: Issue; path: KeyPath } {
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? (issues[0] as Issue);
  const path = [...above, ...issue.path];
  if (issue.code !== 'invalid_union') return { issue, path };
  const isOtherForm = ({ code, path: below }: Issue) =>
    below.length === 0 &&
    (code === 'invalid_type' || (code === 'invalid_value' && typeof issue.input !== 'string'));
  const meant = issue.errors.find((branch) => !branch.some(isOtherForm)) ?? issue.errors[0];
  return meant === undefined ? { issue, path } : likeliest(meant, path);
}
