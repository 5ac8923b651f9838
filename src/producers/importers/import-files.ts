import type { Transcript, Unmapped } from '../../contract/kinds/transcript.ts';
import type { RunName } from './chain.ts';
import { differenceFrom } from './difference.ts';
import { type Item, isDamage, type Sample } from './importer.ts';
import {
  type Intake,
  isRefusal,
  type Offer,
  type Outcome,
  sealSamples,
  type Tally,
} from './intake.ts';
import { admitJudgment } from './judgment/admit.ts';
import type { Ledger, Standing } from './ledger.ts';
import { LogResult } from './log-result.ts';
import { type Log, type Observer, openLogs, type Problem } from './logs.ts';
import { type FileReport, type ImportReport, Reporter } from './report.ts';
import { reportOf } from './result-report.ts';

/** Small logs are sealed together until there are this many, and so share commits. */
const GROUP = { samples: 512, files: 128 };
const NO_SAMPLES = 'It holds no samples, so nothing of it is sealed.';
const OLD_HEADER = 'No sample is new, so its header is not sealed again, even if it has changed.';

export interface ImportOptions extends Pick<Intake, 'prepare'> {
  /** It is called only once a log is found, so that a mistaken call makes no archive. */
  withLedger(use: (ledger: Ledger) => Promise<unknown>): Promise<unknown>;
  /** Keeps samples that have no id apart from those of a run with another name, or none. */
  readonly runName?: string | undefined;
  readonly signal?: AbortSignal;
  onProgress?(path: string, fraction: number, tally: Tally): void;
  onNotice?(path: string, notice: string): void;
}

/** Seals every sample that the files and folders hold. What cannot be read is reported. */
export async function importFiles(
  paths: readonly string[],
  options: ImportOptions,
): Promise<ImportReport> {
  const job = new Job(options);
  const logs = openLogs(paths, job);
  try {
    const first = await logs.next();
    if (!first.done) {
      await options.withLedger((ledger) =>
        job.take(first.value, logs, { ledger, prepare: options.prepare }),
      );
    }
  } catch (error) {
    if (!isAbort(error)) throw error;
    job.reporter.report.stopped = true;
  } finally {
    await logs.return(undefined);
  }
  return job.reporter.finish();
}

function isAbort(error: unknown): boolean {
  return error instanceof Error && error.name === 'AbortError';
}

/** One file on its way in. */
interface Reading {
  readonly source: { readonly name: string; readonly sha256: string };
  readonly file: FileReport;
  readonly result: LogResult;
  /** Whatever of the header no record has taken yet. */
  readonly header: Unmapped[];
  readonly judgments: Item[];
  /** Whether a sample's record came from a file with other bytes. */
  isVariant?: boolean;
  firstDifference?: string;
}

class Job implements Observer {
  readonly reporter = new Reporter();
  readonly signal: AbortSignal | undefined;
  readonly #options: ImportOptions;

  constructor(options: ImportOptions) {
    this.#options = options;
    this.signal = options.signal;
  }

  onProgress(path: string, fraction: number): void {
    this.#options.onProgress?.(path, fraction, this.reporter.report);
  }

  onPassedOver(path: string, reason: string): void {
    this.reporter.report.passedOver.push({ path, reason });
  }

  onProblem(problem: Problem): void {
    this.reporter.addProblem(problem);
  }

  /** Seals the samples of each group of logs, and then their results. */
  async take(first: Log, rest: AsyncIterator<Log>, intake: Intake): Promise<void> {
    for (let next: IteratorResult<Log> = { value: first }; !next.done; next = await rest.next()) {
      const group: Reading[] = [];
      await sealSamples(this.#offersOfGroup(next.value, rest, group), intake);
      for (const reading of group) {
        this.#noteSkips(reading);
        await this.#conclude(reading, intake);
        for (const item of reading.judgments) await this.#judge(reading.file, item, intake);
      }
    }
  }

  /** Adds to `group` each log that it reads. */
  async *#offersOfGroup(first: Log, rest: AsyncIterator<Log>, group: Reading[]) {
    let samples = 0;
    for (let next: IteratorResult<Log> = { value: first }; !next.done; next = await rest.next()) {
      const reading = await this.#begin(next.value);
      group.push(reading);
      for await (const offer of this.#offersOf(next.value, reading)) {
        samples++;
        yield offer;
      }
      if (samples >= GROUP.samples || group.length >= GROUP.files) return;
    }
  }

