import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { withDatabase } from './database.ts';

const int32 = (value) => Buffer.from([0, 0, 0, value]);

/** A message of PostgreSQL's protocol, of less than 256 bytes. */
function message(type, ...fields) {
  const body = Buffer.concat(fields.map((field) => Buffer.from(field)));
  return Buffer.concat([Buffer.from(type), int32(body.length + 4), body]);
}

const READY = message('Z', 'I');
const WELCOME = [message('R', int32(0)), message('K', int32(99), int32(0)), READY];
const row = (pid) => [
  message('T', [0, 1], 'pid\0', Buffer.alloc(18)),
  message('D', [0, 1], int32(1), String(pid)),
  message('C', 'SELECT 1\0'),
  READY,
];

/** Tells each client's backend, and hangs up at any other statement, which `others` keeps. */
async function pooler(backendOf) {
  const others = [];
  let clients = 0;
  const server = createServer(async (socket) => {
    const pid = backendOf(clients++);
    await once(socket, 'data');
    socket.write(Buffer.concat(WELCOME));
    socket.on('data', (asked) => {
      if (asked.includes('pg_backend_pid')) return socket.write(Buffer.concat(row(pid)));
      if (asked.includes('Q')) others.push(String(asked));
      socket.end();
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const url = `postgres://ann@127.0.0.1:${server.address().port}/x?sslmode=disable`;
  return { others, error: await withDatabase(url, async () => {}).catch((error) => error) };
}

test('a pooler in transaction mode is refused before a setting can reach its other clients', async () => {
  const { others, error } = await pooler(() => 7);
  expect([error.fix, others]).toEqual([expect.stringContaining('session mode'), []]);
});

test('a pooler that gives each client a backend is used', async () => {
  const { others } = await pooler((client) => client + 1);
  expect(others).toEqual([expect.stringContaining('set search_path')]);
});
