import { getEventListeners, once } from 'node:events';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ask, NOW, testClock } from '../../../../test/hosted-model.ts';
import { serve, sse, startProviderServer } from '../../../../test/provider-server.ts';
import { textMessage, textOf } from '../../../contract/message.ts';
import { UNKNOWN_USAGE } from '../../../contract/usage.ts';
import { SYSTEM_CLOCK } from './clock.ts';

/** Calls a server that gives these answers in turn, and then keeps giving the last. */
async function askScript(steps, request = {}) {
  const server = await startProviderServer((_, { index }) => steps[index] ?? steps.at(-1));
  const clock = request.clock ?? testClock();
  const reply = await ask('openai/gpt-5.2', server.env, { ...request, clock });
  return { ...reply, waits: clock.waits, requests: server.requests };
}

async function askRaw(handle, request = {}) {
  const server = await serve(handle);
  return ask('openai/m', { OPENAI_BASE_URL: server.origin }, request);
}

const piece = (content, finish_reason) => ({ choices: [{ delta: { content }, finish_reason }] });

describe('a whole reply', () => {
  test('streams, and is recorded with its usage and cost', async () => {
    const pieces = [];
    const step = { text: ['Good ', 'day'], usage: { input: 1000, output: 100 } };
    const reply = await askScript([step], { onText: (text) => pieces.push(text) });
    expect(pieces).toEqual(['Good ', 'day']);
    expect(reply.content).toEqual([{ type: 'text', text: 'Good day' }]);
    expect(reply.attempts).toEqual([
      {
        startedAt: NOW.toISOString(),
        endedAt: NOW.toISOString(),
        failure: null,
        finishReason: 'stop',
        servedModel: 'gpt-5.2',
        usage: { ...UNKNOWN_USAGE, input: 1000, output: 100 },
        costUsd: 0.00315,
      },
    ]);
  });

  test('comes back exactly as it was given', async () => {
    const odd = fc.constantFrom('\ud83d', '\ude00', '\0', '\x1b[2J', '\r\n', ' ', '', '\ufeff');
    const texts = fc.array(fc.oneof(odd, fc.string({ unit: 'binary' })));
    await fc.assert(
      fc.asyncProperty(texts, async (text) => {
        expect(textOf(await askScript([{ text }]))).toBe(text.join(''));
      }),
      { numRuns: 25 },
    );
  });

  test('may be nothing at all', async () => {
    expect(await askScript([''])).toMatchObject({ content: [], codes: [null] });
  });

  test('has no counts and no cost where the server reported none', async () => {
    const { last } = await askScript([{ text: 'Hi', usage: null, finishReason: 'length' }]);
    expect(last).toMatchObject({ usage: UNKNOWN_USAGE, costUsd: null, finishReason: 'length' });
  });

  test('does not record the folder by which a server names its model', async () => {
    const event = { ...piece('Hi', 'stop'), model: '/home/ada/weights/tiny.gguf' };
    const { last } = await askRaw((_, response) => response.end(sse(event)));
    expect(last.servedModel).toBe('tiny.gguf');
  });

  test('leaves no listener on the signal and no alarm set', async () => {
    const [{ signal }, clock] = [new AbortController(), testClock()];
    await askScript([{ status: 500 }, 'Hi'], { signal, clock });
    expect(getEventListeners(signal, 'abort')).toEqual([]);
    expect(clock.ring()).toEqual([]);
  });
});

