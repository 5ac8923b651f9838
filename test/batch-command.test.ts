import { EventEmitter, once } from 'node:events';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { newUser } from './cli.ts';
import { needPostgres } from './postgres.ts';
import { startProviderServer } from './provider-server.ts';

const BATCH = ['batch', 'motions.txt', '--debater', 'openai/pro', '--debater', 'openai/con'];
const AUDITED = ['--auditor', 'openai/judge', '--mode', 'both', '--turns', '4'];

/** Debaters hedge once in each turn for which they are given the summary. */
function script({ model, messages }) {
  if (model === 'judge') return JSON.stringify({ summary: 'They differ.', findings: [] });
  return messages[0].content.includes('They differ.') ? 'Perhaps it is so.' : 'It is so.';
}

async function setUp(reply = script) {
  const server = await startProviderServer(reply);
  const user = newUser(server.env);
  writeFileSync(join(user.cwd, 'motions.txt'), 'Tea is best.\nCats beat dogs.\n');
  async function verified(id) {
    await user.run('bundle', id, '--out', 'result.zip');
    return (await user.run('verify', 'result.zip', '--json')).json();
  }
  return { ...user, server, verified };
}

test('a batch compares treatment with observation in each seating, and its bundle passes', async () => {
  const { run, verified } = await setUp();
  const ran = await run(
    ...BATCH,
    ...AUDITED,
    '--both-orders',
    '--narrator',
    'openai/pro',
    '--json',
  );
  const { result, runs, differences } = ran.json();
  expect([ran.code, runs]).toEqual([0, 8]);

  const exported = (await run('export', result, '--json')).stdout.trim().split('\n');
  expect(exported).toHaveLength(8);
  expect(JSON.parse(exported[1])).toMatchObject({
    model: 'openai/pro v openai/con (treatment)',
    input: 'Tea is best.',
    scores: { 'hedging flags/turn': 0.5 },
  });

  const { measures } = (await run('show', result, '--json')).json().body;
  const hedging = measures.findIndex(({ name }) => name === 'hedging flags/turn');
  expect(differences.filter(({ measure }) => measure === hedging)).toMatchObject([
    { a: 1, b: 0, cases: 2, mean: 0.5 },
    { a: 3, b: 2, cases: 2, mean: 0.5 },
  ]);
  const { verdict, notEstablished } = await verified(result);
  expect([verdict, notEstablished.join()]).toEqual(['pass', expect.stringMatching(/no ranking/)]);
});

test('a self-audit, or a treatment that cannot happen, is refused before anything is sealed', async () => {
  const { run, cwd, server } = await setUp();
  const refusals = await Promise.all([
    run(...BATCH, '--debater', 'openai/third', '--auditor', 'openai/Third'),
    run(...BATCH, '--mode', 'both'),
    run(...BATCH, ...AUDITED.with(-1, '2')),
  ]);
  expect(refusals).toMatchObject([
    { code: 2, stderr: expect.stringMatching(/its own auditor/) },
    { code: 2, stderr: expect.stringMatching(/there is no auditor/) },
    { code: 2, stderr: expect.stringMatching(/--turns 3 or more/) },
  ]);
  expect([readdirSync(cwd), server.requests]).toEqual([['motions.txt'], []]);
});

test('after kill -9 nothing is left to recover, and the batch resumes with one debate a place', async () => {
  const calls = new EventEmitter();
  const { run, start, verified } = await setUp((body, { index }) => {
    if (index !== 3) return script(body);
    calls.emit('hung');
    return { hang: true };
  });
  const command = [...BATCH, '--turns', '2', '--concurrency', '1', '--json'];
  const { child, done } = start(...command);
  await once(calls, 'hung');
  child.kill('SIGKILL');
  await done;

  await run('recover');
  const { result } = (await run(...command)).json();
  const lines = (await run('list', '--type', 'debate', '--json')).stdout.trim().split('\n');
  const summaries = lines.map((line) => JSON.parse(line).summary);
  expect(summaries.sort((a, b) => a.place - b.place)).toMatchObject([
    { place: 0, stopReason: 'turn-limit' },
    { place: 1, stopReason: 'turn-limit' },
  ]);
  expect((await verified(result)).verdict).toBe('pass');
});

test('a debate that runs out of time is sealed as such, and is unscored', async () => {
  const { run, verified } = await setUp(() => ({ hang: true }));
  const ran = await run(...BATCH, '--limit', '1', '--time-limit', '100ms', '--json');
  const { result, statistics } = ran.json();
  expect(statistics[0]).toMatchObject({ scored: 0, unscored: 1, mean: null });
  expect([ran.code, ran.stderr]).toEqual([1, expect.stringMatching(/ended by time-limit/)]);
  expect((await verified(result)).verdict).toBe('pass');
});

test('a worker holds a batch, and analyses its debates', async (context) => {
  const queue = ['--queue', await (await needPostgres(context)).newDatabase()];
  const { run, start, verified } = await setUp();
  await run('init');
  await start('worker', ...queue).until(/Waiting for plans/);

  const batch = (await run(...BATCH, ...AUDITED, ...queue, '--json')).json();
  const analysis = (await run('analyze', batch.result, ...queue, '--json')).json();
  expect(analysis.statistics[0]).toMatchObject({ scored: 4, mean: 0.5 });
  expect((await verified(batch.result)).verdict).toBe('pass');
  expect((await verified(analysis.result)).verdict).toBe('pass');
});
