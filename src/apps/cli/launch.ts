import { OnrecordError } from '../../contract/error.ts';
import { fixFor, systemCode } from '../../platform/system-error.ts';
import { reportFailure } from './failure.ts';

/** A closed pipe, as after `| head`, and a closed socket. */
const NOBODY_READS = new Set(['EPIPE', 'EOF', 'ECONNRESET']);

let mustExit = false;

/** For a command that runs other people's code, whose timers and sockets could outlast it. */
export function exitWhenDone(): void {
  mustExit = true;
}

/** Runs the process's one command. */
export function launch(command: () => Promise<void>): void {
  // Output that fails must not cost a record, so commands carry on. Those that only print stop.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
  process.stdout.once('error', reportLostOutput);
  command()
    .catch((error) => {
      process.exitCode = reportFailure(error);
    })
    .finally(() => {
      if (mustExit) process.stdout.write('', () => process.stderr.write('', () => process.exit()));
    });
}

/** A result that was to be saved, and was not, must not pass for a success. */
function reportLostOutput(error: Error): void {
  const code = systemCode(error);
  if (code === undefined || NOBODY_READS.has(code)) return;
  // From a terminal it means that the window was closed, and from a file that the disk is failing.
  if (code === 'EIO' && process.stdout.isTTY) return;
  const cause = `The output could not be written: ${error.message}.`;
  const exitCode = reportFailure(new OnrecordError('FILE_SYSTEM', cause, fixFor(code)));
  process.once('exit', () => {
    process.exitCode ||= exitCode;
  });
}
