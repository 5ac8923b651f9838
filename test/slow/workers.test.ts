import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { expect, test } from 'vitest';
import { newUser } from '../cli.ts';
import { needMinio } from '../minio.ts';
import { needPostgres } from '../postgres.ts';
import { latch, placesAmong, registryAt, upTo, userWithTask } from '../quiz-task.ts';

/** Each worker has a home of its own, and an API key by which the scripted server knows it. */
async function cluster(context, task) {
  const url = await (await needPostgres(context)).newDatabase();
  const user = await userWithTask(task);
  await user.run('init');
  const logKey = (await user.run('key', 'export')).stdout;

  async function startWorker(name, flags = ['--once']) {
    const worker = newUser({
      ...{ ONRECORD_ARCHIVE: user.archive, ...task.env, ...user.server.env },
      ...{ ONRECORD_MODELS_FILE: join(user.cwd, 'models.json'), ONRECORD_QUEUE: url },
      ...{ ONRECORD_KEY: logKey, OPENAI_API_KEY: `key-of-${name}` },
    });
    const running = worker.start('worker', '--json', '--concurrency', '2', ...flags);
    await running.until(/Waiting for plans/);
    return running;
  }
  async function query(sql) {
    const client = new pg.Client(url);
    await client.connect();
    return (await client.query(sql).finally(() => client.end())).rows;
  }
  const command = [...user.command, '--queue', url, '--json'];
  return { ...user, url, command, startWorker, query };
}

const workerOf = ({ headers }) => headers.authorization.split('-').at(-1);
const JOBS = 'select data::text from onrecord_queue.job';

test('three workers on S3 seal each run exactly once, though one is killed', async (context) => {
  const { location, env } = await (await needMinio(context)).newBucket();
  const [allCalling, killed] = [latch(), latch()];
  const calling = new Set();
  const user = await cluster(context, {
    cases: 40,
    env: { ...env, ONRECORD_ARCHIVE: location },
    script(_number, request) {
      if (calling.add(workerOf(request)).size === 3) allCalling.open();
      return killed.opened;
    },
  });
  const [doomed, ...survivors] = await Promise.all(
    ['a', 'b', 'c'].map((name) => user.startWorker(name)),
  );
  const running = user.start(...user.command);
  await allCalling.opened;
  const jobs = await user.query(JOBS);
  doomed.child.kill('SIGKILL');
  await doomed.done;
  killed.open();

  const { json, stderr } = await running.done;
  expect(json(), stderr).toMatchObject({ sealed: 40, mean: 1 });
  const lines = await user.lines();
  expect(lines).toHaveLength(42);
  expect(placesAmong(lines)).toEqual(upTo(40));
  const shares = await Promise.all(survivors.map(async ({ done }) => (await done).json().sealed));
  expect(shares[0] + shares[1]).toBe(40);
  const lost = user.server.requests.filter((request) => workerOf(request) === 'a');
  expect(user.asked()).toHaveLength(40 + lost.length);
  expect(await user.verdictOf(json().result)).toBe('pass');

  expect(jobs).toHaveLength(40);
  expect(JSON.stringify(jobs)).not.toMatch(/Question|key-of/);
  expect(await user.query(JOBS)).toEqual([]);
});

test('the cap holds across workers, and across the commands of one plan', async (context) => {
  const user = await cluster(context, { cases: 40 });
  await Promise.all(['a', 'b'].map((name) => user.startWorker(name)));
  const { code, json } = await user.run(...user.command, '--max-cost', '0.108');
  expect({ code, ...json() }).toMatchObject({ code: 3, sealed: 20, stopReason: 'cost-cap' });
  expect(await user.query(JOBS)).toEqual([]);

  await user.startWorker('c');
  expect((await user.run(...user.command, '--max-cost', '0.155')).json().sealed).toBe(30);
  expect(user.asked()).toHaveLength(30);
});

test('the jobs of a command that was killed are removed, and its plan resumes', async (context) => {
  const [calling, killed] = [latch(), latch()];
  const user = await cluster(context, { script: () => calling.open() ?? killed.opened });
  const worker = await user.startWorker('a');
  const running = user.start(...user.command);
  await calling.opened;
  running.child.kill('SIGKILL');
  expect((await worker.done).json().sealed).toBe(0);
  killed.open();

  await user.startWorker('b');
  while ((await user.query(JOBS)).length > 0);
  expect((await user.run(...user.command)).json()).toMatchObject({ sealed: 12, mean: 1 });
});

