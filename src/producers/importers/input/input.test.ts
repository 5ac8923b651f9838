import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { all } from '../../../../test/archive.ts';
import { saved } from '../../../../test/import.ts';
import { readItems, readOutline } from './document.ts';
import { excessOf } from './gauge.ts';
import { glanceAt } from './glance.ts';
import { HELD_BYTES } from './limits.ts';
import { formatLooseJson, parseLooseJson } from './loose-json.ts';
import { openInput } from './open.ts';

async function recordsOf(content) {
  const input = await openInput(saved('log', content));
  onTestFinished(input.close);
  return all(input.records());
}

const inChunks = (text, size) =>
  async function* () {
    const bytes = Buffer.from(text);
    for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
  };

describe('JSON as Python writes it', () => {
  test('NaN, the infinities and large integers are kept exactly, and text stays text', () => {
    const text =
      '{"a":[NaN,-Infinity,Infinity,-9007199254740993,0.12345678901234566],"NaN":"\\"NaN"}';
    const value = parseLooseJson(text);
    expect(value).toEqual({
      a: [Number.NaN, -Infinity, Infinity, -9007199254740993n, 0.12345678901234566],
      NaN: '"NaN',
    });
    expect(formatLooseJson(value)).toBe(text);
  });

  test.each(['{NaN:1}', '[NaNa]', '[NaN', '[01234567890123456789]'])('%s is refused', (text) => {
    expect(() => parseLooseJson(text)).toThrow(SyntaxError);
  });
});

describe('a large document', () => {
  test('gives the same items and outline wherever its chunks end', async () => {
    const value = fc.jsonValue({ stringUnit: fc.constantFrom('"', '\\', '}', '[', 'é', 'a') });
    const property = fc.asyncProperty(
      fc.array(value, { maxLength: 3 }),
      value,
      fc.integer({ min: 1, max: 9 }),
      fc.nat(2),
      async (items, other, size, indent) => {
        const text = JSON.stringify({ before: other, items, after: other }, null, indent);
        const parsed = parseLooseJson(text);
        const found = await all(readItems(inChunks(text, size), ['/items/*']));
        expect(found).toEqual(
          parsed.items.map((one, i) => ({ position: `/items/${i}`, value: one })),
        );
        expect(await readOutline(inChunks(text, size), ['/items/*'])).toEqual({
          ...parsed,
          items: [],
        });
      },
    );
    await fc.assert(property, { numRuns: 50 });
  });

  test('follows long strings through any run of quotes and backslashes', async () => {
    const unit = fc.constantFrom('"', '\\', ']', 'a'.repeat(13));
    const strings = fc.array(fc.string({ unit, maxLength: 30 }), { maxLength: 4 });
    await fc.assert(
      fc.asyncProperty(strings, fc.integer({ min: 1, max: 90 }), async (list, size) => {
        const items = await all(readItems(inChunks(JSON.stringify([list, ...list]), size), ['/*']));
        expect(items.map(({ value }) => value)).toEqual([list, ...list]);
      }),
      { numRuns: 300 },
    );
  });

  test('names a damaged item, and where it is cut, and gives all the others', async () => {
    expect(await recordsOf('[\n{"a":1},\n{"a":oops},\n{"a":3},\n{"a":')).toEqual([
      { position: '/0', value: { a: 1 } },
      { position: '/1', problem: 'is not valid JSON' },
      { position: '/2', value: { a: 3 } },
      { position: '/3', problem: 'is cut short' },
    ]);
  });

  test('is told by its start, wherever that is cut', () => {
    const text = JSON.stringify({ eval: { task: 't' }, samples: [{ a: 'x"y' }, [1, 2]] }, null, 1);
    for (let length = text.indexOf('"samples"'); length <= text.length; length++) {
      expect(glanceAt(text.slice(0, length)).values[0].eval).toEqual({ task: 't' });
    }
  });
});

test.each([
  ['lines', (texts) => texts.join('\n')],
  ['a document', (texts) => `[\n${texts.join(',\n')}]`],
])('values of %s that are too large to hold unmeasured are read whole', async (_, join) => {
  const large = (end) => `${'[,'.repeat(HELD_BYTES / 2)}"${end}`;
  const values = ['a', large('b'), 'c', large('d')].map((text) => ({ text }));
  const records = await recordsOf(join(values.map((value) => JSON.stringify(value))));
  const isSame = ({ value }, index) => value?.text === values[index].text;
  expect(records.map(isSame)).toEqual([true, true, true, true]);
});

test('a sample may have any number of arrays that its size accounts for', () => {
  const arrays = (count, item) => `[${Array(count - 1).fill(item)}]`;
  expect(excessOf(arrays(500_000, '[]'))).toBeUndefined();
  expect(excessOf(arrays(500_001, '[]'))).toMatch(/500,000 arrays/);
  expect(excessOf(arrays(600_000, '[-0.125,7]'))).toBeUndefined();
});

describe('JSON Lines', () => {
  const text = '{"a":"é😀"}\r\n\r\n  \r\n{"a":2}';
  const utf16 = Buffer.from(`\ufeff${text}`, 'utf16le');

  test.each([
    ['plain', text],
    ['with a byte-order mark', `\ufeff${text}`],
    ['with bare carriage returns', text.replaceAll('\n', '')],
    ['with a return too many', text.replaceAll('\r', '\r\r')],
    ['as UTF-16', utf16],
    ['as big-endian UTF-16', Buffer.from(utf16).swap16()],
    ['as UTF-16 with no mark', utf16.subarray(2)],
    ['as UTF-16 in gzip', gzipSync(utf16)],
    [
      'in two gzips that were joined',
      Buffer.concat([text.slice(0, 3), text.slice(3)].map((half) => gzipSync(half))),
    ],
  ])('read the same %s', async (_, content) => {
    expect(await recordsOf(content)).toEqual([
      { position: 'line 1', value: { a: 'é😀' } },
      { position: 'line 4', value: { a: 2 } },
    ]);
  });

  test('name each damaged line, the first included', async () => {
    expect(await recordsOf(Buffer.from('{"a":"cut\n{"a":2}\n{"a":"\xff"}\n', 'latin1'))).toEqual([
      { position: 'line 1', problem: 'is not valid JSON' },
      { position: 'line 2', value: { a: 2 } },
      { position: 'line 3', problem: 'is not valid UTF-8' },
    ]);
  });

  test('give every whole line of a gzip that is cut short', async () => {
    const packed = gzipSync('{"a":1}\n{"a":2}\n{"a":333333}\n', { level: 0 });
    expect(await recordsOf(packed.subarray(0, -12))).toEqual([
      { position: 'line 1', value: { a: 1 } },
      { position: 'line 2', value: { a: 2 } },
      { position: 'line 3', problem: 'is cut short' },
    ]);
  });

  test('say so when a gzip fails its checksum', async () => {
    const packed = gzipSync(`{"a":1}\n{"a":"${'x'.repeat(600_000)}"}\n`);
    packed[packed.length - 6] ^= 1;
    expect((await recordsOf(packed)).at(-1).problem).toMatch(/gzip is damaged/);
  });
});
