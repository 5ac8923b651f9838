import { spawnSync } from 'node:child_process';
import {
  chmodSync,
  closeSync,
  openSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { all } from '../../../test/archive.ts';
import { BIN, newUser } from '../../../test/cli.ts';
import { inspectSample, jsonLog, saved } from '../../../test/import.ts';
import { newQuiz } from '../../../test/plan.ts';
import { scratch } from '../../../test/scratch.ts';
import { withdrawFrom } from '../../../test/withdrawal.ts';
import { writeBundle } from '../write-bundle.ts';
import { exportResult, exportResultTo } from './text.ts';
import { requireReplaceable, writeWhole } from './write-whole.ts';

const tableOf = (text) => parse(text, { bom: true, columns: true });

function exported(quiz, { id }) {
  return quiz.withWriter(async ({ reader }) =>
    tableOf((await all(exportResult(reader, id, 'csv'))).join('')),
  );
}

test('each planned run has a row, in the order of the plan', async () => {
  const quiz = await newQuiz(() => 'right', { names: ['a', 'b'], cases: 3, epochs: 2 });
  const { result } = await quiz.run();
  const rows = await exported(quiz, result);
  expect(rows.map((row) => row.record)).toEqual(result.body.runs);
  expect(rows[7]).toMatchObject({
    case: 'Question 1',
    epoch: '2',
    model: 'openai/b',
    status: 'done',
    input: 'Question 1',
    score_right: '1',
    cost_usd: '0.005',
  });
});

test('runs that were withdrawn or never made are shown as such', async () => {
  const quiz = await newQuiz(() => 'right');
  await quiz.run({ maxCostUsd: 0.02, concurrency: 1 });
  const { result } = await quiz.run({ conclude: true });
  await withdrawFrom(quiz, [{ id: result.body.runs[0] }]);
  const rows = await exported(quiz, result);
  expect(rows.map((row) => row.status)).toEqual(['withdrawn', 'done', 'done', 'never-made']);
  expect(rows[0]).toMatchObject({ input: '', record: result.body.runs[0] });
  expect(rows[3]).toMatchObject({ case: 'Question 3', score_right: '', record: '' });
});

test('an export that fails leaves an earlier file as it was', async () => {
  const quiz = await newQuiz(() => 'right');
  const { plan, result } = await quiz.run();
  const path = saved('runs.csv', '');
  await quiz.withWriter(({ reader }) => exportResultTo(reader, result.id, path));
  const earlier = readFileSync(path, 'utf8');
  const attempt = quiz.withWriter(({ reader }) => exportResultTo(reader, plan.id, path));
  await expect(attempt).rejects.toThrow(/is a plan, and not a result/);
  expect(readFileSync(path, 'utf8')).toBe(earlier);
  expect(readdirSync(dirname(path))).toEqual(['runs.csv']);
});

test.for(['csv', 'jsonl'])('%s replaces an earlier export, and no other file', async (format) => {
  const quiz = await newQuiz(() => 'right');
  const { result } = await quiz.run();
  const exportTo = (path) =>
    quiz.withWriter(({ reader }) => exportResultTo(reader, result.id, path, format));
  const runs = saved('runs', '');
  await exportTo(runs);
  await exportTo(runs);
  const dataset = saved('cases.jsonl', '{"case":"a","input":"b"}\n');
  await expect(exportTo(dataset)).rejects.toThrow(/would replace/);
});

test('a table to which somebody has added a column is not replaced', async () => {
  const quiz = await newQuiz(() => 'right');
  const { result } = await quiz.run();
  const path = saved('runs.csv', '');
  await quiz.withWriter(({ reader }) => exportResultTo(reader, result.id, path));
  const table = readFileSync(path, 'utf8');
  const changed = (from, to) => requireReplaceable(saved('runs.csv', table.replace(from, to)));
  await changed('score_right', '"score_a, ""b"" c"');
  for (const column of ['reply', 'score_right', 'record']) {
    await expect(changed(column, `${column},my notes`)).rejects.toThrow(/would replace/);
  }
  await expect(requireReplaceable(dirname(path))).rejects.toThrow(/is a folder/);
  await expect(requireReplaceable(join(scratch(), 'absent/a.csv'))).rejects.toThrow(
    /no such folder/,
  );
});

test.for([0o600, 0o666])('an export goes through a link, and the mode %o stays', async (mode) => {
  const file = saved('private.csv', '');
  const link = join(dirname(file), 'link.csv');
  chmodSync(file, mode);
  symlinkSync(file, link);
  await writeWhole(link, ['rows'], 'id');
  expect([readFileSync(file, 'utf8'), statSync(file).mode & 0o777]).toEqual(['rows', mode]);
});

test('a link to a file that is not there yet, or to an empty folder, is followed', async () => {
  const [links, file, folder] = [scratch(), join(scratch(), 'runs.csv'), scratch()];
  symlinkSync(relative(links, file), join(links, 'file'));
  symlinkSync(folder, join(links, 'folder'));
  await writeWhole(join(links, 'file'), ['rows'], 'id');
  await writeBundle([['a', Buffer.from('a')]], join(links, 'folder'));
  expect([readFileSync(file, 'utf8'), readdirSync(folder)]).toEqual(['rows', ['a']]);
});

test('--out /dev/stdout reaches a parent process, and adds to a file that is appended to', async () => {
  const { run, cwd, env } = newUser();
  const args = ['export', 'ac38f6a1', '--archive', resolve('reference/archive')];
  const { stdout: table } = await run(...args);
  args.push('--out', '/dev/stdout');
  expect(await run(...args)).toMatchObject({ code: 0, stdout: table });
  const path = saved('log.txt', 'Earlier.\n');
  const log = openSync(path, 'a');
  spawnSync(process.execPath, [BIN, ...args], { cwd, env, stdio: ['ignore', log, 'ignore'] });
  closeSync(log);
  expect(readFileSync(path, 'utf8')).toBe(`Earlier.\n${table}`);
});

test("export prints an imported log's samples, safe as CSV and exact as JSON", async () => {
  const user = newUser();
  const messages = [
    { role: 'user', content: 'Sum?' },
    { role: 'assistant', content: '=1+1' },
  ];
  await user.run(
    'import',
    saved('log.json', jsonLog([inspectSample('q7', { messages, target: '-2' })])),
  );
  const { id } = (await user.run('list', '--type', 'result', '--json')).json();

  const [csv, json] = await Promise.all([user.run('export', id), user.run('export', id, '--json')]);
  expect(tableOf(csv.stdout)).toMatchObject([
    { case: 'q7', input: 'Sum?', target: '-2', reply: "'=1+1", score_match: '0' },
  ]);
  expect(json.json()).toMatchObject({ reply: '=1+1', targets: ['-2'], scores: { match: 0 } });
});
