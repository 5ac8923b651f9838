import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loopbackCertificate } from './certificate.ts';
import { userWithTask } from './quiz-task.ts';

test('eval gives its figures as JSON and its runs as CSV, and holds them to the limits', async () => {
  const script = (number) => [{ status: 400 }, 'A wrong 9'][number];
  const { run, command, cwd } = await userWithTask({ cases: 7, script });
  const gated = (...flags) => run(...command, '--limit', '6', '--epochs', '2', ...flags);

  const first = await gated('--json', '--out', 'runs.csv');
  const id = expect.stringMatching(/^[0-9a-f]{32}$/);
  expect(first.code).toBe(0);
  expect(first.json()).toMatchObject({ plan: id, result: id, samples: 12, unscored: 2, mean: 0.8 });
  expect(first.stderr).toMatch(/Calls to tiny go to http:\/\/127\.0\.0\.1:\d+\n/);
  expect(first.stderr).toMatch(/Unscored, as in \w+: Scripted 400/);
  expect(readFileSync(join(cwd, 'runs.csv'), 'utf8').trim().split('\r\n')).toHaveLength(13);

  const [met, low, gappy] = await Promise.all([
    gated('--fail-under', '80%', '--max-unscored', '0.2', '--out', 'runs.csv'),
    gated('--fail-under', '0.81', '--max-unscored', '0.2', '--out', 'runs.jsonl'),
    gated('--fail-under', '0.5'),
  ]);
  expect([met.code, low.code, gappy.code]).toEqual([0, 1, 1]);
  expect(readFileSync(join(cwd, 'runs.jsonl'), 'utf8').match(/^\{"case":/gm)).toHaveLength(12);
  expect(low.stderr).toContain('Failed: tiny has a mean of 0.8, which is under 0.81.');
  expect(gappy.stderr).toContain('Failed: tiny has 2 of 12 runs unscored');
});

test('an eval in which every call is turned away is sealed, and exits 1', async () => {
  const { run, command } = await userWithTask({ cases: 2, script: () => ({ status: 404 }) });
  const { code, json } = await run(...command, '--json');
  expect({ code, ...json() }).toMatchObject({ code: 1, result: expect.any(String), unscored: 2 });
});

test('a model is called over HTTPS only if its certificate is trusted', async (context) => {
  const { tls, env } = loopbackCertificate(context);
  const doubting = await userWithTask({ cases: 1, tls });
  const refused = await doubting.run(...doubting.command);
  expect([refused.code, doubting.asked()]).toEqual([1, []]);
  expect(refused.stderr).toMatch(/SELF_SIGNED.*NODE_EXTRA_CA_CERTS/s);

  const { run, command } = await userWithTask({ tls, env });
  expect((await run(...command, '--json')).json()).toMatchObject({ scored: 12, mean: 1 });
});

test('pass@k is shown for answers, and not for comparisons', async () => {
  const { run, cwd } = await userWithTask({ script: () => '1\nWINNER: A' });
  const task = { dataset: [{ input: 'Question 1', target: '1' }], scorers: ['number', 'pairwise'] };
  writeFileSync(join(cwd, 'pair.json'), JSON.stringify({ ...task, epochs: 2 }));
  const models = ['--model', 'openai/a', '--model', 'openai/b', '--grader', 'openai/judge'];
  const { stdout } = await run('eval', 'pair.json', ...models);
  const rates = stdout.split('\n\n').find((section) => section.includes('pass@2'));
  expect(rates.match(/^\S+/gm)).toEqual(['Measure', 'number', 'number']);
});

test("a task's code cannot crash the command, spoil its output or keep it running", async () => {
  const { run, cwd } = await userWithTask({ cases: 3 });
  const source = `setInterval(() => {}, 1000);
export default {
  dataset: { path: 'quiz.jsonl', input: 'q', target: 'a' },
  async solver({ id, chat, input }) {
    console.log('A line of its own');
    if (id === '1') setImmediate(() => { throw new Error('From a timer'); });
    if (id === '2') Promise.reject(new Error('Never awaited'));
    await chat.say(input);
  },
  scorer: [{ type: 'grader', model: 'tiny' }, 'number'],
};`;
  writeFileSync(join(cwd, 'task.mjs'), source);
  const { code, json, stderr } = await run('eval', 'task.mjs', '--model', 'tiny', '--json');
  expect(code).toBe(0);
  expect(json().scores[1]).toMatchObject({ scorer: 'number', scored: 1, unscored: 2 });
  expect(stderr).toMatch(/tiny grades its own answers.*From a timer.*Never awaited/s);
});

test('what cannot work is refused before a plan is sealed', async () => {
  const { run, cwd, archive, asked } = await userWithTask();
  const dataset = [{ input: 'Hi' }];
  const tools = "{ now: { description: 'The time.', run: Date.now } }";
  writeFileSync(
    join(cwd, 'tools.js'),
    `module.exports = { dataset: [{ input: 'Hi' }], tools: ${tools} };`,
  );
  writeFileSync(join(cwd, 'pair.json'), JSON.stringify({ dataset, scorer: 'pairwise' }));
  const refusals = [
    [/No model was named/, 'quiz.yaml'],
    [/write its sign/, 'quiz.yaml', '--model', 'tiny', '--fail-under', '80'],
    [/would replace/, 'quiz.yaml', '--model', 'tiny', '--out', 'quiz.jsonl'],
    [/at least twice/, 'pair.json', '--model', 'tiny', '--grader', 'other'],
    [/has tools, and smollm2-1.7b runs in process/, 'tools.js', '--model', 'smollm2-1.7b'],
  ];
  for (const [message, ...args] of refusals) {
    expect(await run('eval', ...args)).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(message),
    });
  }
  expect([existsSync(archive), asked()]).toEqual([false, []]);
});
