import { type Command, Option } from 'commander';
import { action } from '../action.ts';
import { day, label, outPath, wholeNumber } from '../arguments.ts';

const FORMATS = ['csv', 'jsonl', 'typed-standards'];

export function addReadingCommands(program: Command): void {
  program
    .command('list')
    .description('list the records, in the order of the log')
    .option('--type <type>', 'only records of this type')
    .option('--day <day>', 'only those logged on this day, in UTC', day)
    .option('--label <key=value>', 'only those with this label; it reads every record', label)
    .option('--limit <n>', 'only the newest so many', wholeNumber(1, 100_000))
    .action(action(() => import('../commands/list.ts')));

  program
    .command('manifest')
    .description("list the days of the log, or print one day's index lines verbatim")
    .argument('[day]', 'a day in UTC, as YYYY-MM-DD or "today"', day)
    .action(action(() => import('../commands/manifest.ts')));

  program
    .command('show')
    .description('print a record: for reading at a terminal, and otherwise its exact bytes')
    .argument('<id>', 'an id, or the start of one')
    .option('--text', 'print it for reading even into a pipe')
    .action(action(() => import('../commands/show.ts')));

  program
    .command('export')
    .description("print a result's runs as a table, or any record as a Typed Standards package")
    .argument('<id>', 'an id, or the start of one')
    .addOption(
      new Option(
        '--format <name>',
        '(default: as the name in --out says, or csv, or jsonl with --json)',
      ).choices(FORMATS),
    )
    .option('--out <file>', 'write to this file', outPath)
    .option('--registry-url <url>', 'for a package: where you serve your typed-publisher.json')
    .action(action(() => import('../commands/export.ts')));

  program
    .command('review')
    .description('look through the records for credentials and likely personal data')
    .option('--type <type>', 'only records of this type')
    .option('--day <day>', 'only those logged on this day, in UTC', day)
    .addOption(
      new Option('--only <what>', 'look for one of the two').choices(['credentials', 'personal']),
    )
    .addHelpText('after', '\nA screen can miss things. Its output can be piped to `withdraw -`.')
    .addHelpText('after', 'Exit codes: 0 nothing found, 1 something found, 2 a record is damaged.')
    .action(action(() => import('../commands/review.ts')));
}
