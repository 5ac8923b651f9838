import { Argument, type Command, Option } from 'commander';
import { action } from '../action.ts';
import { duration, nonEmpty, repeated, wholeNumber } from '../arguments.ts';

const ID = 'an id, or the start of one';
const AGENT_PHASES = ['executing', 'gate', 'review', 'merge_wait', 'failed'];

const report = () => new Option('--report <text>', 'your own account, shown to the owner as such');
const agent = () => new Option('--agent <name>', 'who does the work').argParser(nonEmpty);
const expects = () =>
  new Option('--expect <version>', 'change nothing unless the Desk is at this version').argParser(
    wholeNumber(0, Number.MAX_SAFE_INTEGER),
  );
const sshKey = () =>
  new Option('--ssh-key <file>', 'the FIDO key that signs; its .pub file, if it is in an agent')
    .env('ONRECORD_SSH_KEY')
    .argParser(nonEmpty)
    .makeOptionMandatory();

export function addRatifyingCommands(program: Command): void {
  addSkeleton(program.command('skeleton').description("map a project's blocks and their receipts"));
  addMission(program.command('mission').description("keep an agent's task at the Desk"));
  addReceipt(program.command('receipt').description('make receipts, and put them in git notes'));
  addOwner(program.command('owner').description('ratify, and keep keys, with a FIDO key over SSH'));

  program
    .command('ratified')
    .description("say whether a commit's blocks have their required receipts ratified")
    .option('--commit <sha>', 'the commit', nonEmpty, 'HEAD')
    .requiredOption('--root <fingerprint>', "the owner's first key", nonEmpty)
    .addOption(
      new Option('--from <source>', 'what to read (default: the archive, if there is one)').choices(
        ['archive', 'notes'],
      ),
    )
    .option(
      '--min-version <n>',
      'refuse a skeleton that was ratified before this version of the Desk',
      wholeNumber(0, Number.MAX_SAFE_INTEGER),
    )
    .addHelpText('after', '\nExit codes: 0 ratified, 1 not ratified, 2 a wrong call.')
    .action(action(() => import('../commands/ratified.ts')));
}

function addSkeleton(skeleton: Command): void {
  const load = () => import('../commands/skeleton.ts');
  skeleton
    .command('scan')
    .description('print a skeleton that is guessed from this repository, to edit and propose')
    .action(action(async () => (await load()).scan));
  skeleton
    .command('propose')
    .description('put a skeleton before the owner')
    .argument('[file]', 'YAML or JSON (default: a scan of this repository)')
    .addOption(report())
    .addOption(expects())
    .action(action(async () => (await load()).propose));
  skeleton
    .command('show')
    .description('print the skeleton in force, as a file that can be edited and proposed')
    .action(action(async () => (await load()).show));
}

function addMission(mission: Command): void {
  const load = () => import('../commands/mission.ts');
  mission
    .command('open')
    .description('begin a mission, and print its id')
    .argument('<title>', 'one line', nonEmpty)
    .addOption(agent())
    .addOption(report())
    .addOption(expects())
    .action(action(async () => (await load()).open));
  mission
    .command('advance')
    .description('move a mission to a phase; only the owner lands one')
    .argument('<id>', ID)
    .addArgument(new Argument('<phase>').choices(AGENT_PHASES))
    .addOption(report())
    .addOption(expects())
    .action(action(async () => (await load()).advance));
  mission
    .command('judge')
    .description("give a judge's verdict, which the owner is shown")
    .argument('<id>', ID)
    .addArgument(new Argument('<decision>').choices(['approve', 'change', 'reject']))
    .option('--judge <name>', 'who judges', nonEmpty)
    .option('--reason <text>', 'why')
    .addOption(expects())
    .action(action(async () => (await load()).judge));
  mission
    .command('list')
    .description('list the open missions, and the skeletons and releases that wait')
    .option('--all', 'also what is decided')
    .action(action(async () => (await load()).list));
  mission
    .command('show')
    .description("show a mission's phases, and the facts that the owner would be shown")
    .argument('<id>', ID)
    .action(action(async () => (await load()).show));
  mission
    .command('wait')
    .description("wait for the owner's decision on a mission, a skeleton or a release")
    .argument('<id>', ID)
    .option('--timeout <time>', 'give up after this long, such as 10m', duration)
    .addHelpText('after', '\nExit codes: 0 ratified, 1 not ratified, 4 still waiting.')
    .action(action(async () => (await load()).wait));
}

function addReceipt(receipt: Command): void {
  receipt
    .command('run')
    .description('run a ratified command, and put its receipt before the owner')
    .usage('[options] [-- command...]')
    .argument('[command...]', 'after --, as in the skeleton (default: each that is due)')
    .option('--block <name>', 'only for this block', nonEmpty)
    .option('--kind <name>', 'only this kind of receipt', nonEmpty)
    .option('--mission <id>', 'the mission that carries it (default: a new one)', nonEmpty)
    .addOption(new Option('--title <text>', 'of a new mission').conflicts('mission'))
    .addOption(agent().conflicts('mission'))
    .addOption(report())
    .option('--cite <id>', 'a sealed transcript of the work; may be repeated', repeated)
    .addHelpText('after', '\nExit codes: 0 proposed or not needed, 1 a run gave no receipt.')
    .action(action(() => import('../commands/receipt-run.ts')));
  receipt
    .command('note')
    .description("put the proof of a commit's receipts in a git note, for `ratified` elsewhere")
    .option('--commit <sha>', 'the commit', nonEmpty, 'HEAD')
    .action(action(() => import('../commands/receipt-note.ts')));
}

function addOwner(owner: Command): void {
  const load = () => import('../commands/owner.ts');
  owner
    .command('enrol')
    .description('enrol a FIDO key; the first signs for itself, and is the root')
    .argument('[file]', "a later key's .pub file, or a passkey.json from the Desk's page")
    .addOption(sshKey())
    .option('--name <name>', "what to call it (default: the key's comment)", nonEmpty)
    .option('--yes', 'adopt the constitution without being asked')
    .action(action(async () => (await load()).enrol));
  owner
    .command('ratify')
    .description('ratify a skeleton, a receipt or a release')
    .argument('[id]', ID)
    .option('--all', 'every receipt that waits, under one signature')
    .option('--except <id>', 'with --all, leave this one out; may be repeated', repeated)
    .addOption(sshKey())
    .addHelpText('after', '\nExit codes: 0 all of it landed, 1 some did not, or a fact changed.')
    .action(action(async () => (await load()).ratify));
  owner
    .command('reject')
    .description('reject one, and tell the agent why')
    .argument('<id>', ID)
    .requiredOption('--reason <text>', 'why', nonEmpty)
    .addOption(sshKey())
    .action(action(async () => (await load()).reject));
  owner
    .command('keys')
    .description("list the owner's keys, and the root")
    .action(action(async () => (await load()).keys));
  owner
    .command('revoke')
    .description('revoke a key, for ever')
    .argument('<fingerprint>', 'from `owner keys`')
    .addOption(sshKey())
    .action(action(async () => (await load()).revoke));
  owner
    .command('constitution')
    .description('print the constitution in force, as a file that can be edited')
    .action(action(async () => (await load()).constitution));
  owner
    .command('amend')
    .description('put another constitution in its place')
    .argument('<file>', 'YAML or JSON')
    .addOption(sshKey())
    .action(action(async () => (await load()).amend));
}
