import type { Command } from 'commander';
import { action } from '../action.ts';
import { nonEmpty, outPath, repeated } from '../arguments.ts';
import { registryOption } from '../plan-options.ts';
import { databaseOption } from './finding.ts';

export function addArchiveCommands(program: Command): void {
  program
    .command('init')
    .description('make an archive and its key')
    .option('--origin <name>', "the log's public name, such as example.org/evals")
    .option('--succeeds <location>', 'the archive that this follows, or its checkpoint', nonEmpty)
    .option('--reason <code>', 'why it follows: key-lost, key-leaked, restored or retired')
    .option('--old-key <vkey>', "the predecessor's public key, or a file with it", nonEmpty)
    .action(action(() => import('../commands/init.ts')));

  const key = program
    .command('key')
    .description("print the log's public key, or move its private key")
    .action(action(() => import('../commands/key.ts')));
  key
    .command('registry')
    .description('print the Typed Standards trust registry for the packages that you export')
    .action(action(() => import('../commands/key-registry.ts')));
  key
    .command('export')
    .description('write out the private key, for a backup or another writer')
    .option('--out <file>', 'a new file that only you can read (default: a pipe)', outPath)
    .option('--reveal', 'print it even on a terminal')
    .action(action(() => import('../commands/key-export.ts')));
  key
    .command('import')
    .description('keep a private key on this machine')
    .argument('[file]', 'what `key export` wrote (default: standard input)')
    .action(action(() => import('../commands/key-import.ts')));

  program
    .command('doctor')
    .description('check the key, the store, the tables and the models, and say how to mend each')
    .option(
      '--model <model>',
      'call this model once, for a few tokens; it can be repeated',
      repeated,
    )
    .addOption(registryOption())
    .addOption(databaseOption())
    .addHelpText('after', '\nExit codes: 0 nothing failed, 1 something did.')
    .action(action(() => import('../commands/doctor.ts')));

  program
    .command('recover')
    .description('finish whatever a crash left undone')
    .addHelpText('after', '\nExit codes: 0 done, 1 a copy of a withdrawn record remains.')
    .action(action(() => import('../commands/recover.ts')));
}
