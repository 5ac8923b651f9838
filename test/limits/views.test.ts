import { connect } from 'node:net';
import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { DiskStore } from '../../src/archive/stores/disk.ts';
import { newArchive } from '../archive.ts';
import { failureOf, serve, verbatim } from '../serve.ts';
import { transcript } from '../views.ts';
import { sealAll } from '../withdrawal.ts';
import { cappedUser, many } from './cap.ts';

const TOKEN = 'a-token-for-this-test';

async function keeper(variables) {
  const user = cappedUser(variables);
  const archive = await newArchive({ store: new DiskStore(user.archive), env: user.env });
  const [{ id }] = await sealAll(archive, [transcript(['A crane.'])]);
  return { ...user, id };
}

function* endless() {
  for (const piece = Buffer.alloc(2 ** 16, 'x'); ; ) yield piece;
}

/** The statuses of one request, sent so many times in one write that all arrive at once. */
async function burst({ url }, count, path, { headers = {}, body = '' } = {}) {
  const { hostname, port } = new URL(url);
  const fields = Object.entries({ host: 'localhost', ...headers }).map((one) => one.join(': '));
  if (body) fields.push(`content-length: ${body.length}`);
  const head = [`${body ? 'POST' : 'GET'} ${path} HTTP/1.1`, ...fields].join('\r\n');
  const last = `${head}\r\nconnection: close\r\n\r\n${body}`;
  const socket = connect(port, hostname).setEncoding('latin1');
  socket.write(`${head}\r\n\r\n${body}`.repeat(count - 1) + last);
  const replies = (await socket.toArray()).join('');
  return Array.from(replies.matchAll(/HTTP\/1\.1 (\d+)/g), ([, status]) => Number(status));
}

test('endless input to sql and to mcp, and a huge token file, are refused', async () => {
  const user = await keeper();
  for (const [args, why] of [
    [['sql', '-'], /over the limit of 1 MiB/],
    [['mcp'], /over the limit of 10 MiB/],
  ]) {
    const { child, done } = user.start(...args);
    Readable.from(endless()).pipe(child.stdin.on('error', () => {}));
    expect(await done).toMatchObject({ code: 2, stdout: '', stderr: expect.stringMatching(why) });
  }
  await user.expectRefused(['serve', '--token-file', user.hugeFile('token')], /larger than/);
});

test('the server refuses a request that is too large, too deep or too many-sided, and goes on', async () => {
  const user = await keeper({ ONRECORD_TOKEN: TOKEN });
  const server = await serve(user);
  const headers = { authorization: `Bearer ${TOKEN}` };
  const post = (body) => fetch(`${server.url}/api/sql`, { method: 'POST', headers, body });
  const labels = Array.from({ length: 2000 }, (_, i) => `label=${i}%3Dx`).join('&');

  for (const refused of [
    post(`{"query":${'['.repeat(30_000)}${']'.repeat(30_000)}}`),
    server.get(`/api/search?q=${'x'.repeat(2001)}`),
    server.get(`/api/search?q=crane&${labels}`),
    server.get('/api/records?limit=1001'),
    server.get('/api/search?q=crane&limit=1001'),
    server.get('/api/records/0000/lineage?limit=1001'),
    server.get('/api/search/meaning?q=crane&limit=201'),
    server.get(`/api/search/meaning?q=${'x'.repeat(1001)}`),
    post('{"query":"select 1","limit":10001}'),
  ]) {
    expect(await failureOf(refused)).toBe('400 BAD_ARGUMENT');
  }
  expect(await failureOf(post(' '.repeat(70_000)))).toBe('413 BAD_ARGUMENT');
  const deep = `select ${'('.repeat(20_000)}1${')'.repeat(20_000)}`;
  expect(await failureOf(post(JSON.stringify({ query: deep })))).toBe('400 BAD_QUERY');
  expect((await verbatim(server, '/api/records', { long: 'x'.repeat(66_000) })).status).toBe(431);
  expect((await server.json('/api/search?q=crane')).items).toHaveLength(1);
  await server.stop();
  user.expectCapHeld();
});

