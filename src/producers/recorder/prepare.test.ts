import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { newArchive } from '../../../test/archive.ts';
import { sha256 } from '../../../test/bundle.ts';
import { CREDENTIALS, noise } from '../../../test/credentials.ts';
import { transcriptKind } from '../../contract/kinds/transcript.ts';
import { textMessage } from '../../contract/message.ts';
import { BUILT_IN } from '../models/entry.ts';
import { withinLimit } from './prepare/limit.ts';
import { createPreparer } from './prepare.ts';

const KEY = CREDENTIALS['openai-key'];
const said = (text) => ({ messages: [textMessage('user', text)] });

async function prepare(fields, options = {}, secrets = undefined) {
  const preparer = await createPreparer({ env: {}, ...options });
  return preparer({ messages: [], source: { format: 'test' }, ...fields }, secrets);
}

async function seal(body) {
  const writer = await (await newArchive()).open();
  const sealed = await writer.seal({ type: 'transcript', runType: 'test', producer: 't', body });
  await writer.close();
  return sealed.entry.line;
}

describe('the screen', () => {
  test('a key is replaced in every field that can hold text, and the capture is not changed', async () => {
    const result = { type: 'tool-result', id: KEY, name: KEY };
    const capture = {
      model: { provider: KEY, name: KEY },
      messages: [
        {
          role: 'assistant',
          speaker: KEY,
          content: [
            { type: 'reasoning', text: KEY },
            { type: 'tool-call', id: KEY, name: KEY, arguments: JSON.stringify({ a: `\n${KEY}` }) },
            { ...result, content: [{ type: 'text', text: KEY }] },
            { type: 'media', mediaType: KEY, url: `https://host/?k=${KEY}` },
          ],
        },
      ],
      error: { code: 'auth', status: 401, message: KEY },
      targets: [KEY],
      scores: [{ name: KEY, value: { type: KEY }, number: null, answer: KEY, explanation: KEY }],
      tools: [{ name: KEY, description: KEY, parameters: { data: KEY } }],
      settings: { [KEY]: [{ role: KEY }] },
      labels: { [KEY]: KEY },
      unmapped: [{ path: `/${KEY}`, value: { code: KEY } }],
      source: {
        format: 'test',
        file: { name: KEY, sha256: sha256('') },
        position: KEY,
        ids: { [KEY]: KEY },
      },
    };
    const before = JSON.stringify(capture);
    const { body, findings } = await prepare(capture);

    expect(JSON.stringify({ body, findings }).toLowerCase()).not.toContain('t3blbkfj');
    expect(body.screening).toEqual({
      rules: 'secretlint@12.0.0 credentials@4',
      replaced: [{ rule: 'openai-key', count: before.split(KEY).length - 1 }],
    });
    expect(JSON.parse(body.messages[0].content[1].arguments).a).toBe('\n[redacted:openai-key]');
    expect(JSON.stringify(capture)).toBe(before);
    await seal(body);
  });

  test('two keys of an object that become the same marker both keep their values', async () => {
    const { body } = await prepare({ settings: { [KEY]: 1, [`${KEY}x`]: 2 } });
    expect(Object.values(body.settings)).toEqual([1, 2]);
  });

  test("a value is replaced for its field's name, in each way that logs write one", async () => {
    const { body } = await prepare({
      settings: { apiKey: 'hunter2', headers: [['Authorization', 'hunter2']] },
      unmapped: [
        { path: '/model_args/api_key', value: 'hunter2' },
        { path: '/a', value: { key: 'request.header.cookie', value: { stringValue: 'hunter2' } } },
      ],
    });
    expect(JSON.stringify(body)).not.toContain('hunter2');
    expect(body.screening.replaced).toEqual([{ rule: 'named-field', count: 4 }]);
  });

  test('a name that only hints at a credential needs a value that looks like one', async () => {
    const key = noise(24);
    const kept = { key, cache_key: key, model_key: 'Mixtral-8x7B-Instruct-v0.1', secret: '$VAR' };
    const hidden = { api_keys: [key], azure_ad_token: key, OPENAI_KEY: key, 'X-Token': key };
    const { body } = await prepare({ settings: { ...kept, ...hidden, password: '$Tr0ngPass' } });
    expect(body.settings).toMatchObject(kept);
    expect(body.screening.replaced).toEqual([{ rule: 'named-field', count: 5 }]);
  });

  test.for([KEY, 'ana@example.org'])('tokens go with a text that was replaced', async (text) => {
    const logprobs = { content: [{ token: text.slice(0, 6), bytes: [1] }] };
    const unmapped = [
      { path: '/response/choices/0/logprobs', value: logprobs },
      { path: '/events', value: [{ output: { logprobs, token_ids: [1], input_tokens: 3 } }] },
    ];
    const options = { screening: { personal: 'mask' } };
    const { body } = await prepare({ ...said(text), unmapped }, options);
    const marker = '[redacted:token-data]';
    expect(body.unmapped.map(({ value }) => value)).toEqual([
      marker,
      [{ output: { logprobs: marker, token_ids: marker, input_tokens: 3 } }],
    ]);
    expect(body.screening.replaced).toContainEqual({ rule: 'token-data', count: 3 });
    expect((await prepare({ ...said('Hi'), unmapped }, options)).body.unmapped).toEqual(unmapped);
  });

  test('unknown keys of the model or of an unmapped entry are kept', async () => {
    const { body } = await prepare({
      model: { provider: 'acme', name: 'm1', revision: KEY },
      unmapped: [{ path: '/a', value: 1, note: 'mine' }],
    });
    expect(body.model).toMatchObject({ provider: 'acme', name: 'm1' });
    expect(body.unmapped).toEqual([
      { path: '/a', value: 1 },
      { path: '/model/revision', value: expect.stringMatching(/^\[redacted:/) },
      { path: '/unmapped/0/note', value: 'mine' },
    ]);
  });

  test('a field that a transcript lacks moves to unmapped, and is screened there', async () => {
    const { body } = await prepare({
      messages: [{ role: 'user', content: [{ type: 'text', text: 'Hi', data: KEY }] }],
      metadata: { data: KEY, code: KEY, password: 'hunter2' },
    });
    const marker = '[redacted:openai-key]';
    expect(body).not.toHaveProperty('metadata');
    expect(body.messages).toEqual(said('Hi').messages);
    expect(body.unmapped).toEqual([
      { path: '/messages/0/content/0/data', value: marker },
      {
        path: '/metadata',
        value: { data: marker, code: marker, password: '[redacted:named-field]' },
      },
    ]);
  });

  test('a schema, a count, a variable or a token of text is not taken for a credential', async () => {
    const settings = {
      properties: { password: { type: 'string', description: 'The password.' } },
      required: ['password', 'user'],
      max_tokens: 5,
      eos_token: '</s>',
      logprobs: [{ token: 'Hello' }],
      api_key: '{{ env.KEY }}',
    };
    expect((await prepare({ settings })).body.settings).toEqual(settings);
  });

  test("secrets from the caller, the call and the environment are replaced, and a URL's form too", async () => {
    const env = { MISTRAL_API_KEY: noise(32), PGPASSWORD: 'postgres' };
    const text = `open sesame, open%20sesame, per-call-key, ${noise(32)}, postgres`;
    const { body } = await prepare(said(text), { env, secrets: ['open sesame'] }, ['per-call-key']);
    expect(body.messages[0].content[0].text).toBe(
      `${'[redacted:known-secret], '.repeat(4)}postgres`,
    );
  });

  test('a secret that is also one of our own words breaks no record', async () => {
    const messages = [textMessage('assistant', 'Hello')];
    await seal((await prepare({ messages }, { secrets: ['assistant', 'messages'] })).body);
  });

  test("turned off, it keeps everything but the caller's own secrets, and the record says so", async () => {
    const off = { screening: { credentials: false } };
    const kept = await prepare({ ...said(KEY), settings: { api_key: 'hunter2' } }, off);
    expect(kept.body).toMatchObject({ ...said(KEY), settings: { api_key: 'hunter2' } });
    expect(kept.body.screening).toBeNull();
    expect((await prepare(said(KEY), off, [KEY])).body.screening.rules).toBe('known-secrets');
  });

  test('personal data is ignored, reported or masked, as asked', async () => {
    const capture = { ...said('Write to ana@example.org.'), labels: { 'ana@example.org': 'x' } };
    const run = (personal) => prepare(capture, { screening: { personal } });
    expect((await run(undefined)).findings).toEqual([]);

    const reported = await run('report');
    expect(reported.body).toEqual((await run('ignore')).body);
    expect(reported.findings).toEqual([
      {
        rule: 'email-address',
        category: 'personal',
        count: 2,
        replaced: false,
        path: '/messages/0/content/0/text',
        hint: 'ana…',
      },
    ]);

    const { body } = await run('mask');
    expect(JSON.stringify(body)).not.toContain('ana@');
    expect(body.screening.rules).toContain('personal@2');
  });
});

describe('values', () => {
  test('what JSON cannot hold becomes text', async () => {
    const circle = { a: 1 };
    circle.self = circle;
    const value = [NaN, -Infinity, 2n ** 64n, new Date(0), Uint8Array.of(1), new Set([1]), circle];
    const { body } = await prepare({ unmapped: [{ path: '/v', value }] });
    expect(body.unmapped[0].value).toEqual([
      'NaN',
      '-Infinity',
      '18446744073709551616',
      '1970-01-01T00:00:00.000Z',
      'AQ==',
      [1],
      { a: 1, self: '[circular]' },
    ]);
  });

  test.for([300, 100_000])('nesting of %i levels is sealed, and hides no key', async (depth) => {
    const value = JSON.parse(`${'['.repeat(depth)}"${KEY}"${']'.repeat(depth)}`);
    const { body } = await prepare({ settings: { value } });
    expect(JSON.stringify(body)).toMatch(depth === 300 ? /redacted:openai/ : /nested too deeply/);
    await seal(body);
  });

  test('a field named __proto__ is kept as a field', async () => {
    const settings = JSON.parse(`{"__proto__": {"n": 1e999, "k": "${KEY}"}}`);
    expect(JSON.stringify((await prepare({ settings })).body.settings)).toBe(
      '{"__proto__":{"n":"Infinity","k":"[redacted:openai-key]"}}',
    );
  });

  test('a count, a cost or a time that cannot be one becomes unknown', async () => {
    const { body } = await prepare({
      usage: { input: -1, output: 7, reasoning: 0.5 },
      costUsd: NaN,
      startedAt: '+275760-09-13T00:00:00.000Z',
      scores: [{ name: 's', value: NaN, number: NaN }],
    });
    expect(body).toMatchObject({
      usage: { input: null, output: 7, reasoning: null },
      costUsd: null,
      startedAt: null,
      scores: [{ value: 'NaN', number: null }],
    });
    expect(body.unmapped).toEqual([
      { path: '/startedAt', value: '+275760-09-13T00:00:00.000Z' },
      { path: '/usage/input', value: -1 },
      { path: '/usage/reasoning', value: 0.5 },
      { path: '/costUsd', value: 'NaN' },
    ]);
  });

  test.for(['2026-01-01T10:00:00Z', '2026-01-01 11:00:00.000123+01:00'])(
    'a time of RFC 3339 is kept, in UTC: %s',
    async (startedAt) => {
      const { body } = await prepare({ startedAt });
      expect(body).toMatchObject({ startedAt: '2026-01-01T10:00:00.000Z', unmapped: [] });
    },
  );

  test("a model's and a provider's name are cut at 1,024 characters", async () => {
    const long = 'ab '.repeat(400);
    const { model } = (await prepare({ model: { provider: long, name: long } })).body;
    expect([model.provider.length, model.name.length]).toEqual([1024, 1024]);
  });

  test("a listed model gets its key and no price, and another's name stays out of the log", async () => {
    const [{ key, name, lab }] = BUILT_IN;
    const listed = await prepare({ model: { provider: null, name: name.toUpperCase() } });
    expect(listed.body.model).toMatchObject({ provider: 'unknown', key, lab, price: null });
    const own = await prepare({ model: { provider: 'vllm', name: '/home/me/private-7b' } });
    expect(own.body.model.name).toBe('private-7b');
    expect((await seal(own.body)).summary.model).toBe('unlisted');
  });
});

describe('the limit on a record', () => {
  test('the largest contents give way to their hashes, and no more of them than must', async () => {
    const [text, bytes] = ['é'.repeat(20_000), Buffer.alloc(21_000, 1)];
    const media = { type: 'media', mediaType: 'image/png', data: bytes.toString('base64') };
    const messages = [
      textMessage('user', 'a'.repeat(5000)),
      textMessage('user', text),
      { role: 'user', content: [media] },
    ];
    const body = withinLimit((await prepare({ messages })).body, 10_000);
    expect(body.omitted).toEqual([
      { path: '/messages/1/content/0/text', size: 40_000, sha256: sha256(text) },
      { path: '/messages/2/content/0/data', size: 21_000, sha256: sha256(bytes) },
    ]);
    expect(body.messages.map(({ content }) => content[0])).toEqual([
      messages[0].content[0],
      { type: 'text', text: `[omitted:sha256:${sha256(text)}]` },
      { type: 'media', mediaType: 'image/png', size: 21_000, sha256: sha256(bytes) },
    ]);
    expect(messages[1].content[0].text).toBe(text);
  });

  test('too many small messages lose their end to one hash', async () => {
    const messages = Array.from({ length: 1000 }, (_, index) => textMessage('user', `${index}`));
    const body = withinLimit((await prepare({ messages })).body, 10_000);
    const end = messages.slice(body.messages.length);
    expect(body.messages.length).toBeGreaterThan(150);
    expect(body.omitted).toEqual([
      {
        path: '/messages',
        items: end.length,
        size: JSON.stringify(end).length,
        sha256: sha256(JSON.stringify(end)),
      },
    ]);
  });

  test('whatever is large in a body, it comes to fit the limit and the schema', async () => {
    const text = fc
      .tuple(fc.constantFrom('a', '\0', '😀', '\ud800'), fc.constantFrom(1, 200, 1100, 8000))
      .map(([character, count]) => character.repeat(count));
    const many = (item) =>
      fc.tuple(item, fc.constantFrom(0, 1, 25)).map(([one, count]) => Array(count).fill(one));
    const captures = fc.record({
      messages: many(text.map((one) => textMessage('user', one, one))),
      targets: many(text),
      tools: many(fc.record({ name: text, parameters: text })),
      unmapped: many(fc.record({ path: text, value: text })),
      labels: fc.dictionary(text, text, { maxKeys: 2 }),
      error: fc.record({ code: fc.constant('other'), status: fc.constant(null), message: text }),
    });
    const fits = async (capture) => {
      const unscreened = await prepare(capture, { screening: { credentials: false } });
      const body = withinLimit(unscreened.body, 6000);
      expect(Buffer.byteLength(JSON.stringify(body))).toBeLessThanOrEqual(6000);
      expect(transcriptKind.body.safeParse(body).error).toBeUndefined();
    };
    await fc.assert(fc.asyncProperty(captures, fits), { numRuns: 30 });
  });
});
