import { createGoogleGenerativeAI } from '@ai-sdk/google';
import { generateText, jsonSchema, stepCountIs, streamText } from 'ai';
import { expect, test } from 'vitest';
import { sse } from '../../../../test/provider-server.ts';
import { captureCall } from './call.ts';
import { routeOf } from './formats.ts';

const text = (text) => ({ type: 'text', text });
const usage = {
  total_input_tokens: 50,
  total_cached_tokens: 20,
  total_output_tokens: 7,
  total_thought_tokens: 30,
  total_tokens: 87,
};
const WHOLE = {
  id: 'i1',
  model: 'served',
  status: 'requires_action',
  usage,
  steps: [
    { type: 'thought', summary: [text('Hm.')], signature: 'c2ln' },
    { type: 'model_output', content: [text('Let me look.')] },
    { type: 'function_call', id: 'c1', name: 'look', arguments: { at: 'it' } },
  ],
};
const start = (index, step) => ({ event_type: 'step.start', index, step });
const delta = (index, delta) => ({ event_type: 'step.delta', index, delta });
const stop = (index) => ({ event_type: 'step.stop', index });
const EVENTS = [
  { event_type: 'interaction.created', interaction: { id: 'i1', model: 'served' } },
  { event_type: 'interaction.status_update', status: 'in_progress' },
  start(0, { type: 'thought' }),
  delta(0, { type: 'thought_summary', content: text('Hm.') }),
  delta(0, { type: 'thought_signature', signature: 'c2ln' }),
  stop(0),
  start(1, { type: 'model_output' }),
  delta(1, text('Let me ')),
  delta(1, text('look.')),
  stop(1),
  start(2, { type: 'function_call', id: 'c1', name: 'look', arguments: {} }),
  delta(2, { type: 'arguments_delta', arguments: '{"at":' }),
  delta(2, { type: 'arguments_delta', arguments: '"it"}' }),
  stop(2),
  { event_type: 'interaction.completed', interaction: { status: 'requires_action', usage } },
];
const REPLY = {
  role: 'assistant',
  content: [
    { type: 'reasoning', text: 'Hm.' },
    text('Let me look.'),
    { type: 'tool-call', id: 'c1', name: 'look', arguments: '{"at":"it"}' },
  ],
};

const capture = (request, reply, url = 'http://localhost/v1beta/interactions') =>
  captureCall(routeOf(new URL(url).pathname), { request, status: 200, reply });

test.for([
  ['whole', generateText, JSON.stringify(WHOLE)],
  ['streamed', streamText, `${sse(...EVENTS)}event: done\ndata: [DONE]\n\n`],
])(
  "a client's two steps with a tool are read as the client reads them: %s",
  async ([, ask, reply]) => {
    const captures = [];
    const google = createGoogleGenerativeAI({
      apiKey: 'x',
      async fetch(url, { body }) {
        captures.push(capture(body, reply, url));
        return new Response(reply);
      },
    });
    const asked = await ask({
      model: google.interactions('asked'),
      system: 'Be brief.',
      prompt: 'What?',
      tools: { look: { inputSchema: jsonSchema({ type: 'object' }), execute: () => 'A cat.' } },
      stopWhen: stepCountIs(2),
    });
    const { inputTokens: input, outputTokens: output } = await asked.usage;

    const result = { type: 'tool-result', id: 'c1', name: 'look', content: [text('A cat.')] };
    expect(captures[1].messages).toEqual([
      { role: 'system', content: [text('Be brief.')] },
      { role: 'user', content: [text('What?')] },
      REPLY,
      { role: 'tool', content: [result] },
      REPLY,
    ]);
    expect(captures[0]).toMatchObject({
      source: { format: 'gemini-interactions', ids: { response: 'i1' } },
      model: { provider: 'google', name: 'served' },
      finishReason: 'tool-calls',
      error: null,
      usage: { input, cacheRead: 20, output, reasoning: 30 },
      tools: [{ name: 'look' }],
    });
    expect(captures[0].unmapped).toContainEqual({
      path: '/response/steps/0/signature',
      value: 'c2ln',
    });
  },
);

test('input may be text, one part or a list of parts', () => {
  const picture = { type: 'image', mime_type: 'image/png', data: 'AAAA' };
  const contentOf = (input) => capture(JSON.stringify({ input }), '{}').messages;
  expect(contentOf('What?')).toEqual([{ role: 'user', content: [text('What?')] }]);
  expect(contentOf(text('What?'))).toEqual(contentOf('What?'));
  expect(contentOf([text('What?'), picture])).toEqual([
    {
      role: 'user',
      content: [text('What?'), { type: 'media', mediaType: 'image/png', data: 'AAAA' }],
    },
  ]);
});

test('a stream that is cut, or reports an error, keeps what had come', () => {
  const begun = sse(...EVENTS.slice(0, -3));
  const cut = capture('{}', begun);
  expect([cut.error.code, cut.messages[0].content[2].arguments]).toEqual([
    'stream-dropped',
    '{"at":',
  ]);
  const failed = capture('{}', begun + sse({ event_type: 'error', error: { message: 'Busy.' } }));
  expect(failed).toMatchObject({ error: { message: 'Busy.' }, messages: cut.messages });
});

test('an interaction that failed under a status of 200 is an error, whole or streamed', () => {
  const failed = { status: 'failed', errors: [{ code: 'internal', message: 'Broke.' }] };
  const replies = [
    JSON.stringify(failed),
    sse({ event_type: 'interaction.completed', interaction: failed }),
    sse({ event_type: 'interaction.status_update', status: 'failed' }),
  ];
  expect(replies.map((reply) => capture('{}', reply).error)).toMatchObject([
    { code: 'server-error', message: 'Broke.' },
    { code: 'server-error', message: 'Broke.' },
    { code: 'server-error' },
  ]);
});

test('an interaction that waits in a queue has not finished', () => {
  expect(capture('{}', '{"status":"queued"}')).toMatchObject({ finishReason: null, error: null });
});

test.for([
  { ...stop(1), usage },
  { ...delta(1, text('.')), metadata: { total_usage: usage } },
])('a stream that is cut keeps the count of its input from a $event_type', (event) => {
  expect(capture('{}', sse(event)).usage).toMatchObject({ input: 50, output: null });
});
