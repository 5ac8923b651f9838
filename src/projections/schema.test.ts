import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { onBothEngines, transcript } from '../../test/views.ts';
import { columnsOf, INDEXERS_OWN, TABLES } from './schema.ts';

const manual = readFileSync('docs/sql.md', 'utf8');

test('the manual names every table, and every column of those that people query', () => {
  const names = Object.keys(TABLES).flatMap((table) => [
    table,
    ...(INDEXERS_OWN.includes(table) ? [] : columnsOf(table).map(({ name }) => name)),
  ]);
  expect(names.filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
});

onBothEngines((setUp) => {
  test("the manual's examples run as they are written", async (context) => {
    const { views, seal } = await setUp(context);
    const calling = { type: 'tool-call', id: null, name: 'look', arguments: '{}' };
    const scores = [{ name: 'match', value: 'C', number: 1 }];
    await seal(transcript(['q', { role: 'assistant', content: [calling] }], { scores }));
    const examples = [...manual.matchAll(/```sql\n(.*?)```/gs)].map(([, query]) => query);
    expect(
      await Promise.all(examples.map((query) => views.read((sql) => sql.all(query)))),
    ).toMatchObject([
      [{ model: 'acme/one', known_cost: null, unpriced: 1 }],
      [{ tool: 'look', calls: 1 }],
      [{ name: 'match', mean: 1, scored: 1 }],
    ]);
  });
});
