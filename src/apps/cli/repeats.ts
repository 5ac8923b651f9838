import type { Command } from 'commander';

/**
 * Commander lets a flag's second value replace its first. That is a key left unpinned, a mirror
 * not made or a gate lowered, so it is refused. A flag that can be repeated gathers its values.
 */
export function refuseRepeats(command: Command): void {
  for (const option of command.options) {
    let times = 0;
    command.on(`option:${option.name()}`, () => {
      const type = typeof command.getOptionValue(option.attributeName());
      if (++times > 1 && (type === 'string' || type === 'number')) {
        command.error(`give ${option.long} only once`);
      }
    });
  }
}