describe('retries', () => {
  test.for([
    [429, 'rate-limited'],
    [408, 'timeout'],
    [409, 'server-error'],
    [500, 'server-error'],
    [503, 'server-error'],
    [529, 'server-error'],
  ])('a %i is recorded as %s and tried again', async ([status, code]) => {
    const told = [];
    const reply = await askScript([{ status }, 'Hi'], { onRetry: (...args) => told.push(args) });
    expect(reply.codes).toEqual([code, null]);
    expect(reply.attempts[0]).toMatchObject({ failure: { status }, usage: null, costUsd: null });
    expect(told).toEqual([[reply.attempts[0], 1000]]);
  });

  const perDay = { violations: [{ quotaId: 'GenerateRequestsPerDayPerProjectPerModel' }] };
  test.for([
    ['bad-credentials', 401, 'Incorrect API key'],
    ['bad-credentials', 403, 'Forbidden'],
    ['bad-credentials', 400, { message: 'Not valid', details: [{ reason: 'API_KEY_INVALID' }] }],
    ['quota-spent', 402, 'Insufficient credits'],
    ['quota-spent', 400, 'Your credit balance is too low to access the API.'],
    ['quota-spent', 429, { message: 'Over quota', code: 'insufficient_quota' }],
    ['quota-spent', 429, { message: 'Over quota', details: [perDay, { retryDelay: '5s' }] }],
    ['bad-request', 400, 'Too many tokens'],
    ['bad-request', 429, 'Request too large for m on tokens per min (TPM): Limit 9, Requested 10.'],
    ['bad-request', 500, { message: 'Too long', type: 'exceed_context_size_error' }],
    ['bad-request', 404, 'No such model'],
    ['bad-request', 413, { message: 'Too many bytes', type: 'request_too_large' }],
    ['bad-request', 500, 'input (600 tokens) is too large to process. increase the batch size'],
    ['bad-request', 500, 'image input is not supported - hint: provide the mmproj'],
    ['bad-request', 501, 'This server does not support embeddings.'],
    ['bad-request', 403, { message: 'Flagged', metadata: { flagged_input: 'Hello' } }],
  ])('%s with a %i is never tried again', async ([code, status, error]) => {
    const reply = await askScript([{ status, error, headers: { 'retry-after': '1' } }, 'Hi']);
    expect(reply).toMatchObject({ content: null, codes: [code], waits: [], requests: [{}] });
    expect(reply.last.failure.message).toBe(error.message ?? error);
  });

  test.for([
    [true, 400, { message: 'Below the minimum.', param: 'temperature' }],
    [true, 400, "Gateway: Unsupported value: 'temperature' does not support 0 with this model."],
    [true, 400, '`temperature` is deprecated for this model.'],
    [true, 400, 'invalid temperature: only 1 is allowed for this model'],
    [true, 400, "Unsupported parameter: 'max_tokens' is not supported with this model."],
    [
      true,
      400,
      'max_tokens is too large: 9000. This model supports at most 4096 completion tokens',
    ],
    [true, 400, 'max_tokens: 9000 > 8192, which is the maximum allowed number of output tokens'],
    [true, 404, 'The model `m` does not exist.'],
    [true, 404, 'models/m is not found for API version v1beta'],
    [false, 400, { message: "'max_tokens' is too large: 9 > 10 - 5", param: 'max_tokens' }],
    [false, 400, 'Invalid prompt: "At what temperature does the model melt?"'],
    [true, 404, 'model: claude-none'],
    [false, 404, 'This model does not support image input'],
    [false, 404, 'No endpoints found that support image input'],
    [false, 500, 'temperature of the GPU is too high'],
  ])(
    'every other call is given up too (%s) after a %i with %j',
    async ([isFinal, status, error]) => {
      expect((await askScript([{ status, error }])).retryAfterMs).toBe(isFinal ? Infinity : 0);
    },
  );

  test.for([
    [500, 'false', ['server-error']],
    [400, 'true', ['bad-request', null]],
    [402, 'true', ['quota-spent']],
  ])('a %i with x-should-retry: %s gives %j', async ([status, advice, codes]) => {
    const reply = await askScript([{ status, headers: { 'x-should-retry': advice } }, 'Hi']);
    expect(reply.codes).toEqual(codes);
  });

  test('waits double, with jitter, for five attempts in all', async () => {
    const longest = await askScript([{ status: 500 }]);
    const shortest = await askScript([{ status: 500 }], { clock: testClock(1) });
    expect(longest.waits).toEqual([1000, 2000, 4000, 8000]);
    expect(shortest.waits).toEqual([500, 1000, 2000, 4000]);
    expect([longest.content, longest.attempts.length, longest.requests.length]).toEqual([
      null,
      5,
      5,
    ]);
  });

  test.for([
    [{ 'retry-after': '7' }, 7000],
    [{ 'retry-after': '0' }, 0],
    [{ 'retry-after': '7', 'retry-after-ms': '6500' }, 6500],
    [{ 'retry-after': 'Fri, 25 Dec 2026 12:00:42 GMT' }, 42_000],
    [{ 'retry-after': 'Fri, 25 Dec 2026 11:00:00 GMT' }, 0],
    [{ 'retry-after': '-5' }, 1000],
    [{ 'retry-after': 'soon' }, 1000],
  ])('%j gives a wait of %i ms', async ([headers, wait]) => {
    expect((await askScript([{ status: 429, headers }, 'Hi'])).waits).toEqual([wait]);
  });

  test('jitter never shortens a wait that was asked for', async () => {
    const steps = [{ status: 503, headers: { 'retry-after': '10' } }, 'Hi'];
    expect((await askScript(steps, { clock: testClock(1) })).waits).toEqual([11_000]);
  });

  test('a wait of an hour is reported and not sat out', async () => {
    const reply = await askScript([{ status: 429, headers: { 'retry-after': '3600' } }, 'Hi']);
    expect(reply).toMatchObject({ codes: ['rate-limited'], waits: [] });
    expect(reply.last.failure.message).toContain('3600 s');
  });

  test('a refused connection is given up after less than a second of waits', async () => {
    const [server, clock] = [await startProviderServer(() => 'Hi'), testClock()];
    await server.close();
    const { codes, last } = await ask('openai/m', server.env, { clock });
    expect([codes, clock.waits]).toEqual([Array(3).fill('network'), [250, 500]]);
    expect(last.usage).toBeNull();
    expect(last.failure.message).toBe(
      'The connection to the server in OPENAI_BASE_URL failed (ECONNREFUSED).',
    );
  });

  test('a connection cut before any answer is tried again, at an unknown cost', async () => {
    const reply = await askRaw(({ index }, response) =>
      index === 0 ? response.destroy() : response.end(sse(piece('Hi', 'stop'))),
    );
    expect(reply.codes).toEqual(['network', null]);
    expect(reply.attempts[0].usage).toEqual(UNKNOWN_USAGE);
  });
});

