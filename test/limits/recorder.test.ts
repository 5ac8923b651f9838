import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { request } from 'node:http';
import { createServer } from 'node:net';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { gzipSync } from 'node:zlib';
import protobuf from 'protobufjs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openArchive } from '../../src/apps/library/index.ts';
import { Backlog } from '../../src/apps/proxy/backlog.ts';
import { textMessage, textOf } from '../../src/contract/message.ts';
import { createPreparer } from '../../src/producers/recorder/prepare.ts';
import { newUser } from '../cli.ts';
import { startProviderServer } from '../provider-server.ts';
import {
  ASK,
  begin,
  call,
  newPlace,
  recordsIn,
  runProxy,
  sendJson,
  startProxyCommand,
  startUpstream,
} from '../proxy.ts';
import { cappedUser } from './cap.ts';

const MIB = Buffer.alloc(2 ** 20, ' ');
const TRACES = '/v1/traces';
const JSON_TYPE = { 'content-type': 'application/json' };
const PROTOBUF = { 'content-type': 'application/x-protobuf' };
/** A message of protobuf with one field. */
const within = (field, bytes) =>
  protobuf.Writer.create()
    .uint32((field << 3) | 2)
    .bytes(bytes)
    .finish();
const bombOf = (mebibytes) => Buffer.concat(Array(mebibytes).fill(gzipSync(MIB)));
/** Each item counts twice, by its brace and its comma. */
const manyIn = (list, values) => `{"${list}":[${'{},'.repeat(values / 2)}{}]}`;

/** `stop` gives the records' bodies, once the proxy has ended well and within the cap. */
async function cappedProxy(answer) {
  const user = cappedUser();
  const { url, child, done } = await startProxyCommand(user, (await startUpstream(answer)).origin);
  async function stop() {
    child.kill('SIGTERM');
    const { code, stderr } = await done;
    expect(code, stderr).toBe(0);
    user.expectCapHeld();
    return (await recordsIn({ location: user.archive, env: user.env })).map(({ body }) => body);
  }
  return { url, stop };
}

test('a reply that inflates to 16 GiB passes through, and its record has its hash', async () => {
  const bomb = bombOf(16 * 1024);
  const proxy = await cappedProxy((_, response) =>
    response.writeHead(200, { 'content-encoding': 'gzip' }).end(bomb),
  );
  expect((await call(proxy.url)).bytes.length).toBe(bomb.length);
  expect(await proxy.stop()).toMatchObject([
    { error: { code: 'too-large' }, unmapped: [{ value: { size: bomb.length } }] },
  ]);
});

test('a call with a million values, or nested 100,000 deep, is kept as text', async () => {
  const many = manyIn('messages', 1e6);
  const deep = `{"messages":[],"x":${'['.repeat(1e5)}${']'.repeat(1e5)}}`;
  const proxy = await cappedProxy();
  for (const body of [many, deep, ASK]) expect((await call(proxy.url, { body })).status).toBe(200);
  const bodies = await proxy.stop();
  expect(bodies).toHaveLength(3);
  const { unmapped } = bodies.find(({ error }) => error?.code === 'too-large');
  expect(unmapped.find(({ path }) => path === '/request').value === many).toBe(true);
});

test('a call of too many messages is kept as text, and one of many tools is read', async () => {
  const chatOf = (count) => JSON.stringify({ messages: Array(count).fill({ role: 'user' }) });
  const parameters = { enum: Array(100).fill('a') };
  const tools = Array(1000).fill({ type: 'function', function: { name: 'f', parameters } });
  const proxy = await cappedProxy();
  const calls = [chatOf(50_001), chatOf(490_000), { ...ASK, tools }];
  for (const body of calls) expect((await call(proxy.url, { body })).status).toBe(200);
  const bodies = await proxy.stop();
  const texts = bodies
    .filter(({ error }) => error?.code === 'too-large')
    .map(({ unmapped }) => unmapped.find(({ path }) => path === '/request').value);
  expect(texts.map((text) => calls.indexOf(text)).sort()).toEqual([0, 1]);
  expect(bodies.find(({ error }) => error === null).tools).toHaveLength(1000);
});

test('a reply of 5 million lines, or of too many choices, has its hash kept', async () => {
  const replies = ['data:\n'.repeat(5e6 + 1), manyIn('choices', 1e5)];
  const sizes = replies.map(({ length }) => length).sort();
  const proxy = await cappedProxy((_, response) => response.end(replies.pop()));
  for (const _ of sizes) expect((await call(proxy.url)).status).toBe(200);
  const kept = (await proxy.stop()).map(({ error, unmapped }) => [
    unmapped[0].value.size,
    error.code,
  ]);
  expect(kept.sort()).toEqual(sizes.map((size) => [size, 'too-large']));
});

test('a reply past 192 MiB passes through, and its record has its hash', async () => {
  const pieces = Array(193).fill(MIB);
  const proxy = await cappedProxy((_, response) => pipeline(Readable.from(pieces), response));
  const hash = createHash('sha256');
  let size = 0;
  for await (const piece of await begin(proxy.url)) {
    hash.update(piece);
    size += piece.length;
  }
  expect(size).toBe(193 * 2 ** 20);
  expect(await proxy.stop()).toMatchObject([
    { error: { code: 'too-large' }, unmapped: [{ value: { size, sha256: hash.digest('hex') } }] },
  ]);
});

