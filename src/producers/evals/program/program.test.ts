import { describe, expect, test } from 'vitest';
import { CREDENTIALS } from '../../../../test/credentials.ts';
import { runEval } from '../../../../test/eval.ts';
import { textOf } from '../../../contract/message.ts';

/** A task of two cases, in a folder where onrecord is not installed. */
const task = (keys) => `import { defineTask } from 'onrecord';
const dataset: object[] = [{ input: 'One', target: '4' }, { input: 'Two', target: '4' }];
export default defineTask({ dataset, scorer: 'number', ${keys} });`;

const ADD = `description: 'Adds.',
  parameters: { type: 'object', properties: { a: { type: 'number' } }, required: ['a'] }`;
const usesTool =
  (input) =>
  (said, { messages }) =>
    messages.at(-1).role === 'tool' ? `It says ${said}` : { calls: [['add', input]] };
const verdictOf = async ({ verify }) => (await verify()).verdict;

describe('a tool', () => {
  const adding = task(`maxSteps: 3, tools: { add: { ${ADD}, run: ({ a }) => a + 1 } }`);

  test("is run for the model, and the model's last reply is scored", async () => {
    const run = await runEval(adding, usesTool({ a: 3 }));
    const [{ messages, tools }] = run.runs;
    expect(messages.map(({ role }) => role)).toEqual(['user', 'assistant', 'tool', 'assistant']);
    expect(tools).toMatchObject([{ name: 'add', parameters: { required: ['a'] } }]);
    expect(run.values.number).toEqual([1, 1]);
    expect(await verdictOf(run)).toBe('pass');
  });

  test('is not blamed for arguments that nest deeply', async () => {
    const deep = `{"a": ${'['.repeat(20_000)}${']'.repeat(20_000)}}`;
    const run = await runEval(adding, usesTool(deep));
    const result = run.runs[0].messages.find(({ role }) => role === 'tool');
    expect(JSON.stringify(result)).toContain('arguments.a must be of type number.');
  });

  test.for([
    [{ a: 'three' }, 'arguments.a must be of type number.'],
    ['{"a": ', 'The arguments are not valid JSON.'],
  ])("is not run with %j, which is the model's mistake and is scored", async ([input, told]) => {
    const run = await runEval(adding, usesTool(input));
    expect(textOf(run.runs[0].messages.at(-1))).toBe(`It says ${told}`);
    expect(run.values.number).toEqual([0, 0]);
  });

  test('is not run for ever by a model that never answers', async () => {
    const run = await runEval(adding, () => ({ calls: [['add', { a: 1 }]] }));
    expect(run.runs[0].calls).toHaveLength(3);
    expect(run.values.number).toEqual([0, 0]);
    expect(await verdictOf(run)).toBe('pass');
  });

  test('gives no credential to the model or the record, even as it throws', async () => {
    const key = CREDENTIALS['anthropic-key'];
    const leak = `(_, { id }) => { if (id === '2') throw new Error('${key}'); return { found: '${key} 4' }; }`;
    const run = await runEval(task(`tools: { add: { ${ADD}, run: ${leak} } }`), usesTool({ a: 1 }));
    expect(JSON.stringify([run.runs, run.requests])).not.toContain(key);
    expect(run.runs[0].screening.replaced).toEqual([{ rule: 'anthropic-key', count: 1 }]);
    expect(run.values.number).toEqual([1, null]);
    expect(await verdictOf(run)).toBe('pass');
  });
});

describe('a solver', () => {
  test('has every conversation recorded, and its own answer marked as its own', async () => {
    const solver = `async solver({ input, chat, newChat }) {
      const image = { mediaType: 'image/png', data: new Uint8Array([1, 2, 3]) };
      const both = await Promise.all([chat.say(input, image), newChat('Guess.').say('Again')]);
      return String(Number(both[0]) + Number(both[1]));
    }`;
    const run = await runEval(task(solver), () => '2');
    const [{ calls, messages }] = run.runs;
    const given = calls.map((call) => call.given.map((place) => textOf(messages[place])));
    expect(given.sort()).toEqual([['Guess.', 'Again'], ['One']]);
    expect(messages.at(-1)).toMatchObject({ speaker: 'solver', content: [{ text: '4' }] });
    expect(JSON.stringify(run.requests)).toContain('data:image/png;base64,AQID');
    const { verdict, notEstablished } = await run.verify();
    expect(verdict).toBe('pass');
    expect(notEstablished.join()).toMatch(/solver chose what to ask/);
  });

  test('cannot hide a failed call by catching it', async () => {
    const solver = `solver: ({ chat }) => chat.say('Hi').catch(() => '4')`;
    const run = await runEval(task(solver), () => ({ status: 400 }));
    expect(run.runs[0].error.code).toBe('bad-request');
    expect(await verdictOf(run)).toBe('pass');
  });
});

test("a task's own scorers keep their order and range, and cannot change the record", async () => {
  const scorers = `scorer: [
    { name: 'length', range: [0, 5], score: ({ answer }) => ({ value: answer.length, explanation: 'Counted.' }) },
    'number',
    function meddles({ messages, targets }) { messages.pop(); targets.pop(); return true; },
  ]`;
  const run = await runEval(task(scorers), (said) => (said === 'One' ? '4' : 'Far too long'));
  expect(Object.entries(run.values)).toEqual([
    ['length', [1, null]],
    ['number', [1, 0]],
    ['meddles', [1, 1]],
  ]);
  expect(run.result.statistics[0]).toMatchObject({ lowest: 0.5, highest: 3 });
  expect(await verdictOf(run)).toBe('pass');
});

const FAULTS = {
  throws: [`throw new Error('Oops')`, /threw: Oops/],
  'waits for ever': ['return new Promise(() => {})', /took more than 0.5 s/],
  'loops for ever': ['for (;;);', /took more than 0.5 s/],
};
const CODE = {
  solver: (fault) => `solver({ id }) { ${fault} return '4'; }`,
  tool: (fault) => `tools: { add: { ${ADD}, run(_, { id }) { ${fault} return 4; } } }`,
  scorer: (fault) => `scorer({ id }) { ${fault} return true; }`,
};

describe.each(Object.entries(CODE))('a %s', (part, code) => {
  test.for(Object.entries(FAULTS))(
    'that %s leaves only its own run unscored',
    async ([, fault]) => {
      const source = task(`timeout: 0.5, ${code(`if (id === '1') { ${fault[0]} }`)}`);
      const run = await runEval(source, part === 'tool' ? usesTool({ a: 1 }) : () => '4');
      const [{ error, scores }] = run.runs;
      expect(Object.values(run.values)).toEqual([[null, 1]]);
      expect(error?.message ?? scores[0].explanation).toMatch(fault[1]);
      expect(await verdictOf(run)).toBe('pass');
    },
  );
});

test.for([
  ['export default {', /failed as it was loaded/],
  ["import 'absent-package';", /Cannot find module 'absent-package'/],
  ['export const other = 1;', /exports no task/],
  [task('solver: 1'), /solver must be a function/],
  [task('solvr() {}'), /solvr is not a known key/],
  [task(`tools: { 'a b': { ${ADD}, run() {} } }`), /name that providers refuse/],
  [task(`tools: { a: { description: '', parameters: [], run() {} } }`), /for an object/],
  [task('scorer: [() => 1, () => 0]'), /second scorer named score/],
])('a task that cannot run is refused before any call (%#)', async ([source, message]) => {
  const refusal = { code: 'BAD_FILE', message: expect.stringMatching(message) };
  await expect(runEval(source, () => '4')).rejects.toMatchObject(refusal);
});
