// What the author of a TypeScript task writes.
import type { Message } from '../../../contract/message.ts';
import type { ScorerDefinition, TaskDefinition } from '../task-file/definition.ts';

type Awaitable<T> = T | Promise<T>;

/** An image, or another file that the model takes, as bytes or in base64. */
export interface Attachment {
  readonly mediaType: string;
  readonly data: Uint8Array | string;
}

/** One case of the dataset, as a task's own code sees it. */
export interface Sample<Row = Record<string, unknown>> {
  readonly id: string;
  /** Counted from 1. */
  readonly epoch: number;
  readonly row: Row;
  /** The first of `turns`. */
  readonly input: string;
  readonly turns: readonly string[];
  /** The first of `targets`, or empty. */
  readonly target: string;
  readonly targets: readonly string[];
  /** Aborts when the run is over. Hand it to whatever the code waits for. */
  readonly signal: AbortSignal;
}

/** A conversation with the model under test. All of it is recorded. */
export interface Chat {
  /** Adds a user's message, runs the tools that the model asks for, and gives its reply. */
  say(text: string, ...attachments: Attachment[]): Promise<string>;
}

export interface Solving<Row = Record<string, unknown>> extends Sample<Row> {
  /** It begins with the task's system message and examples. */
  readonly chat: Chat;
  /** Another that begins in the same way, or with this system message alone. */
  newChat(system?: string): Chat;
}

/** Gives the answer to be scored. If it gives none, the model's last reply is. */
export type Solver<Row = Record<string, unknown>> = (
  solving: Solving<Row>,
) => Awaitable<string | undefined> | Awaitable<void>;

export interface ToolDefinition<Row = Record<string, unknown>, Arguments = unknown> {
  readonly description: string;
  /** A schema of Zod 4, or a JSON Schema, for an object. The model's arguments must fit it. */
  readonly parameters?:
    | { readonly _zod: { readonly output: Arguments } }
    | { readonly type: 'object'; readonly [keyword: string]: unknown };
  /** Text is sent as it is, an attachment as a file, and anything else as JSON. */
  run(input: Arguments, sample: Sample<Row>): unknown;
}

interface Answered<Row = Record<string, unknown>> extends Sample<Row> {
  readonly answer: string;
  readonly messages: readonly Message[];
}

/** Null leaves the run unscored. */
type ScoreValue = number | boolean | null;

export type OwnScorer<Row = Record<string, unknown>> = (
  answered: Answered<Row>,
) => Awaitable<ScoreValue | { readonly value: ScoreValue; readonly explanation?: string }>;

type AnyScorer<Row> =
  | ScorerDefinition['type']
  | ScorerDefinition
  | OwnScorer<Row>
  | {
      readonly name?: string;
      /** The least and the most that it gives. The default is 0 and 1. */
      readonly range?: readonly [number, number];
      readonly score: OwnScorer<Row>;
    };

type Mapping = Exclude<TaskDefinition['dataset'], string | unknown[]>;

/** Every key of a YAML task, and code. */
export interface ProgramDefinition<Row = Record<string, unknown>>
  extends Omit<TaskDefinition, 'dataset' | 'scorer' | 'scorers'> {
  readonly dataset:
    | string
    | readonly Row[]
    | (Omit<Mapping, 'samples'> & { readonly samples?: readonly Row[] });
  readonly solver?: Solver<Row>;
  readonly tools?: Readonly<Record<string, ToolDefinition<NoInfer<Row>, unknown>>>;
  readonly scorer?: 'none' | AnyScorer<Row> | readonly AnyScorer<Row>[];
  /** The most calls to the model for one message from the user. The default is 20. */
  readonly maxSteps?: number;
  /** The seconds that the solver, one use of a tool or a scorer may take. The default is 60. */
  readonly timeout?: number;
}

/** Gives a task its types. `onrecord eval` checks the task when it loads it. */
export function defineTask<Row extends object = Record<string, unknown>>(
  task: ProgramDefinition<Row>,
): ProgramDefinition<Row> {
  return task;
}

/** Gives a tool's `run` the type of its parameters. */
export function defineTool<Arguments, Row = Record<string, unknown>>(
  tool: ToolDefinition<Row, Arguments>,
): ToolDefinition<Row, Arguments> {
  return tool;
}
