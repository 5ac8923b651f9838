// What holds for the command line as a whole, whichever command is called.
import { spawn } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { BIN, newUser, watch } from './cli.ts';
import { needProgram } from './needs.ts';

const REFERENCE = resolve(import.meta.dirname, '../reference');
const BUNDLE = join(REFERENCE, 'pass/debate.zip');
const FROZEN = ['--archive', join(REFERENCE, 'archive')];

test.for([
  [['verfy'], 'Did you mean verify? `onrecord --help`'],
  [['mission', 'lst'], 'Did you mean list? `onrecord mission --help`'],
  [['key', 'exprot'], 'Did you mean export? `onrecord key --help`'],
  [['help', 'desk', 'instal'], 'Did you mean install?'],
  [['list', '--tpye', 'plan'], 'Did you mean --type? `onrecord list --help`'],
])('%j is answered with what was meant', async ([args, guess]) => {
  expect(await newUser().run(...args)).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(`(BAD_ARGUMENT)\n${guess}`),
  });
});

test.for([
  [['PRIVATE+KEY+hunter2'], 'Unknown command.'],
  [['mission', 'PRIVATE+KEY+hunter2'], 'Unknown command.'],
  [['list', '--databse=hunter2'], "Unknown option '--databse=…'."],
  [['verify', 'a.zip', '--key', 'a', '--key', 'hunter2'], 'Give --key only once.'],
])('the refusal of %j repeats no secret', async ([args, cause]) => {
  const { stderr } = await newUser().run(...args);
  expect(stderr).toContain(cause);
  expect(stderr).not.toContain('hunter2');
});

test('--version is JSON with --json, even after it', async () => {
  const { run } = newUser();
  const { version, commit } = (await run('--version', '--json')).json();
  expect((await run('--version')).stdout).toBe(`${version} (${commit})\n`);
});

test('`list --limit` gives the newest that match, in the order of the log', async () => {
  const { run } = newUser();
  const lines = async (...args) => (await run('list', ...FROZEN, ...args)).stdout.match(/.+/g);
  const all = await lines();
  const transcripts = all.filter((line) => line.includes('  transcript  '));
  expect(await lines('--limit', '2')).toEqual(all.slice(-2));
  expect(await lines('--limit', '3', '--type', 'transcript')).toEqual(transcripts.slice(-3));
});

test('`list` says that a withdrawn record keeps its line, where it shows a withdrawal', async () => {
  const { stderr } = await newUser().run('list', ...FROZEN);
  expect(stderr).toContain('A withdrawn record keeps its line');
});

test('a wrong reason is named before --yes is asked for, and `version` leads to its flag', async () => {
  const { run } = newUser();
  expect((await run('withdraw', 'abcd', '--reason', 'gdpr')).stderr).toContain('personal-data');
  expect((await run('version')).stderr).toContain('Did you mean --version?');
});

test('`list` says what an unlisted model is, where it shows one', async () => {
  const told = async (type) => (await newUser().run('list', '--type', type, ...FROZEN)).stderr;
  expect(await told('debate')).toMatch(/"unlisted".*onrecord show/);
  expect(await told('result')).toBe('');
});

