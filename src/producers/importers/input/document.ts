import type { JsonPath } from '../../../contract/json.ts';
import { pointerTo } from '../fields.ts';
import { type Damage, type Item, isDamage } from '../importer.ts';
import { Broken, CUT_SHORT, Cursor, type Text } from './cursor.ts';
import { itemOf } from './loose-json.ts';

const LOST = 'is not valid JSON, and nothing after it can be read';
const MAX_KEY_LENGTH = 1024 * 1024;

/** A place in a document. The cursor is at its value, which whoever is given it must pass. */
interface Stop {
  readonly path: JsonPath;
  /** An `array` or an `object` is on the way to a match, and the walk passes it by itself. */
  readonly is: 'match' | 'other' | 'array' | 'object';
}

/** The values that the patterns match, in each of the documents that the text holds in a row. */
export async function* readItems(
  text: Text,
  patterns: readonly string[],
): AsyncGenerator<Item | Damage> {
  const cursor = new Cursor(text);
  let position = 'the document';
  try {
    for (let count = 1; (await cursor.peek()) !== ''; count++) {
      for await (const { path, is } of walk(cursor, stepsOf(patterns), [])) {
        const pointer = path.reduce<string>(pointerTo, '');
        position = count === 1 && pointer !== '' ? pointer : `value ${count} ${pointer}`.trim();
        if (is === 'match') yield await readValue(cursor, position);
        else if (is === 'other') await skipValue(cursor);
        position = `what follows ${position}`;
      }
    }
  } catch (error) {
    if (!(error instanceof Broken)) throw error;
    yield { position, problem: error.message };
  } finally {
    await cursor.close();
  }
}

/** The first document without what the patterns match. What cannot be read is left out. */
export async function readOutline(text: Text, patterns: readonly string[]): Promise<unknown> {
  const cursor = new Cursor(text);
  const top: unknown[] = [];
  const open: object[] = [top];
  try {
    for await (const { path, is } of walk(cursor, stepsOf(patterns), [])) {
      const parent = open[path.length] ?? top;
      if (is === 'match') {
        await skipValue(cursor);
      } else if (is === 'other') {
        const item = await readValue(cursor, '');
        if (!isDamage(item)) add(parent, path, item.value);
      } else {
        open[path.length + 1] = is === 'array' ? [] : {};
        add(parent, path, open[path.length + 1]);
      }
    }
  } catch (error) {
    if (!(error instanceof Broken)) throw error;
  } finally {
    await cursor.close();
  }
  return top[0];
}

/** It defines the field, since to assign one named `__proto__` would lose it. */
function add(parent: object, path: JsonPath, value: unknown): void {
  const field = { value, enumerable: true, writable: true, configurable: true };
  Object.defineProperty(parent, path.at(-1) ?? 0, field);
}

function stepsOf(patterns: readonly string[]): string[][] {
  return patterns.map((pattern) => pattern.split('/').slice(1));
}

/** `patterns` are those that agree with `path` so far. */
async function* walk(cursor: Cursor, patterns: string[][], path: JsonPath): AsyncGenerator<Stop> {
  const first = await cursor.peek();
  if (patterns.some((steps) => steps.length === path.length)) return yield { path, is: 'match' };
  if (patterns.length === 0 || (first !== '[' && first !== '{')) {
    return yield { path, is: 'other' };
  }

  yield { path, is: first === '[' ? 'array' : 'object' };
  await cursor.take(first);
  const close = first === '[' ? ']' : '}';
  for (let index = 0; !(await cursor.take(close)); index++) {
    if (index > 0) await expect(cursor, ',');
    const step = first === '[' ? index : await readKey(cursor);
    const agreeing = patterns.filter((steps) =>
      ['*', `${step}`].includes(steps[path.length] ?? ''),
    );
    yield* walk(cursor, agreeing, [...path, step]);
  }
}

async function readKey(cursor: Cursor): Promise<string> {
  const key = await readValue(cursor, '');
  if (isDamage(key) || typeof key.value !== 'string' || key.value.length > MAX_KEY_LENGTH) {
    throw new Broken(LOST);
  }
  await expect(cursor, ':');
  return key.value;
}

async function readValue(cursor: Cursor, position: string): Promise<Item | Damage> {
  await expectValue(cursor);
  const taken = await cursor.value();
  return typeof taken === 'string' ? { position, problem: taken } : itemOf(position, taken);
}

async function skipValue(cursor: Cursor): Promise<void> {
  await expectValue(cursor);
  await cursor.skipValue();
}

async function expectValue(cursor: Cursor): Promise<void> {
  if (!/^[-\d"[{tfnNI]?$/.test(await cursor.peek())) throw new Broken(LOST);
}

async function expect(cursor: Cursor, character: string): Promise<void> {
  if (await cursor.take(character)) return;
  throw new Broken((await cursor.peek()) === '' ? CUT_SHORT : LOST);
}
