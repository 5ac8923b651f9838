import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { readDataset } from '../../src/producers/evals/dataset/read.ts';
import { runEval } from '../eval.ts';
import { saved } from '../import.ts';
import { startProviderServer } from '../provider-server.ts';
import { cappedUser } from './cap.ts';

const DEEP = '['.repeat(10_000) + ']'.repeat(10_000);
const DRY_RUN = ['--model', 'openai/m', '--dry-run'];
const ROWS = [{ input: 'Two and two?', target: '4' }];
const program = (keys) => `export default { dataset: ${JSON.stringify(ROWS)}, ${keys} };`;

describe('a dataset past a limit is refused before a plan is sealed', () => {
  const columns = Array.from({ length: 500 }, (_, place) => `c${place}`).join(',');

  test.each([
    [/limit of 256 MiB/],
    [/limit of 200 levels/, () => `{"input": ${DEEP}}`],
    [/limit of 10,000,000 values/, () => `[{"input": "a"}${',{}'.repeat(5_000_000)}]`],
    [/limit of 1,000,000 rows/, () => '{"input": [[], [], []]}\n'.repeat(1_000_001)],
    [/limit of 1,000,000 rows/, () => `[{"input": "a"}${',{}'.repeat(4_000_000)}]`],
    [/limit of 1,000,000 rows/, () => `input,b,c,d,e\n${'aa,bb,cc,dd,ee\n'.repeat(1_000_001)}`],
    [/limit of 10,000,000 cells/, () => `input,${columns}\n${'a\n'.repeat(20_000)}`],
  ])('%s (%#)', async (why, make) => {
    const user = cappedUser();
    writeFileSync(join(user.cwd, 'task.yaml'), 'dataset: data');
    if (make === undefined) user.hugeFile('data');
    else writeFileSync(join(user.cwd, 'data'), make());
    await user.expectRefused(['eval', 'task.yaml', ...DRY_RUN], why);
    expect(existsSync(user.archive)).toBe(false);
  });
});

test('a task in TypeScript, or a file of examples, past its size is refused unread', async () => {
  const { cwd, expectRefused, hugeFile } = cappedUser();
  await expectRefused(['eval', hugeFile('task.ts'), ...DRY_RUN], /limit of 16 MiB/);
  const task = { dataset: ROWS, examples: hugeFile('shots.csv') };
  writeFileSync(join(cwd, 'task.json'), JSON.stringify(task));
  await expectRefused(['eval', 'task.json', ...DRY_RUN], /shots.csv is larger .* 256 MiB/);
});

test.for([
  [{ dataset: ROWS, epochs: 1001 }, /epochs is more than 1000/],
  [{ dataset: ROWS, maxTokens: 200_001 }, /maxTokens is more than 200000/],
  [program('maxSteps: 1001'), /maxSteps is more than 1000/],
  [program('timeout: 86_401'), /timeout is more than 86400/],
  ...[1, 27].map((count) => {
    const options = Array.from({ length: count }, (_, at) => `option ${at}`);
    const samples = [{ input: 'Which?', options, target: 'A' }];
    return [{ dataset: { samples, choices: 'options' } }, /Item 1 .* needs from 2 to 26/];
  }),
])('a task with a figure past its limit is refused (%#)', async ([task, why]) => {
  await expect(runEval(task, () => '4')).rejects.toThrow(why);
});

test("a table's header is found below 29 rows and within 256 KiB, and no further", async () => {
  async function namesBelow(above) {
    const { rows } = await readDataset(saved('a.csv', `${above}input,id\na,1\n`), ['input']);
    return Object.keys(rows[0].fields);
  }
  expect(await namesBelow('a,note\n'.repeat(29))).toEqual(['input', 'id']);
  expect(await namesBelow('a,note\n'.repeat(30))).toEqual(['a', 'note']);
  expect(await namesBelow(`a,note\nb,${'x'.repeat(2 ** 18)}\n`)).toEqual(['a', 'note']);
});

test('a pattern searches the last 100,000 code units of a reply', async () => {
  const dataset = ['99999', '100000'].map((input) => ({ input, target: '4' }));
  const scorer = { type: 'pattern', pattern: '\\d' };
  const { values } = await runEval({ dataset, scorer }, (said) => `4${'x'.repeat(said)}`);
  expect(values.pattern).toEqual([1, 0]);
});

test('a grader is allowed 4,096 tokens', async () => {
  const scorer = { type: 'grader', model: 'openai/judge' };
  const { requests } = await runEval({ dataset: ROWS, scorer }, () => 'GRADE: C');
  expect(requests.at(-1)).toMatchObject({ model: 'judge', max_tokens: 4096 });
});

test('a model that only ever calls tools is called 20 times', async () => {
  const tools = "scorer: 'number', tools: { wait: { description: 'Waits.', run: () => 0 } }";
  const { requests } = await runEval(program(tools), () => ({ calls: [['wait', {}]] }));
  expect(requests).toHaveLength(20);
});

test("what a task's code gives past 16 MiB reaches no model, and the run is unscored", async () => {
  const solver = "scorer: 'number', solver: ({ chat }) => chat.say(' '.repeat(2 ** 24))";
  const { runs, values, requests } = await runEval(program(solver), () => '4');
  expect([runs[0].error.code, values.number, requests]).toEqual(['too-large', [null], []]);
});

test("the explanation of a task's own score is cut at 100,000 characters", async () => {
  const scorer = "scorer: () => ({ value: 1, explanation: '.'.repeat(100_001) })";
  const { runs } = await runEval(program(scorer), () => '4');
  expect(runs[0].scores[0].explanation).toHaveLength(100_000);
});

test.for([
  [60, undefined],
  [66, 'The solver took more than 60 s.'],
])('with no timeout set, a solver has a minute (it takes %i s)', async ([seconds, message]) => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  vi.stubGlobal('toil', () => vi.advanceTimersByTime(seconds * 1000));
  onTestFinished(() => void vi.useRealTimers().unstubAllGlobals());
  const solver = "scorer: 'number', solver() { toil(); return '4'; }";
  const { runs } = await runEval(program(solver), () => '4');
  expect(runs[0].error?.message).toBe(message);
});

test.for([
  [99_000, 0, 'words[0] must be of type string'],
  [99_000, '', 'words[0]'],
  [1.3e6, '', 'more than the limit of 100,000 values'],
  [2e6, 0, 'more than the limit of 100,000 values'],
])('a model that gives a tool %i of %j is told what is wrong', async ([count, item, told]) => {
  const calls = [['sort', { words: Array(count).fill(item) }]];
  const { env, requests } = await startProviderServer((_, { index }) => (index ? '4' : { calls }));
  const { run, file, expectCapHeld } = cappedUser(env);
  const words = { type: 'array', items: { type: 'string', minLength: 1 } };
  const parameters = JSON.stringify({ type: 'object', properties: { words } });
  const sort = `{ description: 'Sorts.', parameters: ${parameters}, run: () => 0 }`;
  const task = file('task.ts', program(`scorer: 'number', tools: { sort: ${sort} }`));
  const { code, stderr } = await run('eval', task, '--model', 'openai/m');
  expect(code, stderr).toBe(0);
  expect(requests[1].body.messages.at(-1).content).toMatch(told);
  expectCapHeld();
});
