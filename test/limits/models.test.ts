import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { saved } from '../import.ts';
import { serve, startProviderServer } from '../provider-server.ts';
import { listen } from '../static-host.ts';
import { cappedUser, listOf, many, pouring } from './cap.ts';

const DEBATE = ['debate', 'Tea is best.', '--debater', 'openai/a', '--debater', 'openai/a'];
const READERS = {
  registry: (file) => ['models', '--models-file', file],
  pack: (file) => ['topics', file],
  list: (file) => ['batch', file, '--debater', 'openai/a', '--dry-run'],
};
/** As many items as fit within the limit on a file's size. */
const MANY = `[${'{},'.repeat(1_390_000)}{}]`;

function endlessly(text) {
  return new Readable({
    read() {
      this.push(text.repeat(10_000));
    },
  });
}

test.for([
  ['registry', 'models', () => `{"models":${MANY}}`, /models .*10,?000/],
  ['registry', 'size', () => ' '.repeat(5e6), /4 MiB/],
  ['pack', 'size', () => ' '.repeat(5e6), /4 MiB/],
  ['registry', 'nesting', () => '['.repeat(1e6), /nest|deep/],
  ['pack', 'topics', () => `{"name":"a","version":1,"topics":${MANY}}`, /topics .*10,?000/],
  ['registry', 'aliases', () => `{"models":[{"key":"a","aliases":${MANY}}]}`, /aliases .*100/],
  ['registry', 'text', () => `{"models":[{"key":"${'a'.repeat(1025)}"}]}`, /key .*1,?024/],
  ['pack', 'name', () => `{"name":"${'a'.repeat(201)}"}`, /name .*200/],
  ['list', 'motion', () => 'a'.repeat(4001), /over 4000 characters/],
  ['list', 'lines', () => 'a\n'.repeat(8e6), /more than 200,000 lines/],
  ['list', 'cells', () => `motion${','.repeat(16e6)}`, /more than 2,000,000 commas/],
])('a %s past its limit of %s is refused', async ([reader, , content, why]) => {
  const { cwd, expectRefused } = cappedUser();
  writeFileSync(join(cwd, 'input'), content());
  await expectRefused(READERS[reader]('input'), why);
});

test('a list of 64 GB is refused unread, and so are weights whose header never ends', async () => {
  const { expectRefused, hugeFile } = cappedUser();
  await expectRefused(READERS.list(hugeFile('list.txt')), /16 MiB/);
  const header = Buffer.concat([Buffer.from('GGUF\x03\0\0\0'), Buffer.alloc(16, 0x7f)]);
  const weights = `local/${hugeFile('huge.gguf', header.toString('latin1'))}`;
  await expectRefused(
    ['debate', 'Tea.', '--debater', weights, '--debater', weights],
    /cut short or damaged/,
  );
});

test('a batch whose result could not be sealed is refused before it is laid out', async () => {
  const { cwd, expectRefused } = cappedUser();
  const motions = Array.from({ length: 5000 }, (_, i) => `Motion ${i} holds.\n`);
  writeFileSync(join(cwd, 'input'), motions.join(''));
  await expectRefused([...READERS.list('input'), '--epochs', '1000'], /5,000,000 runs/);
});

test.for([
  ['1,000 lines', '\n'],
  ['1,048,576 bytes', 'more '],
])('an endless Observer is cut off at %s, and the debate is sealed', async ([limit, text]) => {
  let cutOff;
  const { env } = await startProviderServer(() => cutOff.then(() => 'Said.'));
  const { start, expectCapHeld } = cappedUser(env);
  const { child, until, done } = start(...DEBATE, '--turns', '1', '--observer', '--json');
  cutOff = until(new RegExp(`closed, at its limit of ${limit}`));
  endlessly(text).pipe(child.stdin.on('error', () => {}));
  await cutOff;
  expect((await done).json().stopReason).toBe('turn-limit');
  expectCapHeld();
});

test('an endless reply fails its turn, and the debate is sealed', async () => {
  const server = await serve(({ index }, response) => {
    if (index === 0) endlessly('data: xx').pipe(response);
    else response.writeHead(401).end();
  });
  const { expectRefused } = cappedUser({ OPENAI_BASE_URL: server.origin });
  await expectRefused(DEBATE, /ran past 64 MiB.*Sealed as/s, 1);
});

test('a motion, a name or a flag past its limit is refused before any call', async () => {
  const { env, requests } = await startProviderServer(() => 'Said.');
  const { expectRefused, file } = cappedUser(env);
  const batch = ['batch', file('list', 'Tea is best.'), '--debater', 'openai/a'];
  const debaters = many(24, (at) => ['--debater', `openai/m${at}`]).flat();
  for (const [args, why] of [
    [DEBATE.with(1, 'a'.repeat(4001)), /1 to 4000 characters/],
    [DEBATE.with(3, `openai/${'a'.repeat(1018)}`), /UNKNOWN_MODEL/],
    [[...DEBATE, '--turns', '1001'], /1 to 1000\./],
    [[...DEBATE, '--max-tokens', '200001'], /1 to 200000\./],
    [[...DEBATE, '--time-limit', '169h'], /up to a week/],
    [[...batch, '--epochs', '1001'], /1 to 1000\./],
    [[...batch, '--concurrency', '1001'], /1 to 1000\./],
    [[...batch, ...debaters], /25 models, and a plan can name 24/],
    [['analyze', '--max-chars', '10000001'], /1000 to 10000000\./],
  ]) {
    await expectRefused(args, why);
  }
  expect(requests).toEqual([]);
});

test("an Observer's line past its limit is not said, and the next one is", async () => {
  let warned;
  const { env, requests } = await startProviderServer(() => warned.then(() => 'Said.'));
  const { start, expectCapHeld } = cappedUser(env);
  const { child, until, done } = start(...DEBATE, '--turns', '2', '--observer', '--json');
  warned = until(/A line may have 4000 characters/);
  child.stdin.end(`${'x'.repeat(4001)}\n${'y'.repeat(4000)}\n`);
  await done;
  expect(JSON.stringify(requests)).toContain('y'.repeat(4000));
  expect(JSON.stringify(requests)).not.toContain('xxxx');
  expectCapHeld();
});

test('a reply past its limit of characters fails its turn', async () => {
  const { env } = await startProviderServer((_, { index }) =>
    index === 0 ? { text: many(65, () => 'x'.repeat(2 ** 16)) } : { status: 401 },
  );
  await cappedUser(env).expectRefused(DEBATE, /ran past .* characters.*Sealed as/s, 1);
});

test('an answer of embeddings that is too large, or has too much in it, is refused', async () => {
  const answers = [];
  const url = await listen((request, response) => answers.at(-1)(request, response));
  const { run, expectRefused } = cappedUser({ OPENAI_BASE_URL: url });
  await run('import', saved('chat.jsonl', '{"messages":[{"role":"user","content":"A crane."}]}'));
  const giving = (data) => (_, response) => response.end(`{"data":${data}}`);
  const lists = [`[{"embedding":${listOf(16_001, 1)}}]`, listOf(3e6, 0), listOf(5e6, '{}')];
  for (const answer of [pouring(), ...lists.map(giving)]) {
    answers.push(answer);
    await expectRefused(['embed', 'openai/small'], /not one vector for each text/);
  }
  answers.push((_, response) => response.writeHead(400).end(listOf(5e6, '{}')));
  await expectRefused(['embed', 'openai/small'], /gave no vectors/);
});
