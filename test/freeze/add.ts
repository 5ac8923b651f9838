// `npm run freeze` makes every reference anew, and keeps those that reference/ lacks.
import { cpSync, existsSync, mkdirSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { checkReferences, isBroken } from '../../src/process/release/references.ts';
import { scratch } from '../scratch.ts';
import { writeForms } from './forms.ts';
import { writeKinds } from './kinds.ts';
import { writeUnsealed } from './unsealed.ts';

const FOLDER = 'reference';
/** Each is kept whole or not at all, since the files of two logs cannot be mixed. */
const ARCHIVES = ['archive', 'mirror'];

test('whatever reference/ lacks is frozen', async (context) => {
  const fresh = scratch();
  mkdirSync(join(fresh, 'other'));
  for (const write of [writeKinds, writeForms, writeUnsealed]) await write(fresh, context);

  const paths = readdirSync(fresh).flatMap((name) =>
    ARCHIVES.includes(name) ? name : readdirSync(join(fresh, name)).map((one) => join(name, one)),
  );
  const filter = (path) => !basename(path).startsWith('.');
  for (const path of paths.filter((one) => !existsSync(join(FOLDER, one)))) {
    cpSync(join(fresh, path), join(FOLDER, path), { recursive: true, filter });
  }
  expect((await checkReferences(FOLDER)).filter(isBroken)).toEqual([]);
});
