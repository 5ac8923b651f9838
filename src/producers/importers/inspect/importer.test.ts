import { mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { all } from '../../../../test/archive.ts';
import {
  HEADER,
  inspectSample,
  jsonLog,
  memberOf,
  newImporter,
  saved,
  zipOf,
} from '../../../../test/import.ts';
import { needData } from '../../../../test/needs.ts';
import { textOf } from '../../../contract/message.ts';
import { openInput } from '../input/open.ts';
import { digestOf } from '../origin.ts';
import { inspectImporter } from './importer.ts';
import { numberOf } from './scores.ts';
import { spendingOf } from './usage.ts';

async function read(path) {
  const input = await openInput(path);
  expect(inspectImporter.recognises(input.glance)).toBe(true);
  const found = await all(inspectImporter.read(input)).finally(input.close);
  return {
    samples: found.filter((one) => one.capture),
    captures: found.flatMap((one) => one.capture ?? []),
    damage: found.filter((one) => one.problem),
  };
}

async function captureOf(fields, header) {
  const { captures } = await read(saved('log', jsonLog([inspectSample(1, fields)], header)));
  return captures[0];
}

const readZip = async (members, options) => read(saved('log', await zipOf(members, options)));
const unmappedOf = ({ unmapped }) =>
  Object.fromEntries(unmapped.map((one) => [one.path, one.value]));

test('real logs give the samples that were counted in them', async (context) => {
  const folder = needData(context, 'logs/inspect');
  const facts = JSON.parse(readFileSync(join(folder, 'facts.json'), 'utf8'));
  for (const [name, fact] of Object.entries(facts)) {
    const { captures, damage } = await read(join(folder, name));
    const distinct = (pick) => [...new Set(captures.map(pick))];
    const contents = captures.flatMap(({ messages }) => messages.flatMap(({ content }) => content));
    const attachments = captures.flatMap((one) =>
      Object.keys(unmappedOf(one)['/attachments'] ?? {}),
    );
    const serverCalls = contents.filter(
      ({ type, id }) => type === 'tool-call' && /^srvtoolu/.test(id),
    );
    expect(damage, name).toEqual([]);
    expect(JSON.stringify(contents), name).not.toMatch(/"(attachment|tc):\/\//);
    expect(fact, name).toMatchObject({
      samples: captures.length,
      distinct_sample_ids: distinct(({ source }) => source.ids.sample).length,
      epochs: distinct(({ source }) => source.ids.epoch).sort(),
      sample_errors: captures.filter(({ error }) => error).length,
      tool_calls: contents.filter(({ type }) => type === 'tool-call').length - serverCalls.length,
      // The count leaves out those that an old log keeps under `transcript`.
      attachments: name === 'formats.json' ? 0 : attachments.length,
      has_images: contents.some(({ type, data }) => type === 'media' && data),
    });
    for (const { model, source } of captures) {
      expect([`${model.provider ?? ''}/${model.name}`.replace(/^\//, ''), source.ids.task]).toEqual(
        [fact.model, fact.task],
      );
    }
  }
});

describe('a zip', () => {
  const [one, two] = [inspectSample(1), inspectSample('a/b')];

  test('of a run that crashed is read by its journal, in ZIP64 too', async () => {
    const members = [['_journal/start.json', HEADER], memberOf(one), memberOf(two)];
    const { captures, damage } = await readZip(members, { forceZip64Format: true });
    expect(captures.map(({ source }) => source.ids.sample)).toEqual([1, 'a/b']);
    expect(damage).toEqual([]);
  });

  test('gives the last of the members that share a name', async () => {
    const again = inspectSample(1, { target: 'again' });
    const { captures } = await readZip([memberOf(one), memberOf(again), ['header.json', HEADER]]);
    expect(captures.map(({ targets }) => targets)).toEqual([['again']]);
  });

  test('names each damaged member, and gives the others', async () => {
    const members = [
      ['_journal/start.json', HEADER],
      memberOf(inspectSample(2, { target: 'flip' })),
      ['samples/3_epoch_1.json', '[]'],
      memberOf(one),
      ['header.json', '{"version":'],
    ];
    const zip = await zipOf(members, { compress: false });
    zip[zip.indexOf('flip')] ^= 1;
    const { captures, damage } = await read(saved('log', zip));
    expect(captures).toHaveLength(1);
    expect(damage.map(({ position }) => position)).toEqual([4, 1, 2].map((at) => members[at][0]));
  });
});

describe('a JSON log', () => {
  test('that is cut short gives its whole samples', async () => {
    const text = jsonLog([inspectSample(1), inspectSample(2)]);
    const { captures, damage } = await read(saved('log', text.slice(0, -40)));
    expect(captures).toHaveLength(1);
    expect(damage).toEqual([{ position: '/samples/1', problem: 'is cut short' }]);
  });

  test('of version 1 has its score, transcript and tc:// references read', async () => {
    const header = { ...HEADER, version: 1, results: { scorer: { name: 'match' } } };
    const fields = {
      scores: undefined,
      score: { value: 'C' },
      messages: [{ role: 'user', content: 'tc://a' }],
      transcript: { events: [{ timestamp: '2024-05-05T07:59:35' }], content: { a: 'Long text.' } },
    };
    expect(await captureOf(fields, header)).toMatchObject({
      scores: [{ name: 'match', number: 1 }],
      messages: [{ content: [{ text: 'Long text.' }] }],
      startedAt: '2024-05-05T07:59:35.000Z',
    });
  });

  test('keeps its header once, and NaN and large integers exactly', async () => {
    const { run, records } = await newImporter();
    const call = { id: 'c', function: 'f', arguments: { n: 'BIG' } };
    const fields = {
      scores: { match: { value: 'NAN' } },
      metadata: { seed: 'BIG' },
      messages: [{ role: 'assistant', content: '', tool_calls: [call] }],
    };
    const text = jsonLog([inspectSample(1, fields), inspectSample(2, fields)]);
    await run(
      saved('log', text.replaceAll('"NAN"', 'NaN').replaceAll('"BIG"', '18446744073709551617')),
    );
    const bodies = (await records()).map(({ body }) => body);
    expect(bodies.flatMap((body) => unmappedOf(body)['/header/eval'] ?? [])).toEqual([HEADER.eval]);
    expect(bodies[0].scores).toEqual([{ name: 'match', value: 'NaN', number: null }]);
    expect(bodies[0].messages[0].content[0].arguments).toBe('{"n":18446744073709551617}');
    expect(unmappedOf(bodies[0])['/metadata']).toEqual({ seed: '18446744073709551617' });
  });
});

describe('a sample', () => {
  test('has each kind of content mapped, and the rest kept under its pointer', async () => {
    const capture = await captureOf({
      messages: [
        {
          role: 'user',
          content: [{ type: 'image', image: 'attachment://i' }, { type: 'hologram' }],
        },
        {
          role: 'assistant',
          content: [
            { type: 'reasoning', reasoning: 'cipher', summary: 'Gist.', redacted: true },
            { type: 'text', text: 'attachment://absent' },
          ],
          tool_calls: [{ id: 'c', function: 'bash', arguments: { cmd: 'ls' } }],
        },
        {
          role: 'tool',
          content: '',
          tool_call_id: 'c',
          function: 'bash',
          error: { type: 'timeout', message: 'Slow.' },
        },
      ],
      attachments: { i: 'data:image/png;base64,AAAA' },
      output: { choices: [{ stop_reason: 'max_tokens' }] },
      error: { message: 'Boom.', traceback: 'line 1' },
    });
    expect(capture.messages.map(({ content }) => content)).toEqual([
      [{ type: 'media', mediaType: 'image/png', data: 'AAAA' }],
      [
        { type: 'reasoning', text: 'Gist.' },
        { type: 'text', text: 'attachment://absent' },
        { type: 'tool-call', id: 'c', name: 'bash', arguments: '{"cmd":"ls"}' },
      ],
      [
        {
          type: 'tool-result',
          id: 'c',
          name: 'bash',
          content: [{ type: 'text', text: 'Slow.' }],
          isError: true,
        },
      ],
    ]);
    expect(capture).toMatchObject({
      finishReason: 'length',
      error: { message: 'Boom.' },
      settings: { temperature: 0.5 },
    });
    expect(unmappedOf(capture)).toMatchObject({
      '/messages/0/content/1': { type: 'hologram' },
      '/messages/1/content/0/reasoning': 'cipher',
      '/error/traceback': 'line 1',
    });
  });

  test('keeps a message with a misspelt role in its conversation, under that word', async () => {
    const messages = ['Assistant', 'asistant', ' Tool'].map((role) => ({ role, content: 'Hi' }));
    expect((await captureOf({ messages })).messages).toEqual([
      { role: 'assistant', content: [{ type: 'text', text: 'Hi' }] },
      { role: 'user', speaker: 'asistant', content: [{ type: 'text', text: 'Hi' }] },
      { role: 'tool', content: [expect.objectContaining({ type: 'tool-result' })] },
    ]);
  });

  test('holds a text that every event refers to no more than twice', async () => {
    const message = { role: 'user', content: 'attachment://a' };
    const events = Array.from({ length: 50 }, () => ({ event: 'model', input: [message] }));
    const capture = await captureOf({ messages: [message], events, attachments: { a: 'needle' } });
    expect(textOf(capture.messages[0])).toBe('needle');
    expect(JSON.stringify(capture).match(/needle/g)).toHaveLength(2);
  });

  test('has a score for each key of a value that has keys', async () => {
    const { scores } = await captureOf({ scores: { rubric: { value: { tone: 'P' } } } });
    expect(scores.map(({ name, number }) => [name, number])).toEqual([
      ['rubric', null],
      ['rubric/tone', 0.5],
    ]);
  });

  test('has an origin and an edition that no release may change', async () => {
    const retry = { ...HEADER, eval: { ...HEADER.eval, run_id: 'retry' } };
    const log = jsonLog([inspectSample(1, { uuid: 'U' }), inspectSample(2)], retry);
    const { samples } = await read(saved('log', log));
    expect(samples.map(({ origin }) => origin)).toEqual([
      ['inspect', 'T', 'mockllm/model', 'U', '1', '1', 0],
      ['inspect', 'T', 'mockllm/model', 'retry', '2', '1', 0],
    ]);
    const messages = [
      ['user', ['One and one?'], []],
      ['assistant', ['Two.'], []],
    ];
    const scores = { match: ['I', null, null, {}] };
    expect(samples[0].edition).toBe(
      digestOf({
        scores,
        messages,
        metadata: {},
        store: {},
        target: ['2'],
        error: null,
        invalidated: false,
      }),
    );
  });
});

test('a score becomes the number that Inspect makes of it', () => {
  const values = ['C', 'P', 'N', 'c', 'TRUE', ' 2.5e1 ', '0x10', '', true, 3, Number.NaN, [1]];
  expect(values.map(numberOf)).toEqual([1, 0.5, 0, 0, 1, 25, 0, 0, 1, 3, null, null]);
});

test.each([
  ['left cached tokens out', 'openai/a', [100, 60, 10, 0, 170], [160, 10]],
  ['counted cached tokens in', 'openai/a', [100, 60, 10, 0, 110], [100, 10]],
  ['left reasoning out', 'google/a', [100, 0, 10, 40, 150], [100, 50]],
  ['counted reasoning in', 'google/a', [100, 0, 50, 40, 150], [100, 50]],
  ['left cached tokens out of the total too', 'anthropic/a', [100, 60, 10, 0, 110], [160, 10]],
])('each token counts once where the log %s', (_, model, counts, [input, output]) => {
  const names = [
    'input_tokens',
    'input_tokens_cache_read',
    'output_tokens',
    'reasoning_tokens',
    'total_tokens',
  ];
  const usage = Object.fromEntries(names.map((name, at) => [name, counts[at]]));
  expect(spendingOf({ model_usage: { [model]: usage } })).toEqual({
    usage: { input, output, cacheRead: counts[1], cacheWrite: null, reasoning: counts[3] },
    costUsd: null,
  });
});

test('a log of a later version is refused, and not guessed at', async () => {
  const later = saved('log', jsonLog([inspectSample(1)], { ...HEADER, version: 4 }));
  expect(await read(later)).toMatchObject({
    samples: [],
    damage: [{ problem: expect.stringContaining('later version') }],
  });
});

test('a merged log is sealed without its shards, and without their errors', async () => {
  const logOf = (spec) =>
    zipOf([
      ['header.json', { ...HEADER, eval: { ...HEADER.eval, ...spec } }],
      memberOf(inspectSample(1)),
    ]);
  const ledger = [{ shard: '0', error: { message: 'It quotes a sample' } }];
  const folder = dirname(saved('run.eval', await logOf({ task_id: 'M', shards: { ledger } })));
  mkdirSync(join(folder, 'run.shards/0'), { recursive: true });
  saved('run.shards/0/first.eval', await logOf({}), folder);

  const { run, records } = await newImporter();
  expect(await run(folder)).toMatchObject({
    sealed: 1,
    passedOver: [{ path: join(folder, 'run.shards') }],
  });
  const sealed = JSON.stringify(await records());
  expect(sealed).toContain('"ledger":[{"shard":"0"}]');
  expect(sealed).not.toContain('It quotes a sample');
});