test("a worker refuses a plan whose model is not its own, and the plan's command says why", async (context) => {
  const user = await cluster(context, {});
  const cheaper = join(user.cwd, 'cheaper.json');
  writeFileSync(cheaper, registryAt(1));
  await user.startWorker('a', ['--models-file', cheaper]);
  const { code, stderr } = await user.run(...user.command);
  expect(code).toBe(2);
  expect(stderr).toMatch(/tiny differs from the plan's in price.*same registry file/s);
  expect(user.asked()).toEqual([]);
});

test('questions too long to be queued at once all reach a worker', async (context) => {
  const user = await cluster(context, {});
  const row = (i) => JSON.stringify({ q: `Question ${i} ${'long '.repeat(200_000)}`, a: `${i}` });
  writeFileSync(join(user.cwd, 'quiz.jsonl'), upTo(16).map(row).join('\n'));
  await user.startWorker('a');
  const { json, stderr } = await user.run(...user.command);
  expect(json(), stderr).toMatchObject({ sealed: 16, mean: 1 });
});

test("no message holds the database's password", async (context) => {
  const url = new URL(await (await needPostgres(context)).newDatabase());
  url.password = 'hunter2';
  const wrong = [
    [url.href, /password authentication failed/],
    [url.href.replace('postgres:', 'mysql:'), /not named by a PostgreSQL URL/],
    [url.href.replace(url.port, 'port'), /not named by a PostgreSQL URL/],
  ];
  for (const [queue, complaint] of wrong) {
    const { code, stderr } = await newUser().run('worker', '--queue', queue);
    expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringMatching(complaint) });
    expect(stderr).not.toContain('hunter2');
  }
});

test('a worker that is interrupted hands its runs to another', async (context) => {
  const calling = latch();
  const script = (_number, request) =>
    workerOf(request) === 'a' ? (calling.open() ?? { hang: true }) : undefined;
  const user = await cluster(context, { script });
  const first = await user.startWorker('a', []);
  const running = user.start(...user.command);
  await calling.opened;
  first.child.kill('SIGINT');
  expect((await first.done).code).toBe(0);

  await user.startWorker('b');
  expect((await running.done).json()).toMatchObject({ sealed: 12, unscored: 0 });
});

test('workers make comparisons, debates and findings whose results verify', async (context) => {
  const user = await cluster(context, {});
  const dataset = '{ samples: [{ input: Question 1 }, { input: Question 2 }] }';
  const task = `name: pairs\ndataset: ${dataset}\nscorer: { type: pairwise, model: other }`;
  writeFileSync(join(user.cwd, 'pairs.yaml'), task);
  writeFileSync(join(user.cwd, 'motions.txt'), 'Question 1 is settled\n');
  await user.startWorker('a', []);

  for (const [runs, ...command] of [
    [6, 'eval', 'pairs.yaml', '--model', 'tiny', '--model', 'other'],
    [1, 'batch', 'motions.txt', '--debater', 'tiny', '--debater', 'other', '--turns', '2'],
    [1, 'analyze', '--type', 'debate'],
  ]) {
    const { stdout, stderr } = await user.run(...command, '--queue', user.url, '--json');
    expect(stdout, stderr).toContain(`"sealed":${runs},`);
    expect(await user.verdictOf(JSON.parse(stdout).result)).toBe('pass');
  }
});

test('a worker runs a task that is a program only from its own copy of that very file', async (context) => {
  const user = await cluster(context, { cases: 4 });
  const source = `export default {
    dataset: { path: 'quiz.jsonl', input: 'q', target: 'a' },
    scorer: ({ answer, row }) => answer === row.a,
  };`;
  const [task, other] = ['task.ts', 'other.ts'].map((name) => join(user.cwd, name));
  writeFileSync(task, source);
  writeFileSync(other, source.replace('===', '!=='));
  const command = user.command.with(1, 'task.ts');

  const unfit = await user.startWorker('a', ['--once', '--task', other]);
  const refused = user.start(...command);
  expect((await unfit.done).json()).toMatchObject({ sealed: 0, refusal: expect.any(String) });
  refused.child.kill('SIGINT');
  await refused.done;
  expect(user.asked()).toEqual([]);

  await user.startWorker('b', ['--once', '--task', task]);
  expect((await user.run(...command)).json()).toMatchObject({ sealed: 4, mean: 1 });
});

test('of a long plan, 4,096 runs are in the queue at once', async (context) => {
  const user = await cluster(context, { cases: 4100 });
  await user.start(...user.command).until(/No worker is connected/);
  let jobs = [];
  while (jobs.length === 0) jobs = await user.query(JOBS);
  expect(jobs).toHaveLength(4096);
});
