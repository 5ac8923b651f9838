import { OnrecordError } from '../../../contract/error.ts';
import { selfGrading } from '../../../contract/kinds/plan/eval.ts';
import { modelLabel } from '../../../contract/model.ts';
import { type ExportFormat, exportResultTo } from '../../../exchange/export/text.ts';
import { requireReplaceable } from '../../../exchange/export/write-whole.ts';
import {
  assertPassable,
  type Gate,
  hasNoReply,
  shortfallsOf,
} from '../../../producers/evals/gate.ts';
import { lineUp } from '../../../producers/evals/lineup.ts';
import { loadAnyTask } from '../../../producers/evals/load.ts';
import { EvalPerformer } from '../../../producers/evals/performer.ts';
import { designOf, proposeEval } from '../../../producers/evals/proposal.ts';
import type { TaskOverrides } from '../../../producers/evals/task-file/build.ts';
import { whyUnscored } from '../../../producers/evals/unscored.ts';
import { loadRegistry } from '../../../producers/models/registry.ts';
import { measuresOf } from '../../../scoring/graded.ts';
import { withReader } from '../archive-access.ts';
import type { PlanOptions } from '../plan-options.ts';
import { carryOut, type Finished } from '../planned-work.ts';
import { formatNamedBy } from '../runs-format.ts';
import { containTaskCode } from '../task-code.ts';
import { oneLine, tell, warn } from '../terminal.ts';
import { describeReasons, describeShortfalls, headlineOf } from '../views/eval.ts';

interface Options extends PlanOptions, TaskOverrides, Gate {
  readonly model?: readonly string[];
  readonly out?: string;
}

export async function run(options: Options, path: string): Promise<number> {
  if (options.model === undefined) {
    const fix = 'Add --model, with a key from `onrecord models` or provider/name.';
    throw new OnrecordError('BAD_ARGUMENT', 'No model was named.', fix);
  }
  await containTaskCode(path);
  const loaded = await loadAnyTask(path, options);
  const format = formatNamedBy(options.out) ?? 'csv';
  if (options.out !== undefined) await requireReplaceable(options.out);
  const registry = await loadRegistry({ env: process.env, file: options.modelsFile });
  const lineup = lineUp(loaded, options.model, registry);
  const design = designOf(loaded, lineup);
  assertPassable(options, measuresOf(design));
  if (options.grader !== undefined && design.scorers.every(({ grader }) => grader === undefined)) {
    warn('--grader does nothing here: the task has no scorer of the type grader or pairwise.');
  }

  const { exitCode, finished } = await carryOut(options, {
    models: lineup.models,
    performer: await EvalPerformer.of(design, loaded.task.epochs, loaded.program),
    propose(models) {
      for (const { name, model } of selfGrading(design, models)) {
        warn(`${modelLabel(model)} grades its own answers for "${name}". The verdict will say so.`);
      }
      return proposeEval(loaded.task, design, models);
    },
    summarize: ({ plan, result }) => headlineOf(plan.body, result.body),
  });
  return finished === undefined ? exitCode : conclude(finished, options, format);
}

async function conclude(
  { plan, result }: Finished,
  options: Options,
  format: ExportFormat,
): Promise<number> {
  const { out } = options;
  if (out !== undefined || result.body.statistics.some(({ unscored }) => unscored > 0)) {
    await withReader(options, async (reader) => {
      tell(...describeReasons(await whyUnscored(reader, plan.body, result.body)));
      if (out === undefined) return;
      await exportResultTo(reader, result.id, out, format);
      tell(`Wrote ${oneLine(out)}`);
    });
  }
  const shortfalls = shortfallsOf(result.body, options);
  tell(...describeShortfalls(plan.body, shortfalls));
  return shortfalls.length === 0 && !hasNoReply(result.body) ? 0 : 1;
}