test('an export of traces that is endless, a bomb or millions of spans gets a 413', async () => {
  const proxy = await cappedProxy();
  const endless = request(proxy.url + TRACES, { method: 'POST', headers: JSON_TYPE });
  const forEver = function* () {
    for (;;) yield MIB;
  };
  pipeline(Readable.from(forEver()), endless).catch(() => {});
  expect((await once(endless, 'response'))[0].statusCode).toBe(413);
  endless.destroy();

  const exports = [
    [bombOf(1024), { ...JSON_TYPE, 'content-encoding': 'gzip' }],
    [manyIn('resourceSpans', 5e6), JSON_TYPE],
    [within(1, within(2, Buffer.alloc(2 * 5e6, Buffer.of(0x12, 0)))), PROTOBUF],
  ];
  for (const [body, headers] of exports) {
    const { status, text } = await call(proxy.url, { path: TRACES, body, headers });
    expect([status, text]).toEqual([413, expect.stringContaining('Send smaller batches')]);
  }
  expect(await proxy.stop()).toEqual([]);
});

test('labels past their limits get a 400 that says how to write them', async () => {
  const proxy = await runProxy((await startUpstream()).origin);
  const many = Array.from({ length: 33 }, (_, index) => `l${index}=x`).join();
  for (const labels of [many, `user=${'x'.repeat(1025)}`, `${'n'.repeat(65)}=x`]) {
    const { status, text } = await call(proxy.url, { headers: { 'onrecord-labels': labels } });
    expect([status, text]).toEqual([400, expect.stringContaining('up to 32 pairs')]);
  }
  expect((await proxy.stop()).bodies).toEqual([]);
});

test('headers past 64 KiB get a 431, and no call is made', async () => {
  const upstream = await startUpstream();
  const proxy = await runProxy(upstream.origin);
  const reply = await begin(proxy.url, { headers: { long: 'x'.repeat(66_000) } });
  expect(reply.on('error', () => {}).resume().statusCode).toBe(431);
  expect([upstream.requests, (await proxy.stop()).bodies]).toEqual([[], []]);
});

test("an error's message past 100,000 characters gives way to its status", async () => {
  const message = '.'.repeat(100_001);
  const upstream = await startUpstream((_, response) =>
    sendJson(response, { error: { message } }, 400),
  );
  const proxy = await runProxy(upstream.origin);
  await call(proxy.url);
  const [{ error, unmapped }] = (await proxy.stop()).bodies;
  expect(error.message).toBe('The server answered 400.');
  expect(JSON.stringify(unmapped).includes(message)).toBe(true);
});

test('a value of a call that nests too deeply to keep is warned of', async () => {
  const proxy = await runProxy((await startUpstream()).origin);
  await call(proxy.url, { body: `{"messages":[],"x":${'['.repeat(1e5)}${']'.repeat(1e5)}}` });
  await proxy.stop();
  expect(proxy.notices.at(-1).text).toMatch(/a note replaces a value that nests too deeply/);
});

test('a connection that is not made in 10 seconds gives a 502, and a record', async () => {
  const silent = createServer((socket) => socket.resume());
  await once(silent.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void silent.close());
  const place = newPlace();
  place.env.HTTPS_PROXY = `http://127.0.0.1:${silent.address().port}`;
  const proxy = await runProxy('https://provider.invalid', { place });
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const calling = call(proxy.url);
  await once(silent, 'connection');
  vi.advanceTimersByTime(10_000).useRealTimers();
  expect((await calling).status).toBe(502);
  expect((await proxy.stop()).bodies).toMatchObject([{ error: { code: 'network' } }]);
});

test.for([
  ['2,000 calls', Array(2000).fill(1)],
  ['512 MiB', [2 ** 29 - 1, 1]],
])('new calls wait while %s wait to be sealed', async ([, sizes]) => {
  const backlog = new Backlog();
  const fullAfter = [];
  const sealing = sizes.map((size) => {
    const held = backlog.hold(size, async () => {});
    fullAfter.push(backlog.isFull);
    return held;
  });
  expect(fullAfter.indexOf(true)).toBe(sizes.length - 1);
  await backlog.room();
  expect(backlog.isFull).toBe(false);
  await Promise.all(sealing);
});

test("a secret under 8 characters is refused, or not looked for if it is a call's own", async () => {
  const screening = { secrets: ['7 chars'] };
  await expect(openArchive({ ...newPlace(), screening })).rejects.toThrow(/8 characters/);

  const prepare = await createPreparer({ env: {} });
  const capture = {
    source: { format: 'test' },
    messages: [textMessage('user', 'seven77 eight888')],
  };
  const { body } = prepare(capture, ['seven77', 'eight888']);
  expect(textOf(body.messages[0])).toMatch(/^seven77 \[redacted/);
});

test("the doctor's call of a model asks for 16 tokens", async () => {
  const { env, requests } = await startProviderServer(() => 'Yes.');
  await newUser(env).run('doctor', '--model', 'openai/m');
  expect(requests.map(({ body }) => body.max_tokens)).toEqual([16]);
});
