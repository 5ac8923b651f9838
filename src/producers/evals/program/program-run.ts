import type { Score, Transcript } from '../../../contract/kinds/transcript.ts';
import { type Content, type Message, textMessage, textOf } from '../../../contract/message.ts';
import { hasTooManyValues } from '../../../platform/json-values.ts';
import { unscored } from '../../../scoring/graded.ts';
import { CREDENTIAL_RULE_SET } from '../../screening/credentials.ts';
import type { Screen } from '../../screening/screen.ts';
import type { Examination, Thread } from '../examination.ts';
import { RunFailure } from '../run-failure.ts';
import type { Chat, Sample, Solving } from './definition.ts';
import { mediaOf, type Piece, piecesOf, scoreFrom } from './outputs.ts';
import type { Program } from './program.ts';
import { supervise } from './supervise.ts';

type ToolCall = Extract<Content, { type: 'tool-call' }>;

/** In bytes of JSON. With the model's replies and a grader's copy, it still fits a record. */
const MAX_HANDED_OVER = 16 * 1024 * 1024;
/** The longest reply has 200,000 tokens, and Zod keeps an issue for each value that breaks a rule. */
const MAX_ARGUMENT_VALUES = 100_000;

/**
 * One run of a task that has code. What the code hands over is screened before the model or a
 * scorer sees it, so that the record holds exactly what they saw.
 */
export class ProgramRun {
  readonly #program: Program;
  readonly #examination: Examination;
  readonly #sample: Sample;
  readonly #screen: Screen;
  /** Each `say` that has not ended. None of these rejects. */
  readonly #pending = new Set<Promise<void>>();
  /** The first failure stands even if the solver catches it, or a run could be made again. */
  #failure: unknown;
  #isSolved = false;
  #handedOver = 0;

  constructor(program: Program, examination: Examination, sample: Sample) {
    this.#program = program;
    this.#examination = examination;
    this.#sample = sample;
    this.#screen = program.newScreen();
  }

  get screening(): Transcript['screening'] {
    const replaced = this.#screen.tally.findings.map(({ rule, count }) => ({ rule, count }));
    return { rules: CREDENTIAL_RULE_SET, replaced };
  }

