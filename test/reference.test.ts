// What is in reference/ was written once, and every later release must read it the same.
import { cpSync, readdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { BUILT_IN_KINDS } from '../src/contract/kinds/index.ts';
import { newUser } from './cli.ts';

const FOLDER = resolve(import.meta.dirname, '../reference');

test('every frozen bundle keeps its verdict, and the archive and the mirror are sound', async () => {
  const { code, json } = await newUser().run('references', FOLDER, '--json');
  const { references } = json();
  expect(references.filter(({ expected, found }) => expected !== found)).toEqual([]);
  expect(code).toBe(0);
  expect(new Set(references.map(({ found }) => found))).toEqual(
    new Set(['pass', 'partial', 'unresolved', 'fail', 'sound']),
  );
  const sound = references.filter(({ found }) => found === 'sound');
  expect(sound.map(({ path }) => path)).toEqual(['archive', 'mirror']);
  expect(references.length).toBeGreaterThanOrEqual(38);
});

test('a bundle that is filed under no verdict does not pass unchecked', async () => {
  const user = newUser();
  for (const name of ['pass/a.zip', 'failed/b.zip', 'c.zip']) {
    cpSync(join(FOLDER, 'pass/transcript.zip'), join(user.cwd, 'kept', name));
  }
  expect(await user.run('references', 'kept')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('1 of 3 references hold'),
  });
});

test('every kind has a frozen bundle', () => {
  const frozen = readdirSync(join(FOLDER, 'pass'));
  const lacking = BUILT_IN_KINDS.filter(({ type }) => !frozen.includes(`${type}.zip`));
  expect(lacking, 'Run `npm run freeze`.').toEqual([]);
});

test('the frozen archive is searched and bundled with no key, and damage to it is seen', async () => {
  const user = newUser();
  cpSync(FOLDER, join(user.cwd, 'copy'), { recursive: true });
  const archive = ['--archive', 'copy/archive'];
  const [hit] = (await user.run('search', 'Oslo', ...archive, '--json')).stdout.split('\n');
  const { id } = JSON.parse(hit);
  await user.run('bundle', id, '--out', 'again.zip', ...archive);
  expect((await user.run('verify', 'again.zip')).code).toBe(0);

  const paths = readdirSync(join(user.cwd, 'copy/archive'), { recursive: true });
  writeFileSync(
    join(
      user.cwd,
      'copy/archive',
      paths.find((path) => path.includes(id)),
    ),
    '{}',
  );
  expect(await user.run('references', 'copy')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('archive should be sound'),
  });
});
