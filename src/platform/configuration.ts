// The configuration file. Each setting is the default of one variable, so whatever reads the
// environment follows the file too, and a variable or a flag overrides it.
import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { OnrecordError } from '../contract/error.ts';
import { type Environment, findHome } from './home.ts';
import { nearMatches } from './near.ts';
import { withHome } from './tilde.ts';

/** A place is a path or a URL. A model may be `local/FOLDER`. Only a list has several values. */
type Form = 'text' | 'place' | 'model' | 'list';

export const SETTINGS: ReadonlyMap<string, Form> = new Map([
  ['archive', 'place'],
  ['database', 'text'],
  ['desk', 'place'],
  ['embedder', 'model'],
  ['log', 'text'],
  ['models-file', 'place'],
  ['queue', 'text'],
  ['ssh-key', 'place'],
  ['tsa', 'list'],
  ['witnesses', 'place'],
]);

const ONLY_VARIABLES = new Set(['home', 'key', 'token']);
const WHAT = 'configuration file';

/**
 * The file in use, if there is one. None is looked for in the working folder, where a stranger's
 * repository could use it to send records elsewhere.
 */
export function findConfiguration(env: Environment): string | undefined {
  if (env.ONRECORD_CONFIG) return resolve(env.ONRECORD_CONFIG);
  const { root } = findHome(env);
  return ['config.yaml', 'config.yml'].map((name) => join(root, name)).find(existsSync);
}

/** `env`, with the file's settings for the variables that it does not set. */
export async function configured(env: Environment): Promise<Environment> {
  const path = findConfiguration(env);
  return path === undefined ? env : { ...(await readSettings(path)), ...env };
}

/** The variables that this process was not started with. */
const adopted: string[] = [];

/** Has the whole process follow the file, or the one at `path`. */
export async function adoptConfiguration(path: string | undefined): Promise<void> {
  const named = path === undefined ? {} : { ONRECORD_CONFIG: resolve(path) };
  const env = await configured({ ...process.env, ...named });
  adopted.push(...Object.keys(env).filter((name) => process.env[name] === undefined));
  Object.assign(process.env, env);
}

/** Without what the file set, as for other people's programs, which have no claim to its passwords. */
export function unconfigured(env: Environment): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !adopted.includes(name)));
}

async function readSettings(path: string): Promise<Environment> {
  const { readUserYaml } = await import('./user-yaml.ts');
  const file = await readUserYaml(path, WHAT);
  const settings = file.value() ?? {};
  if (typeof settings !== 'object' || Array.isArray(settings)) {
    const fix = 'Write one setting a line, as in "archive: s3://bucket/prefix".';
    throw new OnrecordError('BAD_FILE', `The ${WHAT} ${path} holds no settings.`, fix);
  }

  const variables: Record<string, string> = {};
  for (const [written, value] of Object.entries(settings)) {
    const refusal = (problem: string, fix: string) => {
      // A slip can make a key of a whole line, with its password.
      const key = /^[\w-]+$/.test(written) ? `"${written}"` : 'the key';
      const cause = `In the ${WHAT} ${path}, line ${file.lineOf([written])}, ${key} ${problem}.`;
      return new OnrecordError('BAD_FILE', cause, fix);
    };
    const name = written.trim().toLowerCase().replaceAll('_', '-');
    const form = SETTINGS.get(name);
    if (form === undefined) throw refusal('is no setting', fixForUnknown(name));
    if (variableOf(name) in variables) throw refusal('is set twice', 'Keep one of the two.');
    if (value === null) continue;

    const values: unknown[] = form === 'list' && Array.isArray(value) ? value : [value];
    if (!values.every((one) => typeof one === 'string')) {
      throw refusal('is not text', 'Give one value, in quotes.');
    }
    const text = values.join(' ').trim();
    if (text !== '') variables[variableOf(name)] = located(text, form, dirname(path));
  }
  return variables;
}

export function variableOf(name: string): string {
  return `ONRECORD_${name.toUpperCase().replaceAll('-', '_')}`;
}

function fixForUnknown(name: string): string {
  if (ONLY_VARIABLES.has(name)) return `Take it out, and set ${variableOf(name)}.`;
  const names = [...SETTINGS.keys()];
  const [near] = nearMatches(name.replace(/^onrecord-/, ''), names);
  return near ? `Did you mean "${near}"?` : `The settings are ${names.join(', ')}.`;
}

/** With its path, if it has one, taken from `folder`. */
function located(text: string, form: Form, folder: string): string {
  if (form === 'place' && !/^[a-z][a-z\d]+:/i.test(text)) return resolve(folder, withHome(text));
  if (form !== 'model' || !/^local\/./i.test(text)) return text;
  // Where no such folder is, it may be the name of the built-in model.
  const weights = resolve(folder, text.slice('local/'.length));
  return existsSync(weights) ? `local/${weights}` : text;
}
