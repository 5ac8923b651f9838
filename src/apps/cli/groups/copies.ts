import { type Command, Option } from 'commander';
import { REASONS } from '../../../contract/kinds/withdrawal.ts';
import { action } from '../action.ts';
import { day, label, nonEmpty, repeated } from '../arguments.ts';
import { databaseOption } from './finding.ts';

function each(parse: (text: string) => string) {
  return (text: string, earlier?: string[]) => repeated(parse(text), earlier);
}

const IDS_FROM = 'a file of ids or of `list --json` lines, or - for standard input';

export function addCopyCommands(program: Command): void {
  const reasons = Object.entries(REASONS).map(([code, when]) => `  ${code.padEnd(17)}${when}`);
  program
    .command('withdraw')
    .description('destroy records for ever, and log that you did')
    .argument('[id...]', 'ids, or the starts of ids')
    .requiredOption('--reason <code>', 'why, as one of the codes below; it becomes public')
    .option('--ids-from <file>', IDS_FROM, each(nonEmpty))
    .addOption(
      new Option(
        '--label <key=value>',
        'in place of ids: every record with this label, or all of these',
      )
        .argParser(label)
        .conflicts('idsFrom'),
    )
    .option('--dry-run', 'only show the records, and those that quote them')
    .option('--yes', 'do not ask')
    .option('--with-findings', 'also withdraw the findings that were made from them')
    .option('--common', 'also list the records that share only prompts or common text')
    .option('--no-revisions', 'leave the earlier and later revisions of the records')
    .option('--no-scan', 'do not read the archive for records that quote them')
    .addOption(databaseOption())
    .addHelpText('after', `\nReasons:\n${reasons.join('\n')}`)
    .addHelpText('after', '\nExit codes: 0 done, 1 withdrawn, but a copy remains.')
    .action(action(() => import('../commands/withdraw.ts')));

  const byId = (flags: string, description: string) =>
    new Option(flags, description).argParser(each(nonEmpty)).conflicts(['type', 'day']);
  const selection = ['type', 'day', 'id', 'idsFrom'];
  program
    .command('mirror')
    .description('copy an archive, or bring a copy up to date, checking everything')
    .argument('[source]', 'a folder, an s3:// address or a URL (default: the archive)', nonEmpty)
    .requiredOption('--to <location>', 'a folder or an s3:// address', nonEmpty)
    .option('--type <type>', 'only records of this type, now and in later runs', each(nonEmpty))
    .option('--day <day>', 'only those logged on this day, in UTC', each(day))
    .addOption(byId('--id <id>', 'only this record'))
    .addOption(byId('--ids-from <file>', `only those in ${IDS_FROM}`))
    .option('--with-related', "and what their bundles need, such as a result's plan and runs")
    .option('--add', "add the selection to the mirror's own")
    .addOption(new Option('--all', 'widen the mirror to every record').conflicts(selection))
    .addHelpText('after', '\nA mirror keeps its selection. Each flag that selects can be repeated.')
    .addHelpText('after', 'Exit codes: 0 done, 1 a record was skipped, or a withdrawn one remains.')
    .action(action(() => import('../commands/mirror.ts')));

  program
    .command('make-original')
    .description('let a mirror take the place of its original, so that it can be written to')
    .option('--from <location>', 'the original, which must match and becomes a mirror', nonEmpty)
    .addOption(new Option('--lost', 'the original is gone').conflicts('from'))
    .option('--yes', 'with --lost, do not ask')
    .action(action(() => import('../commands/make-original.ts')));
}
