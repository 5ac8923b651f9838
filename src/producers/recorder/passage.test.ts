import { createHash } from 'node:crypto';
import { brotliCompressSync, constants, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { ASK, CHAT, chunk } from '../../../test/proxy.ts';
import { textOf } from '../../contract/message.ts';
import { BodyCopy } from './body.ts';
import { inflate } from './inflate.ts';
import { capturePassage } from './passage.ts';

const LIMIT = 10_000;

function bodyOf(bytes, encoding) {
  const copy = new BodyCopy(LIMIT);
  for (let at = 0; at < bytes.length; at += 999) copy.add(bytes.subarray(at, at + 999));
  return copy.finish(encoding);
}

function captureReply(bytes, encoding, limit = LIMIT) {
  const request = bodyOf(Buffer.from(`\ufeff${JSON.stringify(ASK)}`));
  const passage = { path: CHAT, startedAt: 0, endedAt: 1, labels: {}, status: 200, request };
  return capturePassage({ ...passage, reply: bodyOf(bytes, encoding) }, limit);
}

/** RFC 8878: a frame with a window of 2^(10 + exponent), of blocks that each repeat one byte. */
function zstdOfZeros(blocks, exponent = 7) {
  const block = (isLast) => [((232 << 3) % 256) | 2 | isLast, (232 << 3) >> 8, 0, 0];
  const body = Array.from({ length: blocks }, (_, i) => block(Number(i === blocks - 1)));
  return Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, exponent << 3, ...body.flat()]);
}

test.for([
  ['identity', Buffer.alloc(LIMIT + 1)],
  ['gzip', gzipSync(Buffer.alloc(LIMIT + 1))],
  ['br', brotliCompressSync(Buffer.alloc(LIMIT + 1))],
  ['zstd', zstdOfZeros(44)],
])(
  'a reply in %s that passes the limit leaves its hash, and the request is kept',
  ([encoding, bytes]) => {
    const { error, unmapped, messages } = captureReply(bytes, encoding);
    const sha256 = createHash('sha256').update(bytes).digest('hex');
    expect([error.code, messages.map(textOf)]).toEqual(['too-large', ['Hello?']]);
    expect(unmapped).toEqual([
      { path: '/response', value: { encoding, size: bytes.length, sha256 } },
    ]);
  },
);

test("a long reply with each token's log-probabilities is read, and they are kept", () => {
  const token = { token: 'a', logprob: -1, bytes: [97] };
  const logprobs = Array(2500).fill({ ...token, top_logprobs: Array(20).fill(token) });
  const content = [{ type: 'output_text', text: 'Long.', logprobs }];
  const whole = (value) => ({ bytes: Buffer.from(JSON.stringify(value)) });
  const { error, messages, unmapped } = capturePassage({
    ...{ path: '/v1/responses', startedAt: 0, endedAt: 1, labels: {}, status: 200 },
    request: whole({ model: 'm', input: 'Hello?' }),
    reply: whole({
      status: 'completed',
      output: [{ type: 'message', role: 'assistant', content }],
    }),
  });
  expect([error, messages.map(textOf)]).toEqual([null, ['Hello?', 'Long.']]);
  expect(unmapped.find(({ path }) => path.endsWith('/logprobs')).value).toHaveLength(2500);
});

test('a reply of too many values is not kept as text, where a secret in pieces would pass', () => {
  const bytes = Buffer.from(`data: {"text":"sk-"}\ndata: [${'0,'.repeat(5e6)}0]\n`);
  const { error, unmapped } = captureReply(bytes, 'identity', 2 ** 24);
  expect(error.code).toBe('too-large');
  expect(unmapped).toEqual([
    { path: '/response', value: expect.objectContaining({ size: bytes.length }) },
  ]);
});

test('a zstd frame may not ask for a huge window', () => {
  expect(inflate(zstdOfZeros(43), 'zstd', LIMIT)).toHaveLength(43 * 232);
  expect(inflate(zstdOfZeros(43, 20), 'zstd', LIMIT)).toBe('too-large');
});

test('three encodings are undone, and four are not', () => {
  const thrice = gzipSync(gzipSync(gzipSync('Hi')));
  expect(String(inflate(thrice, 'gzip, gzip, gzip', LIMIT))).toBe('Hi');
  expect(inflate(gzipSync(thrice), 'gzip, gzip, gzip, gzip', LIMIT)).toBe('undecodable');
});

test('a compressed stream that was cut gives what had arrived', () => {
  const cut = gzipSync(chunk('So far'), { finishFlush: constants.Z_SYNC_FLUSH });
  const { error, messages } = captureReply(cut, 'gzip');
  expect([error.code, textOf(messages[1])]).toEqual(['stream-dropped', 'So far']);
});

test('bytes that cannot be decoded are kept, one character each', () => {
  const bytes = Buffer.from([0xff, 0x00, 0x80, 0x41]);
  const { error, unmapped } = captureReply(bytes, 'gzip');
  expect(error.code).toBe('unreadable');
  expect(Buffer.from(unmapped[0].value.latin1, 'latin1')).toEqual(bytes);
});
