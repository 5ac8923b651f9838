import type { Command } from 'commander';
import { action } from '../action.ts';
import {
  decimal,
  nonEmpty,
  outPath,
  repeated,
  shareOrNone,
  threshold,
  wholeNumber,
} from '../arguments.ts';
import { withPlanOptions } from '../plan-options.ts';

export function addEvalCommand(program: Command): void {
  const command = program
    .command('eval')
    .description('run a task on models, and seal a result that anyone can check')
    .argument('<task>', 'a file in YAML, JSON, TypeScript or JavaScript')
    .option('--model <model>', 'a model to test; give it again to compare several', repeated)
    .option('--grader <model>', "grades in place of the task's own", nonEmpty)
    .option('--epochs <n>', 'how many times each case is run', wholeNumber(1, 1000))
    .option('--limit <n>', 'take only the first cases', wholeNumber(1, 100_000_000))
    .option('--max-tokens <n>', 'the most for one reply (default: 1024)', wholeNumber(1, 200_000))
    .option('--temperature <t>', "(default: the task's, or the provider's)", decimal(0, 2))
    .option('--fail-under <mean>', 'exit 1 below this mean, as in 0.8 or 80%', threshold)
    .option(
      '--max-unscored <share>',
      'exit 1 above this share of unscored runs (default with --fail-under: 5%)',
      shareOrNone,
    )
    .option('--out <file>', 'also write every run to this .csv or .jsonl file', outPath);
  withPlanOptions(command)
    .addHelpText('after', '\nA model is a key from `onrecord models`, or provider/name.')
    .action(action(() => import('../commands/eval.ts')));
}
