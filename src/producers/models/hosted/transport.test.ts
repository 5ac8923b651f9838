// What a gateway in front of a model does to a request that is too large, and to a reply.
import { once } from 'node:events';
import { createServer } from 'node:net';
import { brotliCompressSync, createGzip, deflateSync, gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { ask, askProtocol } from '../../../../test/hosted-model.ts';
import { sse } from '../../../../test/provider-server.ts';
import { textMessage, textOf } from '../../../contract/message.ts';

const piece = (content, finish_reason) => sse({ choices: [{ delta: { content }, finish_reason }] });
const coded = (response, coding, status = 200) =>
  response.writeHead(status, { 'content-encoding': coding });

test.for([
  ['gzip', gzipSync],
  ['deflate', deflateSync],
  ['br', brotliCompressSync],
  ['UTF-8', Buffer.from],
])('a reply or a refusal in %s is read, though none was asked for', async ([coding, pack]) => {
  const reply = await askProtocol('openai-chat', ({ index }, response) =>
    index === 0
      ? coded(response, coding, 503).end(pack('{"error":{"message":"Busy."}}'))
      : coded(response, coding).end(pack(piece('Hi', 'stop'))),
  );
  expect([reply.attempts[0].failure.message, textOf(reply)]).toEqual(['Busy.', 'Hi']);
  expect(reply.requests[0].headers['accept-encoding']).toBe('identity');
});

test('a compressed stream is told as it comes, and keeps its text when it is cut', async () => {
  let cut;
  const handle = (_, response) => {
    const packer = createGzip();
    packer.pipe(coded(response, 'gzip'));
    packer.write(piece('Half'));
    packer.flush();
    cut = () => response.destroy();
  };
  const { last } = await askProtocol('openai-chat', handle, { onText: () => cut() });
  expect(last.failure).toMatchObject({ code: 'stream-dropped', partialText: 'Half' });
});

test('the limit on a stream counts what it inflates to', async () => {
  const members = Array(65).fill(gzipSync(`:${' '.repeat(2 ** 20)}\n`));
  const { attempts } = await askProtocol('openai-chat', (_, response) =>
    coded(response, 'gzip').end(Buffer.concat(members)),
  );
  expect(attempts).toMatchObject([{ failure: { message: 'The stream ran past 64 MiB.' } }]);
});

test('a reply in a coding that cannot be read is paid for once, and explained', async () => {
  const { attempts } = await askProtocol('anthropic', (_, response) =>
    coded(response, 'zstd').end('(\xb5/\xfd'),
  );
  expect(attempts).toMatchObject([{ failure: { message: expect.stringContaining('compressed') } }]);
});

const PAGE = '<html><h1>413</h1></html>';
const TOO_LARGE = `HTTP/1.1 413 Too Large\r\ncontent-length: ${PAGE.length}\r\n\r\n${PAGE}`;

/** Sends more than the sockets' buffers hold to a server that reads only the start of it. */
async function askTooMuch(answer) {
  const sockets = [];
  const server = createServer((socket) => {
    sockets.push(socket.on('error', () => {}));
    socket.once('data', () => answer(socket.pause()));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  const OPENAI_BASE_URL = `http://127.0.0.1:${server.address().port}`;
  const messages = [textMessage('user', 'a'.repeat(16 * 2 ** 20))];
  return { ...(await ask('openai/m', { OPENAI_BASE_URL }, { messages })), sockets };
}

test('a 413 that comes during the upload is explained, and ends the upload', async () => {
  const { attempts, sockets } = await askTooMuch((socket) => socket.write(TOO_LARGE));
  const message = 'The request is larger than the server takes.';
  expect(attempts).toMatchObject([{ failure: { code: 'bad-request', message }, usage: null }]);
  await new Promise((resolve) => sockets[0].resume().on('close', resolve));
  expect(sockets[0].bytesRead).toBeLessThan(16 * 2 ** 20);
});

test('a server that hangs up on a large request has its size named as a cause', async () => {
  const { last } = await askTooMuch((socket) => socket.destroy());
  expect(last.failure.message).toContain('The request, of 16 MiB, may be larger than it takes.');
});
