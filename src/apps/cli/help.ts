// What every command says when it is asked for help, or is called wrongly.
import type { Command } from 'commander';
import { OnrecordError } from '../../contract/error.ts';
import { nearMatches } from '../../platform/near.ts';
import { callOf, everyCommand } from './command-tree.ts';
import { EXAMPLES } from './examples.ts';
import { reportFailure } from './failure.ts';

/** Call it last, once the program has all of its other commands. */
export function addHelp(program: Command): void {
  program
    .command('help')
    .description('say how to call a command')
    .argument('[command...]', 'its name')
    .action((words: string[]) => words.reduce(subcommand, program).help());

  for (const command of everyCommand(program)) {
    command.helpCommand(false).configureOutput({ outputError: (text) => complain(command, text) });
    const examples = EXAMPLES[callOf(command)] ?? [];
    if (examples.length > 0) {
      const title = examples.length === 1 ? 'Example:' : 'Examples:';
      command.addHelpText('after', `\n${[title, ...examples].join('\n  ')}`);
    }
    if (command.commands.length > 0) refuseUnknownSubcommands(command);
  }
}

/** Commander would take one for an argument too many, where the command can also run alone. */
function refuseUnknownSubcommands(command: Command): void {
  command.allowExcessArguments().hook('preAction', (_, acting) => {
    if (acting === command) command.args.reduce(subcommand, command);
  });
}

function subcommand(parent: Command, word: string): Command {
  const found = parent.commands.find((command) => command.name() === word);
  if (found !== undefined) return found;
  const names = parent.commands.map((command) => command.name());
  const [near] = nearMatches(word, names);
  return parent.error(`unknown command '${word}'${near ? `\n(Did you mean ${near}?)` : ''}`);
}

/** Gives one of Commander's complaints the shape of every other error. */
function complain(command: Command, text: string): void {
  const [, said = '', near] = /^(?:error: )?(.*?)(?:\n\((Did you mean .*)\))?\n$/s.exec(text) ?? [];
  const guess = said === "unknown command 'version'" ? 'Did you mean --version?' : near;
  const cause = withoutSecrets(said);
  const sentence = `${cause.charAt(0).toUpperCase()}${cause.slice(1).replace(/\.$/, '')}.`;
  const fix = `\`${callOf(command)} --help\` says how to call it.`;
  reportFailure(new OnrecordError('BAD_ARGUMENT', sentence, guess ? `${guess} ${fix}` : fix));
}

/** What is no name may be a key in the wrong place, and a mistyped flag's value a password. */
function withoutSecrets(complaint: string): string {
  const [, start, word = ''] = /^(unknown (?:command|option)) '(.*)'$/s.exec(complaint) ?? [];
  if (start === undefined) return complaint;
  const [, name] = /^([a-z-]{1,30})(?:=.*)?$/is.exec(word) ?? [];
  return name === undefined ? start : `${start} '${name}${name === word ? '' : '=…'}'`;
}
