// Checks the keys that only a program has, and parts them from those that any task file has.
import * as z from 'zod/mini';
import { Name } from '../../../contract/fields.ts';
import type { Scorer } from '../../../contract/scorer.ts';
import { describeIssue, FIRST_ISSUE } from '../../../contract/shape.ts';
import { dig } from '../../models/dig.ts';
import type { KeyFault, KeyPath } from '../task-file/fault.ts';
import type { OwnScorer, Solver } from './definition.ts';
import type { Code, OwnScoring, Tool } from './program.ts';

const DEFAULT_MAX_STEPS = 20;
const DEFAULT_TIMEOUT_SECONDS = 60;
const SEE_DOCS = 'See docs/evals.md for what a TypeScript task may hold.';

const aFunction = <T>() =>
  z.custom<T>((value) => typeof value === 'function', 'must be a function');

const ToolKeys = z.strictObject({
  description: z.string(),
  parameters: z.optional(z.unknown()),
  run: aFunction<Tool['run']>(),
});

const CodeKeys = z.object({
  solver: z.optional(aFunction<Solver>()),
  tools: z.optional(z.record(z.string(), ToolKeys)),
  maxSteps: z.optional(z.int().check(z.minimum(1), z.maximum(1000))),
  timeout: z.optional(z.number().check(z.minimum(0.01), z.maximum(86_400))),
});

const ScorerKeys = z.strictObject({
  name: z.optional(Name),
  range: z.optional(z.tuple([z.number(), z.number()])),
  score: aFunction<OwnScorer>(),
});

function checked<T>(schema: z.ZodMiniType<T>, value: unknown, at: KeyPath, fault: KeyFault): T {
  const { data, error } = schema.safeParse(value, { reportInput: true });
  const [issue] = error?.issues ?? [];
  if (issue === undefined) return data as T;
  const problem = describeIssue({ ...issue, path: [] }, 'it').slice('it '.length);
  throw fault([...at, ...issue.path], problem, SEE_DOCS);
}

export async function splitCode(
  definition: object,
  fault: KeyFault,
): Promise<{ data: object; code: Code }> {
  const { solver, tools = {}, maxSteps, timeout } = checked(CodeKeys, definition, [], fault);
  const data = Object.fromEntries(
    Object.entries(definition).filter(([key]) => !(key in CodeKeys.shape)),
  );
  const scorers: OwnScoring[] = [];
  for (const key of ['scorer', 'scorers']) {
    const given: unknown[] = [data[key]].flat();
    if (!given.some(isOwn)) continue;
    data[key] = given.filter((one) => !isOwn(one));
    for (const [place, one] of given.entries()) {
      if (isOwn(one)) scorers.push(scoringOf(one, place, [key, place], fault));
    }
  }
  const offered = Object.entries(tools).map(([name, keys]) => toolOf(name, keys, fault));
  return {
    data,
    code: {
      solver,
      tools: await Promise.all(offered),
      scorers,
      maxSteps: maxSteps ?? DEFAULT_MAX_STEPS,
      timeoutMs: Math.round((timeout ?? DEFAULT_TIMEOUT_SECONDS) * 1000),
    },
  };
}

function isOwn(scorer: unknown): boolean {
  return typeof scorer === 'function' || dig(scorer, 'score') !== undefined;
}

function scoringOf(given: unknown, place: number, at: KeyPath, fault: KeyFault): OwnScoring {
  const keys = typeof given === 'function' ? { score: given } : given;
  const { score, name, range: [min, max] = [0, 1] } = checked(ScorerKeys, keys, at, fault);
  if (min >= max) throw fault([...at, 'range'], 'is empty', 'Give the least, then the most.');
  const ownName = score.name === 'scorer' || score.name === 'scorers' ? '' : score.name;
  const scorer = { name: name ?? (ownName || 'score'), type: 'custom', version: 1 };
  return { scorer: { ...scorer, options: { min, max } }, place, score };
}

/** All the task's scorers in the order in which it lists them. */
export function withOwnScorers(
  others: readonly Scorer[],
  own: readonly OwnScoring[],
  fault: KeyFault,
): Scorer[] {
  const scorers = [...others];
  for (const { scorer, place } of own) {
    if (scorers.some(({ name }) => name === scorer.name)) {
      const fix = 'Give each its own name, as in { name, score }.';
      throw fault(['scorer', place], `is a second scorer named ${scorer.name}`, fix);
    }
    scorers.splice(place, 0, scorer);
  }
  return scorers;
}

async function toolOf(
  name: string,
  keys: z.infer<typeof ToolKeys>,
  fault: KeyFault,
): Promise<Tool> {
  const { description, run, parameters: given = { type: 'object', properties: {} } } = keys;
  if (!/^[A-Za-z_][\w-]{0,63}$/.test(name)) {
    const fix = 'Use up to 64 letters, digits, hyphens and underscores, and start with a letter.';
    throw fault(['tools', name], 'has a name that providers refuse', fix);
  }
  const both = await bothForms(given).catch(() => undefined);
  if (both?.json.type !== 'object') {
    const problem = 'is not a schema of Zod 4, or a JSON Schema, for an object';
    throw fault(['tools', name, 'parameters'], problem, SEE_DOCS);
  }
  const { $schema: _dialect, ...parameters } = both.json;
  return {
    offer: { name, description, parameters },
    run,
    async parse(input) {
      const { data, error } = await z.safeParseAsync(both.schema, input, FIRST_ISSUE);
      const [issue] = error?.issues ?? [];
      return issue ? { problem: `${describeIssue(issue, 'arguments')}.` } : { value: data };
    },
  };
}

/** The model is sent JSON Schema, and its arguments are checked by Zod. */
async function bothForms(given: unknown) {
  if (dig(given, '_zod') !== undefined) {
    const schema = given as z.core.$ZodType;
    return { schema, json: z.toJSONSchema(schema, { io: 'input' }) };
  }
  const json: z.core.JSONSchema.JSONSchema = JSON.parse(JSON.stringify(given));
  return { schema: (await import('zod')).fromJSONSchema(json), json };
}
