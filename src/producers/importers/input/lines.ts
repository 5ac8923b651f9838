import type { Damage, Item } from '../importer.ts';
import { Broken, Cursor, type Text } from './cursor.ts';
import { itemOf } from './loose-json.ts';

const BOM = Buffer.from('\ufeff');

/** The values of JSON Lines. Blank lines are counted, and passed over. */
export async function* readLines(text: Text): AsyncGenerator<Item | Damage> {
  const cursor = new Cursor(text);
  let number = 1;
  try {
    for (; !(await cursor.isAtEnd()); number++) {
      const position = `line ${number}`;
      const line = await cursor.line();
      if (typeof line === 'string') {
        yield { position, problem: line };
        continue;
      }
      // Files that were joined with `cat` have a byte-order mark in the middle.
      const bare = line[0] === BOM[0] && BOM.equals(line.subarray(0, 3)) ? line.subarray(3) : line;
      if (!bare.every(isSpace)) yield itemOf(position, bare);
    }
  } catch (error) {
    if (!(error instanceof Broken)) throw error;
    yield { position: `line ${number}`, problem: error.message };
  } finally {
    await cursor.close();
  }
}

function isSpace(byte: number): boolean {
  return byte === 0x20 || byte === 0x09 || byte === 0x0d || byte === 0x0a;
}
