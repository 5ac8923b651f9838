import { type Command, Option } from 'commander';
import { action } from '../action.ts';
import { nonEmpty, repeated, share } from '../arguments.ts';

export function addCustodyCommands(program: Command): void {
  program
    .command('census')
    .description('check every record, commit and tile in the archive, with no private key')
    .option('--key <vkey>', 'the key that the log must have, or a file that holds it', nonEmpty)
    .option(
      '--since <file>',
      "a saved checkpoint or a bundle's proof, which the log must extend",
      nonEmpty,
    )
    .option('--whole', "require every record, whatever a mirror's unsigned mark excuses")
    .option('--sample <share>', 'read only this share of the records, such as 0.05 or 5%', share)
    .option('--seed <text>', 'take the same sample as an earlier census', nonEmpty)
    .option('--deep', "also run each record's own checks")
    .option('--rules <file>', 'for --deep: a rules history that you trust', nonEmpty)
    .option('--all', 'print every finding as it is made, one a line, before the result')
    .option('--seal', 'record the result in the archive')
    .addHelpText('after', '\nExit codes: 0 no problem, 1 a problem, 2 no census could be taken.')
    .action(action(() => import('../commands/census.ts')));

  program
    .command('repair')
    .description('restore what a census finds damaged, from earlier versions or from mirrors')
    .option('--from <location>', 'a mirror to take copies from (repeatable)', repeated)
    .option(
      '--since <file>',
      'a saved checkpoint: change nothing unless the log extends it',
      nonEmpty,
    )
    .option('--dry-run', 'say what would be done, and change nothing')
    .option('--log-unlogged', "log the records that a crash left unlogged (needs the log's key)")
    .addOption(
      new Option('--remove-unlogged', 'set them aside, if they are over an hour old').conflicts(
        'logUnlogged',
      ),
    )
    .addHelpText('after', '\nExit codes: 0 nothing is left, 1 something is, 2 a wrong call.')
    .action(action(() => import('../commands/repair.ts')));
}