  async #begin({ path, input, importer }: Log): Promise<Reading> {
    const source = { name: input.name, sha256: await input.sha256() };
    const file = this.reporter.addFile(path, source.sha256);
    return { source, file, header: [], judgments: [], result: new LogResult(source, importer) };
  }

  async *#offersOf(log: Log, reading: Reading): AsyncGenerator<Offer> {
    const { path, input, importer, neighbours } = log;
    const { source, result, header } = reading;
    let isEmpty = true;

    for await (const found of importer.read(input, neighbours)) {
      this.signal?.throwIfAborted();
      if (isDamage(found)) {
        result.unread++;
        this.reporter.addDamage(path, found);
      } else if ('notice' in found) {
        this.#options.onNotice?.(path, found.notice);
      } else if ('header' in found) {
        header.push(...found.header);
      } else if ('account' in found) {
        result.account = found.account;
      } else if ('judgment' in found) {
        isEmpty = false;
        reading.judgments.push(found.judgment);
      } else {
        isEmpty = false;
        const run = this.#runOf(found);
        const fill = result.expect(found, run);
        yield {
          ...found,
          run,
          complete: (capture) => ({
            ...capture,
            source: { ...capture.source, file: source },
            unmapped: [...(capture.unmapped ?? []), ...header.splice(0)],
          }),
          onOutcome: (outcome) => {
            this.#count(reading.file, positionOf(found), outcome);
            if (outcome.state === 'refused') return void result.unread++;
            fill(outcome.standing);
            this.#compare(reading, found, outcome.standing);
          },
        };
      }
    }
    if (isEmpty && result.unread === 0) this.#options.onNotice?.(path, NO_SAMPLES);
  }

  #runOf({ nameless }: Sample): RunName | undefined {
    const given = this.#options.runName;
    const name = nameless && (given ?? nameless.run);
    return name === undefined ? undefined : { name, isGiven: given !== undefined };
  }

  /** Says what is passed over where a sample is taken for a record from another file. */
  #compare(reading: Reading, sample: Sample, standing: Standing): void {
    const { file } = reading;
    if (standing.isWithdrawn || standing.file === file.sha256) return;
    reading.isVariant = true;
    const isSameRun = this.#runOf(sample) !== undefined && standing.run !== undefined;
    if (sample.nameless && !isSameRun) this.reporter.addOne(file, 'matchedByContent');
    const transcript = standing.record?.body as Transcript | undefined;
    const field = transcript && differenceFrom(transcript, sample.capture, this.#options.prepare);
    if (field === undefined) return;
    this.reporter.addOne(file, 'differing');
    reading.firstDifference ??= `${field} in ${positionOf(sample)}`;
  }

  #noteSkips({ file: { path, differing }, firstDifference, isVariant, header }: Reading): void {
    if (firstDifference !== undefined) {
      const notice = `${differing} of the samples that were sealed before now differ, as in ${firstDifference}. Such a change makes no new record, so it is not sealed.`;
      this.#options.onNotice?.(path, notice);
    }
    if (isVariant && header.length > 0) this.#options.onNotice?.(path, OLD_HEADER);
  }

  async #conclude({ file: { path }, result }: Reading, intake: Intake): Promise<void> {
    try {
      const sealed = await result.seal(intake);
      if (sealed === undefined) return;
      this.reporter.report.results.push(reportOf(path, sealed));
      if (sealed.unmeasured > 0) {
        const notice = `Scores that its result has no room for: ${sealed.unmeasured}. The samples' records hold them.`;
        this.#options.onNotice?.(path, notice);
      }
    } catch (error) {
      if (!isRefusal(error)) throw error;
      const message = `The result of ${path} is not sealed. ${error.message}`;
      this.onProblem({ code: error.code, path, position: null, message, fix: error.fix });
    }
  }

  async #judge(file: FileReport, { position, value }: Item, intake: Intake): Promise<void> {
    this.signal?.throwIfAborted();
    try {
      const { id, isNew } = await admitJudgment(value, intake);
      this.reporter.report.judgments.push(id);
      this.reporter.addOne(file, isNew ? 'sealed' : 'skipped');
    } catch (error) {
      if (!isRefusal(error)) throw error;
      this.#count(file, position || 'the judgment', { state: 'refused', error });
    }
  }

  #count(file: FileReport, position: string, outcome: Outcome): void {
    this.reporter.addOutcome(file, position, outcome);
    const prepared = outcome.state === 'refused' ? undefined : outcome.prepared;
    const tell = (notice: string) => this.#options.onNotice?.(file.path, notice);
    if (prepared?.body.omitted?.length) {
      tell(`To fit the limit on a record, hashes replace the largest values of ${position}.`);
    }
    if (prepared?.isTooDeep) tell(`A note replaces a value of ${position} that nests too deeply.`);
  }
}

function positionOf({ capture }: Sample): string {
  return capture.source.position ?? 'a sample';
}
