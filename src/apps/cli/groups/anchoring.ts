import { type Command, Option } from 'commander';
import { action } from '../action.ts';
import { duration, nonEmpty, outPath, repeated, wholeNumber } from '../arguments.ts';

export function addAnchoringCommands(program: Command): void {
  program
    .command('anchor')
    .description('have outsiders vouch for the log as it is now, and keep what they sign')
    .option('--policy <file>', 'the witnesses to ask (default: ONRECORD_WITNESSES)', nonEmpty)
    .addOption(
      new Option('--timeout <time>', 'how long to wait for answers')
        .argParser(duration)
        .default(30_000, '30s'),
    )
    .option(
      '--tsa <url>',
      'a timestamp authority; give it again for more (default: ONRECORD_TSA)',
      repeated,
    )
    .addHelpText('after', '\nExit codes: 0 anchored, 1 not, or a witness has seen another log.')
    .action(action(() => import('../commands/anchor.ts')));

  program
    .command('witness')
    .description("cosign other people's logs, for as long as each only grows")
    .option(
      '--log <vkey>',
      "a log's public key, or a file that holds it; can be repeated",
      repeated,
    )
    .option('--policy <file>', 'a C2SP policy, whose logs to take too', nonEmpty)
    .option('--name <name>', 'what to call a new witness, as example.org/witness', nonEmpty)
    .option('--state <folder>', 'its key and memory (default: witness in ONRECORD_HOME)', nonEmpty)
    .option('--port <n>', 'where to listen; 0 takes any free port', wholeNumber(0, 65_535), 8650)
    .option('--host <address>', 'the address to listen on (default: 127.0.0.1)', nonEmpty)
    .option('--public-host <name>', 'a name under which a reverse proxy shows it', repeated)
    .action(action(() => import('../commands/witness.ts')));

  program
    .command('monitor')
    .description('follow a published log, and write evidence if it is ever rewritten')
    .argument('<url>', 'a URL, a folder or an s3:// address', nonEmpty)
    .option(
      '--key <vkey>',
      "the log's key, or a file of it (default: the first one seen)",
      nonEmpty,
    )
    .option('--policy <file>', 'also compare with what these witnesses have seen', nonEmpty)
    .option('--once', 'look once, and exit')
    .addOption(
      new Option('--interval <time>', 'the time between looks')
        .argParser(duration)
        .default(60_000, '1m')
        .conflicts('once'),
    )
    .option('--out <folder>', 'where to write evidence', outPath, '.')
    .addHelpText(
      'after',
      '\nExit codes: 0 it only grew, 1 it forked or, with --once, is not sound.',
    )
    .action(action(() => import('../commands/monitor.ts')));

  program
    .command('verify-fork')
    .description("check a monitor's evidence that a key signed two different logs")
    .argument('<file>', 'the evidence')
    .option('--key <vkey>', 'the key that it must be about, or a file that holds it', nonEmpty)
    .addHelpText('after', '\nExit codes: 0 it proves a fork, 1 it does not, 2 not evidence.')
    .action(action(() => import('../commands/verify-fork.ts')));
}