test('a search, a filter, a token or a flag past its limit is refused at the command line', async () => {
  const { expectRefused, file } = await keeper();
  const labels = many(33, (at) => ['--label', `k${at}=x`]).flat();
  await expectRefused(['search', 'x'.repeat(2001)], /the limit is 2000/);
  await expectRefused(['search', 'crane', ...labels], /at most 32 labels/);
  const token = file('token', 'x'.repeat(4097));
  await expectRefused(['serve', '--port', '0', '--token-file', token], /at most 4096/);
  await expectRefused(['serve', '--port', '0', '--trust-proxy', '17'], /to 16\./);
});

test('a query is stopped at a row too large, and its table is cut at its rows and its size', async () => {
  const { expectRefused } = await keeper();
  const rowsOf = (value) =>
    `with recursive c(x) as (select 1 union all select x from c) select ${value} from c`;
  await expectRefused(['sql', `select zeroblob(${2 ** 24 + 1})`], /more than 16 MiB/);
  await expectRefused(['sql', rowsOf('x')], /the first 1,000 rows/, 0);
  await expectRefused(['sql', rowsOf(`hex(zeroblob(${2 ** 19}))`)], /the first 32 rows/, 0);
});

test("over HTTP, a query's table is cut at 8 MiB", async () => {
  const user = await keeper({ ONRECORD_TOKEN: TOKEN });
  const server = await serve(user);
  const query = `with recursive c(x) as (select 1 union all select x from c)
    select hex(zeroblob(${2 ** 19})) from c`;
  const headers = { authorization: `Bearer ${TOKEN}` };
  const body = JSON.stringify({ query });
  const response = await fetch(`${server.url}/api/sql`, { method: 'POST', headers, body });
  const { rows, truncated } = await response.json();
  expect([rows.length, truncated]).toEqual([8, true]);
  await user.expectOutlasted(server);
});

test('the server takes so much work of each sort at once, and tells the rest to come back', async () => {
  const user = cappedUser({ ONRECORD_TOKEN: TOKEN });
  const archive = await newArchive({ store: new DiskStore(user.archive), env: user.env });
  const [small, large] = await sealAll(archive, ['Small', 'x'.repeat(768 * 1024)]);
  const server = await serve(user);
  await server.json('/api/records');
  const headers = { authorization: `Bearer ${TOKEN}` };
  for (const [admitted, path, more] of [
    [2 + 4, '/api/sql', { headers, body: '{"query":"select 1"}' }],
    [2 + 32, `/api/records/${small.id}/verification`],
    [2 + 32, `/api/records/${large.id}/bundle`],
    [512, '/api/records'],
  ]) {
    const statuses = await burst(server, 2 * admitted, path, more);
    expect(new Set(statuses), path).toEqual(new Set([200, 503]));
    expect(statuses.filter((status) => status === 200).length).toBeGreaterThanOrEqual(admitted);
  }
  await user.expectOutlasted(server);
});

test("a request spends its cost of an address's allowance, and past that is refused", async () => {
  const user = await keeper();
  const { id } = user;
  const behindProxy = ['--trust-proxy', '1', '--expose-private-archive'];
  const server = await serve(user, '--rate-limit', '60', ...behindProxy);
  for (const [cost, path] of [
    [5, '/api/records'],
    [20, `/api/records/${id}/bundle`],
    [50, `/api/records/${id}/verification`],
  ]) {
    const admitted = Array(Math.floor(60 / cost)).fill(200);
    const headers = { 'x-forwarded-for': `192.0.2.${cost}` };
    expect(await burst(server, admitted.length + 1, path, { headers })).toEqual([...admitted, 429]);
  }
  await user.expectOutlasted(server);
});
