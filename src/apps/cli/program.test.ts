import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { callOf, everyCommand } from './command-tree.ts';
import { EXAMPLES } from './examples.ts';
import { createProgram } from './program.ts';

const commands = everyCommand(createProgram());

/** The command that a line of the shell would run, if it is called rightly. Nothing is run. */
async function parsed(line) {
  const program = createProgram();
  let called = '';
  for (const command of everyCommand(program).filter((one) => one.parent)) {
    command.action(() => {
      called = callOf(command);
    });
  }
  const words = line.replace(/ > \S+$/, '').match(/"[^"]*"|\S+/g);
  await program.parseAsync(
    words.slice(1).map((word) => word.replaceAll('"', '')),
    { from: 'user' },
  );
  return called;
}

test('every command has an example, and every example is a right call of its command', async () => {
  const leaves = commands.filter((command) => command.commands.length === 0).map(callOf);
  expect(leaves.filter((call) => !EXAMPLES[call]?.length)).toEqual([]);
  for (const [call, lines] of Object.entries(EXAMPLES)) {
    for (const line of lines) expect(await parsed(line), line).toMatch(new RegExp(`^${call}\\b`));
  }
});

test.for([
  ['list --type plan --type debate', /--type only once/],
  ['import log.json --archive a --archive b', /--archive only once/],
  ['--config a list --config b', /--config only once/],
  ['eval t.yaml --fail-under 90% --fail-under 10%', /--fail-under only once/],
  ['list --limit 1 --limit 2', /--limit only once/],
  ['mirror --to a --to b', /--to only once/],
  ['demo --debater a --debater b', /--debater only once/],
  ['ratified --root r --commit a --commit b', /--commit only once/],
  ['init --succeeds a --old-key k --old-key l', /--old-key only once/],
  ['withdraw --label user= --reason personal-data', /It is empty/],
])('`%s` is refused, since it would do other than was meant', async ([call, cause]) => {
  const complaints = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  onTestFinished(() => complaints.mockRestore());
  await expect(parsed(`onrecord ${call}`)).rejects.toThrow(cause);
});

test('a flag that gathers its values can be repeated', async () => {
  expect(await parsed('onrecord mirror --to a --type b --type c')).toBe('onrecord mirror');
});

test('no --out takes a dash for the name of a file', () => {
  const outs = commands.flatMap(({ options }) => options).filter(({ long }) => long === '--out');
  expect(outs.length).toBeGreaterThan(0);
  for (const out of outs) expect(() => out.parseArg('-')).toThrow(/standard output/);
});

/** Each command with its arguments, and then with each flag and each of the flag's choices. */
function callsOf(command) {
  const call = callOf(command);
  const takes = command.registeredArguments.map(
    ({ required, variadic }) => `${required ? 'ARG' : '[ARG]'}${variadic ? '...' : ''}`,
  );
  const flags = command.options.flatMap(({ long, argChoices, required, optional }) =>
    (argChoices ?? [required || optional ? 'VALUE' : '']).map((value) =>
      `${call} ${long} ${value}`.trim(),
    ),
  );
  return [[call, ...takes].join(' '), ...flags];
}

test('every command and flag that was released is still there, and each new one is listed', () => {
  const released = readFileSync('test/released-commands.txt', 'utf8').trim().split('\n');
  const present = commands.flatMap(callsOf);
  expect(
    released.filter((line) => !present.includes(line)),
    'Programs depend on these.',
  ).toEqual([]);
  expect(
    present.filter((line) => !released.includes(line)),
    'Add these to the list.',
  ).toEqual([]);
});

test('a flag that takes a value in one command takes one in all', () => {
  const options = commands.flatMap((command) => command.options);
  const switches = new Set(options.filter((one) => one.isBoolean()).map(({ long }) => long));
  const both = options.filter((one) => !one.isBoolean() && switches.has(one.long));
  expect(both.map(({ flags }) => flags)).toEqual([]);
});
