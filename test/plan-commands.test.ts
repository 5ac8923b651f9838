import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { latch, placesAmong, upTo, userWithTask } from './quiz-task.ts';
import { serveFolder } from './static-host.ts';

/** Starts a plan whose first call for each question from the eighth on hangs, and signals it. */
async function struck(signal, flags = []) {
  const reached = latch();
  let hangs = true;
  const user = await userWithTask({
    script(number) {
      if (number < 8 || !hangs) return undefined;
      if (number === 9) reached.open();
      return { hang: true };
    },
  });
  const running = user.start(...user.command, '--concurrency', '2', ...flags);
  await reached.opened;
  while (placesAmong(await user.lines()).length < 8);
  running.child.kill(signal);
  const ended = await running.done;
  hangs = false;
  return { ...user, ended };
}

test.for(['SIGKILL', 'SIGINT'])(
  'after %s the same command repeats no sealed run',
  async (signal) => {
    const user = await struck(signal);
    if (signal === 'SIGINT') {
      expect(user.ended).toMatchObject({ code: 130, stderr: expect.stringContaining('8 of 12') });
    }
    const resumed = await user.run(...user.command, '--json');
    expect(resumed.stderr).toContain('with 8 of 12 runs sealed');
    expect(user.asked().slice(10).sort()).toEqual([10, 11, 8, 9]);
    expect(placesAmong(await user.lines())).toEqual(upTo(12));
    expect(await user.verdictOf(resumed.json().result)).toBe('pass');
  },
);

test('calls that a killed process had in flight count in full against the cap', async () => {
  const user = await struck('SIGKILL');
  // Eight replies cost $0.04, and the two in flight could have cost $0.02.
  const { code, stderr, json } = await user.run(...user.command, '--max-cost', '0.071', '--json');
  expect({ code, ...json() }).toMatchObject({ code: 3, sealed: 9, stopReason: 'cost-cap' });
  expect(stderr).toMatch(/\$0.0650 counts.*could cost \$0.0100.*higher --max-cost/s);

  const concluded = await user.run(...user.command, '--conclude');
  expect(concluded.stdout).toMatch(/Never made.*3 runs.*0\.750 to 1\.000/s);
});

test('a plan that is too large for a result is refused, and for a bundle is warned of', async () => {
  const user = await userWithTask({ cases: 1100 });
  const refused = await user.run(...user.command, '--epochs', '1000');
  expect(refused.stderr).toMatch(/1,100,000 runs, and its result has room for 1,048,576/);
  expect([refused.code, existsSync(user.archive)]).toEqual([2, false]);

  const warned = await user.run(...user.command, '--epochs', '230', '--dry-run');
  expect(warned).toMatchObject({ code: 0, stderr: expect.stringContaining('A bundle has room') });
});

test('two processes that race on one plan seal each run once, and agree on the result', async () => {
  const both = latch();
  const script = (_number, { index }) => (index === 0 ? both.opened : both.open());
  const user = await userWithTask({ cases: 40, script });
  const race = () => user.run(...user.command, '--concurrency', '1', '--json');
  const [one, other] = await Promise.all([race(), race()]);
  expect(one.json().result).toBe(other.json().result);
  const lines = await user.lines();
  expect(lines).toHaveLength(42);
  expect(placesAmong(lines)).toEqual(upTo(40));
});

test('a dry run counts and prices the plan with no call, no key and no archive', async () => {
  const user = await userWithTask({ env: { OPENAI_BASE_URL: '', OPENAI_API_KEY: '' } });
  const { stdout } = await user.run(...user.command, '--epochs', '2', '--dry-run');
  expect(stdout).toMatch(/24 runs.*Estimated cost: \$0\.00 to \$0\.2400/s);
  expect([user.archive, user.env.ONRECORD_HOME].filter(existsSync)).toEqual([]);
});

test('a bad key stops the plan, and the message names the fix', async () => {
  const user = await userWithTask({ script: () => ({ status: 401, error: 'Wrong key.' }) });
  const { code, stderr } = await user.run(...user.command);
  expect(code).toBe(1);
  expect(stderr).toMatch(/Wrong key\.\nCheck the provider's API key.*0 of 12 runs/s);
});

test('a refused setting stops the plan, and the message says what changing it does', async () => {
  const error = '`temperature` is deprecated for this model.';
  const user = await userWithTask({ script: () => ({ status: 400, error }) });
  const { code, stderr } = await user.run(...user.command);
  expect(code).toBe(1);
  expect(stderr).toMatch(/deprecated.*0 of 12 runs.*Another model or setting makes a new plan/s);
});

test('a published log with one result shows the other tries of the same test', async () => {
  const user = await userWithTask({ cases: 2 });
  const first = (await user.run(...user.command, '--json')).json();
  const { result } = (await user.run(...user.command, '--again', '--json')).json();
  await user.run('mirror', '--to', 'public', '--id', result);
  const { url } = await serveFolder(join(user.cwd, 'public'));

  const { stdout } = await user.run('plans', result, '--archive', url);
  expect(stdout).toContain(first.plan.slice(0, 12));
  expect(stdout).toContain('2 plans of the same test: 1 before this one, and 0 after');
  expect((await user.run('show', result, '--text')).stdout).toMatch(/tiny +1\.000 ± 0\.000 +2 +0/);
});
