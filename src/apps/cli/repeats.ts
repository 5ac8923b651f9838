import type { Command } from 'commander';

/**
 * Commander lets a flag's second value replace its first. Where the value names something, that is
 * a key left unpinned, a mirror not made or a type left out, so it is refused. A flag that can be
 * repeated gathers its values in a list, and a later number overrides an earlier one.
 */
export function refuseRepeats(command: Command): void {
  for (const option of command.options) {
    let times = 0;
    command.on(`option:${option.name()}`, () => {
      if (++times > 1 && typeof command.getOptionValue(option.attributeName()) === 'string') {
        command.error(`give ${option.long} only once`);
      }
    });
  }
}