describe('a broken stream', () => {
  test('keeps its text in the failed attempt, and out of the reply', async () => {
    const reply = await askScript([{ text: ['Half ', 'a'], drop: true }, 'Whole']);
    expect(textOf(reply)).toBe('Whole');
    expect(reply.attempts[0]).toMatchObject({
      failure: { code: 'stream-dropped', partialText: 'Half a' },
      finishReason: null,
      usage: UNKNOWN_USAGE,
    });
  });

  test('is not passed off as whole when one event cannot be read', async () => {
    const body = `${sse(piece('One'))}data: {"choices": [\n\n${sse(piece('three', 'stop'))}`;
    const { last } = await askRaw((_, response) => response.end(body));
    expect(last.failure).toMatchObject({ code: 'server-error', partialText: 'One' });
  });

  test('is not passed off as whole when the server gave up on it', async () => {
    const reply = await askScript([{ text: 'Half', finishReason: 'abort' }, 'Whole']);
    expect([textOf(reply), reply.codes]).toEqual(['Whole', ['server-error', null]]);
  });

  test('times out when it stalls, and is tried again', async () => {
    const clock = testClock();
    const onText = (text) => text === 'Half' && clock.ring();
    const reply = await askScript([{ text: 'Half', hang: true }, 'Whole'], { clock, onText });
    expect(reply.codes).toEqual(['timeout', null]);
    expect(reply.attempts[0].failure.partialText).toBe('Half');
  });

  test('times out when it never starts', async () => {
    const clock = testClock();
    expect((await askRaw(() => clock.ring(), { clock })).codes).toEqual(Array(5).fill('timeout'));
  });

  test('is whole if it stalls only after its last event', async () => {
    const clock = testClock();
    const handle = (_, response) => response.write(sse(piece('Hi', 'stop')));
    const reply = await askRaw(handle, { clock, onText: clock.ring });
    expect([textOf(reply), reply.last.finishReason]).toEqual(['Hi', 'stop']);
  });
});

describe('a server that misbehaves', () => {
  const flood = (status, chunk) => async (_, response) => {
    response.writeHead(status);
    const closed = once(response, 'close');
    while (!response.destroyed) {
      if (!response.write(chunk)) await Promise.race([once(response, 'drain'), closed]);
    }
  };

  test.for([
    ['text', sse(piece('x'.repeat(50_000)))],
    ['comments', `: ${'x'.repeat(50_000)}\n\n`],
    ['one line', `data: ${'x'.repeat(500_000)}`],
  ])('is cut off for good when it sends %s without end', async ([, chunk]) => {
    const { codes, last } = await askRaw(flood(200, chunk));
    expect(codes).toEqual(['server-error']);
    expect(JSON.stringify(last).length).toBeLessThan(300_000);
  });

  test('has an endless error cut short', async () => {
    const { last } = await askRaw(flood(400, 'no '.repeat(10_000)));
    expect(last.failure.message).toHaveLength(2000);
  });

  test('is not followed to another address', async () => {
    const other = await startProviderServer(() => 'Hi');
    const location = `${other.url}/chat/completions`;
    const { last } = await askScript([{ status: 307, headers: { location } }]);
    expect(last.failure).toMatchObject({ code: 'bad-request', status: 307 });
    expect(last.failure.message).toContain('redirect');
    expect(other.requests).toEqual([]);
  });

  test('is named as the cause when it answers with a web page', async () => {
    const { codes, last } = await askRaw((_, response) =>
      response.writeHead(200, { 'content-type': 'text/html' }).end('<h1>Sign in</h1>'),
    );
    expect(codes).toEqual(['bad-request']);
    expect(last.failure.message).toMatch(/OPENAI_BASE_URL.*Check its address/);
  });
});

