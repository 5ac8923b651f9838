import { createInterface } from 'node:readline';
import { expect, test } from 'vitest';
import { DiskStore } from '../../src/archive/stores/disk.ts';
import { newArchive } from '../archive.ts';
import { candidate } from '../desk.ts';
import { transcript } from '../views.ts';
import { sealAll } from '../withdrawal.ts';
import { cappedUser, listOf, many } from './cap.ts';

/** A server with the Desk's tools. `call` takes arguments as JSON, and gives the answer's text. */
async function agent(drafts = []) {
  const user = cappedUser();
  await sealAll(await newArchive({ store: new DiskStore(user.archive), env: user.env }), drafts);
  const server = user.start('mcp', '--desk');
  const waiting = [];
  createInterface(server.child.stdout).on('line', (line) => {
    const { id, result } = JSON.parse(line);
    waiting[id](result);
  });
  const ended = server.done.then(({ stderr }) => ({ content: [{ text: `It ended. ${stderr}` }] }));
  function send(method, params) {
    const message = `{"jsonrpc":"2.0","id":${waiting.length},"method":"${method}","params":${params}}`;
    server.child.stdin.write(`${message}\n`);
    return Promise.race([new Promise((resolve) => waiting.push(resolve)), ended]);
  }
  const clientInfo = { name: 'test', version: '1' };
  const greeting = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo };
  await send('initialize', JSON.stringify(greeting));
  const call = async (name, json) =>
    (await send('tools/call', `{"name":"${name}","arguments":${json}}`)).content[0].text;
  return { user, server, call };
}

test('a call with too much in it is refused in a few words, and the server goes on', async () => {
  const { user, server, call } = await agent();
  const cites = many(101, () => ({ id: '0'.repeat(32), sha256: '0'.repeat(64) }));
  const long = 'a'.repeat(1001);
  for (const [name, args, why] of [
    ['list_records', { limit: 51 }, 'limit is more than 50'],
    ['read_record', { id: '0000', characters: 60_001 }, 'characters is more than 60000'],
    ['wait_for_owner', { id: '0000', seconds: 3601 }, 'seconds is more than 3600'],
    ['open_mission', { title: 'A', agent: long }, 'agent is longer than 1000'],
    ['open_mission', { title: 'A', candidate: candidate({ cites }) }, 'cites is longer than 100'],
    ['open_mission', { title: 'A', candidate: candidate({}, { command: long }) }, 'than 1000'],
    ['open_mission', { title: 'A', candidate: candidate({ kind: 'a'.repeat(65) }) }, 'kind must'],
  ]) {
    expect(await call(name, JSON.stringify(args))).toContain(why);
  }
  for (const [name, json] of [
    ['propose_skeleton', `{"project":"Shop","blocks":${listOf(3e6, 0)}}`],
    ['statistics', `{"by":${listOf(3e6, 0)}}`],
    ['list_records', `{"label":${listOf(3e6, '""')}}`],
  ]) {
    expect(await call(name, json)).toMatch(/^Input validation error.{0,1000}$/);
  }
  await user.expectOutlasted(server);
});

test('an answer has 60 rows of statistics or 100 waiting items, and counts the rest', async () => {
  const { call } = await agent(many(61, (at) => transcript(['Hello'], { model: `m${at}` })));
  const ask = async (name, json) => JSON.parse(await call(name, json)).untrusted;
  const { accounts } = await ask('statistics', '{"by":["model"]}');
  expect([accounts.rows.length, accounts.leftOut]).toEqual([60, 1]);

  const mission = JSON.stringify({ title: 'Mend it', phase: 'merge_wait' });
  for (let opened = 0; opened < 101; opened++) await call('open_mission', mission);
  const { waiting, leftOut } = await ask('desk_status', '{}');
  expect([waiting.length, leftOut]).toEqual([100, 1]);
});

test('a client that is caught in a loop is refused after 6,000 calls', async () => {
  const { user, server, call } = await agent();
  const answers = [];
  // The allowance comes back at 100 a second, so a slow machine takes more rounds.
  while (answers.length < 60_000 && !answers.at(-1)?.includes('RATE_LIMITED')) {
    answers.push(...(await Promise.all(many(1000, () => call('read_record', '{"id":"x"}')))));
  }
  expect(answers.at(-1)).toMatch(/RATE_LIMITED.*6000 calls a minute.*Try again in \d+ s/);
  expect(answers.findIndex((one) => one.includes('RATE_LIMITED'))).toBeGreaterThanOrEqual(6000);
  await user.expectOutlasted(server);
});

test.for([
  ['64 KiB', [], 2 ** 16],
  ['1 MiB with the Desk', ['--desk'], 2 ** 20],
])('over HTTP, a message past %s is refused', async ([, flags, most]) => {
  const user = cappedUser();
  await newArchive({ store: new DiskStore(user.archive), env: user.env });
  const server = user.start('mcp', '--port', '0', ...flags);
  const [url] = await server.until(/http:\S+\/mcp/);
  const headers = {
    accept: 'application/json, text/event-stream',
    'content-type': 'application/json',
  };
  async function statusAt(size) {
    const body = '{"jsonrpc":"2.0","id":1,"method":"ping"}'.padEnd(size);
    return (await fetch(url, { method: 'POST', headers, body })).status;
  }
  expect([await statusAt(most), await statusAt(most + 1)]).toEqual([200, 413]);
  await user.expectOutlasted(server);
});
