import { type Command, Option } from 'commander';
import { action } from '../action.ts';
import { duration, nonEmpty } from '../arguments.ts';

export function addReleaseCommands(program: Command): void {
  program
    .command('promote')
    .description('run the gate, ask the owner, and move the deploy branch to this commit')
    .option('--timeout <time>', 'stop waiting for the owner after this long, such as 10m', duration)
    .option('--acknowledge', 'go on after a bypass, and seal that there was one')
    .addHelpText(
      'after',
      '\nIt reads onrecord-release.yaml at the root of the repository, such as "gate: npm test".' +
        '\nExit codes: 0 promoted, 1 refused or a reference is broken, 4 the owner has not decided.',
    )
    .action(action(() => import('../commands/promote.ts')));
  program
    .command('audit')
    .description('find commits that reached the deploy branch without a promotion')
    .requiredOption(
      '--root <fingerprint>',
      "the Desk's root, which you got from its owner",
      nonEmpty,
    )
    .option(
      '--branch <name>',
      "the deploy branch (default: onrecord-release.yaml's, or deploy)",
      nonEmpty,
    )
    .option(
      '--remote <name>',
      "audit this remote's branch, as it was last fetched (default: that file's)",
      nonEmpty,
    )
    .addOption(
      new Option('--from <where>', "(default: the Desk's archive if there is one)").choices([
        'archive',
        'notes',
      ]),
    )
    .addHelpText('after', '\nExit codes: 0 all of it was promoted, 1 not.')
    .action(action(() => import('../commands/audit.ts')));
  program
    .command('references')
    .description('check that frozen bundles and a frozen archive still give their verdicts')
    .argument('<folder>', 'with pass/, partial/, unresolved/, fail/, archive/ and mirror/')
    .action(action(() => import('../commands/references.ts')));
}