test('runs are exported in the format that the name of the file promises', async () => {
  const { run, cwd } = newUser();
  const listed = await run('list', '--type', 'result', '--limit', '1', '--json', ...FROZEN);
  const exported = (...args) => run('export', listed.json().id, ...FROZEN, '--out', ...args);
  const path = join(cwd, 'runs.csv');
  expect((await exported('runs.csv', '--json')).json()).toEqual({ path, format: 'csv' });
  expect(readFileSync(path, 'utf8')).toMatch(/^\ufeffcase,epoch,/);
  for (const name of ['runs.json', 'runs.xlsx']) {
    expect((await exported(name)).stderr).toContain('End the name in .jsonl or .csv.');
  }
  await exported('runs.jsonl');
  expect(readFileSync(join(cwd, 'runs.jsonl'), 'utf8')).toMatch(/^\{"case":/);
});

test.for([
  ['.', 'a new folder or zip'],
  ['bundle.tar.gz', 'End the name in .zip'],
])('a bundle is not written to %s, where it would not be as expected', async ([out, fix]) => {
  const { run } = newUser();
  const listed = await run('list', '--limit', '1', '--json', ...FROZEN);
  const { code, stderr } = await run('bundle', listed.json().id, ...FROZEN, '--out', out);
  expect([code, stderr]).toEqual([2, expect.stringContaining(fix)]);
});

test('`help` reaches a command at any depth, and ends with an example', async () => {
  const { code, stdout } = await newUser().run('help', 'mission', 'open');
  expect(code).toBe(0);
  expect(stdout).toMatch(/^Usage: onrecord mission open.*Example:\n {2}onrecord mission open/s);
});

test('the configuration file gives defaults, and none is taken from the working folder', async () => {
  const { run, cwd, env } = newUser();
  const made = async (...args) => (await run('init', '--json', ...args)).json().archive;
  writeFileSync(join(cwd, 'config.yaml'), 'archive: named');
  expect(await made()).toBe(join(cwd, 'onrecord-archive'));
  writeFileSync(join(env.ONRECORD_HOME, 'config.yaml'), 'archive: usual');
  expect(await made()).toBe(join(env.ONRECORD_HOME, 'usual'));
  expect(await made('--config', 'config.yaml')).toBe(join(cwd, 'named'));
  expect(await made('--archive', 'flagged')).toBe(join(cwd, 'flagged'));
});

test('the archive that the file names does not become the Desk', async () => {
  const { run, env } = newUser();
  mkdirSync(env.ONRECORD_HOME);
  writeFileSync(join(env.ONRECORD_HOME, 'config.yaml'), 'archive: records');
  expect((await run('owner', 'keys')).stderr).toContain(join(env.ONRECORD_HOME, 'desk'));
});

test('a second key for `verify` is refused, and never dropped', async () => {
  expect(await newUser().run('verify', BUNDLE, '--key', 'a', '--key', 'b')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('only once'),
  });
});

test('a broken configuration file stops a command, but never its help or a verification', async () => {
  const { run, env } = newUser();
  mkdirSync(env.ONRECORD_HOME);
  writeFileSync(join(env.ONRECORD_HOME, 'config.yaml'), 'archve: a');
  expect(await run('list')).toMatchObject({ code: 2, stderr: expect.stringContaining('archve') });
  expect((await run('list', '--help')).code).toBe(0);
  expect((await run('--json', 'verify', BUNDLE)).code).toBe(0);
});

test.for([
  [['--help']],
  [['models']],
  [['list', ...FROZEN]],
  [['sql', 'select * from records', '--csv', ...FROZEN]],
  [['verify', BUNDLE]],
])('%j ends quietly when nobody reads it', async ([args]) => {
  const { child, done } = newUser().start(...args);
  child.stdout.destroy();
  const { code, stderr } = await done;
  expect(stderr).not.toMatch(/EPIPE|onrecord: /);
  expect(code).toBe(0);
});

test('output that a full disk loses is a failure', async (context) => {
  context.skip(!existsSync('/dev/full'), 'needs /dev/full');
  const { cwd, env } = newUser();
  const args = ['-c', '"$@" > /dev/full', 'sh', process.execPath, BIN, 'list', ...FROZEN];
  expect(await watch(spawn('/bin/sh', args, { cwd, env })).done).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/output could not be written.*\nFree some space/),
  });
});

test('output that a failing disk loses is a failure, and is not taken for a closed terminal', async () => {
  const { cwd, env } = newUser();
  const failure = "Object.assign(new Error('EIO'), { code: 'EIO', syscall: 'write' })";
  writeFileSync(
    join(cwd, 'disk.cjs'),
    `process.stdout._write = (_, __, done) => done(${failure});`,
  );
  const child = spawn(process.execPath, ['-r', './disk.cjs', BIN, 'rules'], { cwd, env });
  expect(await watch(child).done).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('could not be written'),
  });
});

test('a terminal has colour, unless NO_COLOR is set', async (context) => {
  const script = needProgram(context, 'script');
  context.skip(process.platform !== 'linux', "needs util-linux's `script`");
  async function atTerminal(NO_COLOR) {
    const { cwd, env } = newUser({ TERM: 'xterm', NO_COLOR });
    const line = `"${process.execPath}" "${BIN}" verify "${BUNDLE}"`;
    return (await watch(spawn(script, ['-qec', line, '/dev/null'], { cwd, env })).done).stdout;
  }
  expect(await atTerminal('')).toContain('\x1b[32m');
  const plain = await atTerminal('1');
  expect(plain).toContain('PASS');
  expect(plain).not.toContain('\x1b');
});