describe('cancelling', () => {
  test('before the call sends nothing', async () => {
    const reply = await askScript(['Hi'], { signal: AbortSignal.abort() });
    expect(reply).toMatchObject({ codes: ['cancelled'], requests: [], last: { usage: null } });
  });

  test('in a stream keeps the text so far and hangs up', async () => {
    const abort = new AbortController();
    let closed;
    const handle = (_, response) => {
      closed = once(response, 'close');
      response.write(sse(piece('Half')));
    };
    const reply = await askRaw(handle, { signal: abort.signal, onText: () => abort.abort() });
    expect(reply.attempts).toMatchObject([{ failure: { code: 'cancelled', partialText: 'Half' } }]);
    await closed;
  });

  test('ends a real wait that would outlast this test', { timeout: 60_000 }, async () => {
    const abort = new AbortController();
    const reply = await askScript([{ status: 429, headers: { 'retry-after': '120' } }], {
      clock: SYSTEM_CLOCK,
      signal: abort.signal,
      onRetry: () => setImmediate(() => abort.abort()),
    });
    expect(reply).toMatchObject({ codes: ['rate-limited', 'cancelled'], requests: [{}] });
  });
});

describe('credentials', () => {
  async function echoed(environment, say) {
    const server = await serve((request, response) => response.writeHead(401).end(say(request)));
    const { last } = await ask('openai/m', environment(server.origin));
    return { message: last.failure.message, request: server.requests[0] };
  }
  const withKey = (key) => (origin) => ({ OPENAI_BASE_URL: origin, OPENAI_API_KEY: key });

  test('that a server echoes are removed, in any spelling', async () => {
    const key = 'a+b/c"d=0123456789';
    const say = () => `${key} ${encodeURIComponent(key)} ${JSON.stringify(key)} sk-proj-ab****wxyz`;
    const { message } = await echoed(withKey(key), say);
    expect(message).toBe('[redacted] [redacted] "[redacted]" [redacted]');
  });

  test('are removed before a long message is cut', async () => {
    const key = 'SECRET0123456789';
    const { message } = await echoed(withKey(key), () => `${'.'.repeat(1990)}${key} and more`);
    expect(message).not.toContain('SEC');
  });

  test('of one letter do not shred the message', async () => {
    const { message } = await echoed(withKey('x'), () => 'max exceeded for x');
    expect(message).toBe('max exceeded for [redacted]');
  });

  test('in a base URL reach the server and not the failure', async () => {
    const { message, request } = await echoed(
      (origin) => ({
        OPENAI_BASE_URL: `${origin.replace('//', '//ada:p%40ss@')}/0123456789abcdef/v1/?key=hush`,
      }),
      ({ path, headers }) => `${path} ${headers.authorization} p@ss`,
    );
    expect(request.path).toBe('/0123456789abcdef/v1/chat/completions?key=hush');
    expect(request.headers.authorization).toBe(`Basic ${btoa('ada:p@ss')}`);
    expect(message).toBe(
      '/[redacted]/v1/chat/completions?key=[redacted] Basic [redacted] [redacted]',
    );
  });
});

test('content that cannot be sent is refused, not left out', async () => {
  const image = { role: 'user', content: [{ type: 'media', mediaType: 'image/png', data: '' }] };
  const reply = await askScript(['Hi'], { messages: [textMessage('user', 'Look'), image] });
  expect(reply).toMatchObject({ codes: ['bad-request'], requests: [], last: { usage: null } });
});

test("a fault in the caller's own code is not blamed on the provider", async () => {
  const onText = () => {
    throw new Error('mine');
  };
  await expect(askScript(['Hi'], { onText })).rejects.toThrow('mine');
});
