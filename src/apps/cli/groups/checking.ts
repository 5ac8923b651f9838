import type { Command } from 'commander';
import { action } from '../action.ts';
import { nonEmpty, outPath, repeated } from '../arguments.ts';

const WITHHOLD_HELP = `
What --withhold takes, with commas between:
  all                            every question, answer and other text, but not names
  system, user, assistant, tool  the messages of a role
  auditor, speaker:NAME          those of a debate's seat, or of any speaker
  3, 2-5, turn:3                 messages counted from 0, or a debate's turns
  reasoning, topic, names        a model's reasoning; the motion; models and tasks
  /body/labels                   the parts at or below a pointer
Copies and hashes of what is chosen go with it. The bundle then verifies as partial.`;

export function addCheckingCommands(program: Command): void {
  program
    .command('bundle')
    .description('pack a record with its proof, for anyone to check')
    .argument('<id>', 'an id, or the start of one')
    .requiredOption('--out <path>', 'a new folder, or a zip if the path ends in .zip', outPath)
    .option('--policy <file>', 'prove it against a checkpoint that has this quorum', nonEmpty)
    .option('--withhold <what>', 'leave this out, and prove the rest (repeatable)', repeated)
    .addHelpText('after', WITHHOLD_HELP)
    .action(action(() => import('../commands/bundle.ts')));

  program
    .command('verify')
    .description('check a bundle, with no network and no archive')
    .argument('<path>', "a bundle's folder or zip, or a Typed Standards package")
    .option('--key <vkey>', 'the key that the log must have, or a file that holds it', nonEmpty)
    .option('--policy <file>', 'the witnesses that must have cosigned, as a C2SP policy', nonEmpty)
    .option('--tsa-roots <file>', 'certificates of timestamp authorities that you trust', repeated)
    .option('--rules <file>', 'a rules history that you trust, beside the built-in one', nonEmpty)
    .option('--root <fingerprint>', "the owner's first key, for a Desk's ratification", nonEmpty)
    .addHelpText('after', '\nExit codes: 0 pass, 1 fail, 3 partial, 4 unresolved, 2 not a bundle.')
    .action(action(() => import('../commands/verify.ts')));

  program
    .command('verify-page')
    .description('write the verifier as one HTML file, which works from disk with no network')
    .option('--out <path>', 'a new file', outPath, 'verify.html')
    .action(action(() => import('../commands/verify-page.ts')));

  program
    .command('compare')
    .description('say whether two records were measured by the same instrument')
    .argument('<a>', "an id, or a bundle's path")
    .argument('<b>', "an id, or a bundle's path")
    .addHelpText('after', '\nExit codes: 0 comparable, 1 not comparable.')
    .action(action(() => import('../commands/compare.ts')));

  program
    .command('rules')
    .description("print this build's rules history, for `verify --rules`")
    .action(action(() => import('../commands/rules.ts')));
}