  /** Leaves the answer as the examination's last message, or throws a `RunFailure`. */
  async solve(): Promise<void> {
    const answer = await this.#runSolver().catch((thrown) => {
      this.#failure ??= thrown;
    });
    this.#isSolved = true;
    // A call that the solver left behind is still paid for, and belongs in the record.
    await Promise.all(this.#pending);
    const failure = this.#failure;
    if (failure instanceof RunFailure) {
      throw new RunFailure(failure.code, this.#screen.text(failure.message), failure.status);
    }
    if (failure !== undefined) throw failure;
    this.#conclude(answer);
  }

  async score(name: string, answer: string, range: { min: number; max: number }): Promise<Score> {
    const scorer = this.#program.scorers.find((own) => own.scorer.name === name)?.score;
    if (scorer === undefined) throw new Error(`The task has no scorer named ${name}.`);
    const answered = {
      ...this.#sample,
      answer,
      messages: structuredClone(this.#examination.messages),
    };
    const work = async () => scoreFrom(name, await scorer(answered), range);
    const score = await this.#supervise('The scorer', 'scorer-failed', work).catch(
      ({ message }: RunFailure) => unscored(name, message),
    );
    const { explanation } = score;
    return explanation ? { ...score, explanation: this.#screen.text(explanation) } : score;
  }

  async #runSolver(): Promise<unknown> {
    const chat = this.#newChat();
    const { solver } = this.#program;
    if (solver === undefined) {
      for (const turn of this.#sample.turns) await chat.say(turn);
      return undefined;
    }
    const solving: Solving = { ...this.#sample, chat, newChat: (system) => this.#newChat(system) };
    const isWaiting = () => this.#pending.size > 0;
    return this.#supervise('The solver', 'solver-failed', () => solver(solving), isWaiting);
  }

  #conclude(answer: unknown): void {
    const last = this.#examination.messages.at(-1);
    const reply = this.#examination.calls.length > 0 && last?.role === 'assistant' && textOf(last);
    if (answer === reply || (answer === undefined && reply !== false)) return;
    if (typeof answer !== 'string') {
      throw new RunFailure('solver-failed', 'The solver gave no text as its answer.');
    }
    this.#hand([], textMessage('assistant', this.#screen.text(answer), 'solver'));
  }

  #newChat(system?: string): Chat {
    const thread = system === undefined ? this.#examination.newThread() : [];
    if (system !== undefined && !this.#isSolved) {
      this.#hand(thread, textMessage('system', this.#screen.text(system)));
    }
    let earlier: Promise<void> = Promise.resolve();
    return {
      say: (text, ...attachments) => {
        if (typeof text !== 'string') throw new TypeError('`say` takes text.');
        const files = attachments.map(mediaOf);
        const reply = earlier.then(() => this.#say(thread, text, files));
        const ended = reply.then(
          () => {},
          (thrown) => {
            this.#failure ??= thrown;
          },
        );
        earlier = ended;
        this.#pending.add(ended);
        void ended.then(() => this.#pending.delete(ended));
        return reply;
      },
    };
  }

  async #say(thread: Thread, text: string, files: readonly Piece[]): Promise<string> {
    if (this.#failure !== undefined) throw this.#failure;
    if (this.#isSolved) return '';
    const leftOver = callsIn(this.#examination.messages[thread.at(-1) ?? -1]?.content ?? []);
    if (leftOver.length > 0) {
      const content = leftOver.map((call) => refusal(call, 'The limit on steps was reached.'));
      this.#hand(thread, { role: 'tool', content });
    }
    // The case's own words must stay as the plan hashed them.
    const said = text === this.#examination.nextTurn ? text : this.#screen.text(text);
    this.#hand(thread, { role: 'user', content: [{ type: 'text', text: said }, ...files] });

    for (let step = 1; ; step++) {
      const content = await this.#examination.reply(thread);
      const calls = callsIn(content);
      const isLast = step === this.#program.maxSteps || this.#isSolved;
      if (calls.length === 0 || isLast) return textOf({ content });
      const results: Content[] = [];
      try {
        for (const call of calls) results.push(await this.#use(call));
      } finally {
        if (results.length > 0) this.#hand(thread, { role: 'tool', content: results });
      }
    }
  }

  /** A wrong name or wrong arguments are the model's mistake, which it is told and may mend. */
  async #use(call: ToolCall): Promise<Content> {
    const tool = this.#program.tools.find(({ offer }) => offer.name === call.name);
    if (tool === undefined) return refusal(call, 'There is no tool of that name.');
    if (hasTooManyValues(Buffer.from(call.arguments), MAX_ARGUMENT_VALUES)) {
      return refusal(call, 'The arguments have more than the limit of 100,000 values.');
    }
    let input: unknown;
    try {
      input = JSON.parse(call.arguments.trim() || '{}');
    } catch {
      return refusal(call, 'The arguments are not valid JSON.');
    }
    const supervised = <T>(work: () => T) =>
      this.#supervise(`The tool ${call.name}`, 'tool-failed', work);
    const { value, problem } = await supervised(() => tool.parse(input));
    if (problem !== undefined) return refusal(call, this.#screen.text(problem));
    const content = await supervised(async () =>
      piecesOf(await tool.run(value, this.#sample), this.#screen),
    );
    return { type: 'tool-result', id: call.id, name: call.name, content };
  }

  #hand(thread: Thread, message: Message): void {
    this.#handedOver += Buffer.byteLength(JSON.stringify(message));
    if (this.#handedOver > MAX_HANDED_OVER) {
      throw new RunFailure('too-large', "The task's code gave more than 16 MiB in one run.");
    }
    this.#examination.add(thread, message);
  }

  #supervise<T>(who: string, code: string, work: () => T, isWaiting = () => false) {
    const { timeoutMs } = this.#program;
    return supervise(work, { who, code, timeoutMs, signal: this.#sample.signal, isWaiting });
  }
}

function callsIn(content: readonly Content[]): ToolCall[] {
  return content.filter((piece) => piece.type === 'tool-call');
}

function refusal({ id, name }: ToolCall, text: string): Content {
  return { type: 'tool-result', id, name, content: [{ type: 'text', text }], isError: true };
}
