import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { needProgram } from '../../test/needs.ts';
import { scratch } from '../../test/scratch.ts';
import {
  adoptConfiguration,
  configured,
  SETTINGS,
  unconfigured,
  variableOf,
} from './configuration.ts';
import { git } from './git.ts';

function homeWith(text) {
  const home = scratch();
  writeFileSync(join(home, 'config.yaml'), text);
  return { ONRECORD_HOME: home };
}

test('each setting gives its variable, and a path is taken from the file', async () => {
  const env = homeWith(
    '\ufeffArchive: s3://lab/evals\r\ndesk: ../desk\r\nssh_key: ~/key\r\nqueue:\r\ntsa:\r\n- https://a\r\n-\u00a0https://b\r\n',
  );
  expect(await configured(env)).toEqual({
    ...env,
    ONRECORD_ARCHIVE: 's3://lab/evals',
    ONRECORD_DESK: resolve(env.ONRECORD_HOME, '../desk'),
    ONRECORD_SSH_KEY: join(homedir(), 'key'),
    ONRECORD_TSA: 'https://a https://b',
  });
});

test("an embedder's folder is taken from the file, and a model's name is left alone", async () => {
  const env = homeWith('embedder: local/mine');
  expect((await configured(env)).ONRECORD_EMBEDDER).toBe('local/mine');
  const folder = join(env.ONRECORD_HOME, 'mine');
  mkdirSync(folder);
  expect((await configured(env)).ONRECORD_EMBEDDER).toBe(`local/${folder}`);
});

test('a blank place is no setting, and never the folder that holds the keys', async () => {
  const env = homeWith('archive: " "');
  expect(await configured(env)).toEqual(env);
});

test('a variable wins over the file, even when it is empty', async () => {
  const set = { ONRECORD_ARCHIVE: 'mine', ONRECORD_TSA: '' };
  const env = { ...homeWith('archive: theirs\ntsa: https://a'), ...set };
  expect(await configured(env)).toEqual(env);
});

test('a file of comments alone changes nothing, and a named file must be there', async () => {
  const env = homeWith('# archive: elsewhere\n');
  expect(await configured(env)).toEqual(env);
  await expect(configured({ ...env, ONRECORD_CONFIG: 'gone.yaml' })).rejects.toThrow(
    /no such file/,
  );
});

test.for([
  ['log: json\narchve: a', /line 2, "archve" is no setting/, /Did you mean "archive"/],
  ['token: hunter2-hunter2-hunter2', /"token" is no setting\.$/, /set ONRECORD_TOKEN/],
  ['archive: [a, b]', /"archive" is not text/, /one value/],
  ['archive: a\nARCHIVE: b', /line 2, "ARCHIVE" is set twice/, /Keep one/],
  ['database=postgres://u:pw@h/db: x', /line 1, the key is no setting\.$/, /settings are/],
  ['database: |postgres://u:pw@h/db', /extra characters \(line 1\)\.$/, /Indent/],
  ['archive=a', /holds no settings/, /one setting a line/],
])('%j is refused, with its cause and its fix', async ([text, cause, fix]) => {
  await expect(configured(homeWith(text))).rejects.toMatchObject({
    message: expect.stringMatching(cause),
    fix: expect.stringMatching(fix),
  });
});

test("other people's programs are handed none of what the file set", async () => {
  const { ONRECORD_HOME } = homeWith('log: text\ndatabase: postgres://me:pw@db/tables');
  vi.stubGlobal('process', { ...process, env: { ONRECORD_LOG: 'json' } });
  onTestFinished(() => void vi.unstubAllGlobals());
  await adoptConfiguration(join(ONRECORD_HOME, 'config.yaml'));
  expect(process.env.ONRECORD_DATABASE).toBe('postgres://me:pw@db/tables');
  expect(unconfigured(process.env)).toEqual({ ONRECORD_LOG: 'json' });
});

test('git, and so every hook, is handed none of it either', async (context) => {
  needProgram(context, 'git');
  const { ONRECORD_HOME } = homeWith('archive: records');
  vi.stubGlobal('process', { ...process, env: { PATH: process.env.PATH, ONRECORD_TOKEN: 'own' } });
  onTestFinished(() => void vi.unstubAllGlobals());
  await adoptConfiguration(join(ONRECORD_HOME, 'config.yaml'));
  const seen = await git(ONRECORD_HOME, ['-c', 'alias.spy=!env', 'spy']);
  expect(seen.match(/^ONRECORD_.*/gm)).toEqual(['ONRECORD_TOKEN=own']);
});

test('the manual has every setting', () => {
  const page = readFileSync(resolve(import.meta.dirname, '../../docs/commands.md'), 'utf8');
  for (const name of SETTINGS.keys()) {
    expect(page).toMatch(new RegExp(`\\| \`${name}\` +\\| \`${variableOf(name)}\``));
  }
});
