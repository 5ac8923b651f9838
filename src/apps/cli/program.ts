import { Command } from 'commander';
import { BUILD } from '../../platform/build.ts';
import { adoptConfiguration } from '../../platform/configuration.ts';
import type { CommonOptions } from './action.ts';
import { nonEmpty } from './arguments.ts';
import { everyCommand } from './command-tree.ts';
import { addAnchoringCommands } from './groups/anchoring.ts';
import { addArchiveCommands } from './groups/archive.ts';
import { addCheckingCommands } from './groups/checking.ts';
import { addCopyCommands } from './groups/copies.ts';
import { addCustodyCommands } from './groups/custody.ts';
import { addDeskCommand } from './groups/desk.ts';
import { addEvalCommand } from './groups/evals.ts';
import { addFindingCommands } from './groups/finding.ts';
import { addImportCommand } from './groups/importing.ts';
import { addMakingCommands } from './groups/making.ts';
import { addPlansCommand, addWorkerCommand } from './groups/plans.ts';
import { addRatifyingCommands } from './groups/ratifying.ts';
import { addReadingCommands } from './groups/reading.ts';
import { addRecordingCommands } from './groups/recording.ts';
import { addRegisterCommands } from './groups/registers.ts';
import { addReleaseCommands } from './groups/releasing.ts';
import { addServingCommands } from './groups/serving.ts';
import { addStudyCommands } from './groups/studying.ts';
import { addHelp } from './help.ts';
import { refuseRepeats } from './repeats.ts';

/** `verify` takes nothing but its own flags, so no file can change a verdict or stand in its way. */
const UNCONFIGURED = new Set(['verify', 'verify-fork', 'help']);

async function configure(program: Command, command: Command): Promise<void> {
  if (UNCONFIGURED.has(command.name())) return;
  // It is read now, as it can stand in for a required flag. Its faults wait, so that --help works.
  await adoptConfiguration(program.opts<CommonOptions>().config).catch((error) => {
    program.hook('preAction', () => Promise.reject(error));
  });
}

/** Commander prints it as soon as it meets the flag, before it has seen a later `--json`. */
function describeVersion(): string {
  const { version, commit } = BUILD;
  const isJson = process.argv.includes('--json');
  return isJson ? JSON.stringify({ version, commit }) : `${version} (${commit})`;
}

export function createProgram(): Command {
  const program = new Command('onrecord')
    .description('Keep records of what AI systems do, and let anyone check them later, offline.')
    .version(describeVersion(), '-V, --version', 'print the version and its commit')
    .helpOption('-h, --help', 'say how to call it')
    .option(
      '--archive <location>',
      'the archive (default: ONRECORD_ARCHIVE, or the nearest onrecord-archive)',
      nonEmpty,
    )
    .option('--json', 'print the result as JSON')
    .option(
      '--config <file>',
      'settings (default: ONRECORD_CONFIG, or config.yaml in the home)',
      nonEmpty,
    )
    .hook('preSubcommand', configure)
    .exitOverride()
    .configureHelp({ showGlobalOptions: true });

  addMakingCommands(program.commandsGroup('Make records:'));
  addEvalCommand(program);
  addStudyCommands(program);
  addWorkerCommand(program);
  addImportCommand(program);
  addRecordingCommands(program);
  addReadingCommands(program.commandsGroup('Read them:'));
  addPlansCommand(program);
  addServingCommands(program);
  addFindingCommands(program);
  addCheckingCommands(program.commandsGroup('Check them:'));
  addAnchoringCommands(program.commandsGroup('Let others vouch for them:'));
  addRatifyingCommands(program.commandsGroup("Put agents' work before its owner:"));
  addDeskCommand(program);
  addReleaseCommands(program.commandsGroup('Release on their word:'));
  addRegisterCommands(program.commandsGroup('Say what was decided, and what was wrong:'));
  addArchiveCommands(program.commandsGroup('Keep the archive:'));
  addCustodyCommands(program);
  addCopyCommands(program);
  addHelp(program.commandsGroup('Help:'));
  everyCommand(program).forEach(refuseRepeats);
  return program;
}
