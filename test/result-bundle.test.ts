import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openArchive, verify } from '../src/apps/library/index.ts';
import { userWithEval } from './honest-eval.ts';

test("a mirror gives a result's bundle once it has what that needs, and until then says what it lacks", async () => {
  // The built verifier loads this scorer from a file of its own.
  const { run, result } = await userWithEval("{ type: pattern, pattern: '([0-9]+)' }");
  await run('mirror', '--to', 'public', '--id', result);
  const refused = await run('bundle', result, '--archive', 'public', '--out', 'b.zip');
  expect(refused.code).toBe(2);
  expect(refused.stderr).toMatch(/needs the plan .* not published in the mirror.*--with-related/s);

  await run('mirror', '--to', 'public', '--add', '--id', result, '--with-related');
  const { stderr } = await run('bundle', result, '--archive', 'public', '--out', 'b.zip');
  expect(stderr).toContain('It also holds, in full, 5 records');
  expect((await run('verify', 'b.zip')).code).toBe(0);
});

test('the library bundles and verifies a result', async () => {
  const { archive: location, env, cwd, result } = await userWithEval();
  const archive = await openArchive({ location, env });
  await archive.bundle(result, join(cwd, 'b')).finally(() => archive.close());
  expect(await verify(join(cwd, 'b'))).toMatchObject({ verdict: 'pass', record: { id: result } });
});
