import { generateText, jsonSchema, stepCountIs, tool } from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import { describe, expect, test } from 'vitest';
import { expectToBearOddValues } from '../../../../test/log-formats.ts';
import { exportOf, pairs, receive, spanWith } from '../../../../test/spans.ts';
import { textMessage } from '../../../contract/message.ts';
import { otelImporter } from './importer.ts';

const MODEL = { 'gen_ai.request.model': 'm' };
const ARGUMENTS = '{"city":"Oslo"}';
const MESSAGES = [
  textMessage('system', 'Be brief.'),
  textMessage('user', 'Weather?'),
  {
    role: 'assistant',
    content: [{ type: 'tool-call', id: 'c1', name: 'weather', arguments: ARGUMENTS }],
  },
  { role: 'tool', content: [{ id: 'c1', content: [{ type: 'text', text: 'Sleet' }] }] },
  textMessage('assistant', 'It sleets.'),
];

const OPENAI_CALL = { id: 'c1', function: { name: 'weather', arguments: ARGUMENTS } };
const text = (content) => ({ type: 'text', content });
const PARTS = {
  'gen_ai.system_instructions': [text('Be brief.')],
  'gen_ai.input.messages': [
    { role: 'user', parts: [text('Weather?')] },
    {
      role: 'assistant',
      parts: [{ type: 'tool_call', id: 'c1', name: 'weather', arguments: { city: 'Oslo' } }],
    },
    { role: 'tool', parts: [{ type: 'tool_call_response', id: 'c1', response: 'Sleet' }] },
  ],
  'gen_ai.output.messages': [
    { role: 'assistant', parts: [text('It sleets.')], finish_reason: 'stop' },
  ],
};
const quoted = (all) =>
  Object.fromEntries(Object.entries(all).map(([key, value]) => [key, JSON.stringify(value)]));
const body = (content) => quoted({ 'gen_ai.event.content': content });
const FINISH = { 'gen_ai.response.finish_reasons': ['end_turn'] };

/** One conversation in each convention: its attributes, then its events. */
const CONVENTIONS = {
  'message attributes as JSON': [quoted(PARTS)],
  'structured message attributes': [PARTS],
  'the event of details': [{}, ['gen_ai.client.inference.operation.details', PARTS]],
  'an event for each message': [
    {},
    ['gen_ai.system.message', { content: 'Be brief.' }],
    ['gen_ai.user.message', body({ content: 'Weather?' })],
    ['gen_ai.assistant.message', quoted({ tool_calls: [OPENAI_CALL] })],
    ['gen_ai.tool.message', { id: 'c1', content: 'Sleet' }],
    ['gen_ai.choice', body({ finish_reason: 'stop', message: { content: 'It sleets.' } })],
  ],
  'events of content': [
    FINISH,
    [
      'gen_ai.content.prompt',
      {
        'gen_ai.prompt': [
          { role: 'system', content: 'Be brief.' },
          { role: 'user', content: 'Weather?' },
          { role: 'assistant', tool_calls: [OPENAI_CALL] },
          { role: 'tool', tool_call_id: 'c1', content: 'Sleet' },
        ],
      },
    ],
    ['gen_ai.content.completion', { 'gen_ai.completion': 'It sleets.' }],
  ],
  'indexed attributes': [
    {
      'gen_ai.prompt.10.role': 'tool',
      'gen_ai.prompt.10.tool_call_id': 'c1',
      'gen_ai.prompt.10.content': 'Sleet',
      'gen_ai.prompt.0.role': 'system',
      'gen_ai.prompt.0.content': 'Be brief.',
      'gen_ai.prompt.1.content': '[{"type": "text", "text": "Weather?"}]',
      'gen_ai.prompt.2.role': 'assistant',
      'gen_ai.prompt.2.tool_calls.0.id': 'c1',
      'gen_ai.prompt.2.tool_calls.0.name': 'weather',
      'gen_ai.prompt.2.tool_calls.0.arguments': ARGUMENTS,
      'gen_ai.completion.0.content': 'It sleets.',
      'gen_ai.completion.0.finish_reason': 'stop',
    },
  ],
  OpenInference: [
    {
      'llm.input_messages.0.message.role': 'system',
      'llm.input_messages.0.message.content': 'Be brief.',
      'llm.input_messages.1.message.contents.0.message_content.text': 'Weather?',
      'llm.input_messages.2.message.role': 'assistant',
      'llm.input_messages.2.message.tool_calls.0.tool_call.id': 'c1',
      'llm.input_messages.2.message.tool_calls.0.tool_call.function.name': 'weather',
      'llm.input_messages.2.message.tool_calls.0.tool_call.function.arguments': ARGUMENTS,
      'llm.input_messages.3.message.role': 'tool',
      'llm.input_messages.3.message.tool_call_id': 'c1',
      'llm.input_messages.3.message.content': 'Sleet',
      'llm.output_messages.0.message.content': 'It sleets.',
      'output.value': '{"choices": [{"finish_reason": "stop"}]}',
    },
  ],
  "Google's Agent Development Kit": [
    {
      ...FINISH,
      'gcp.vertex.agent.llm_request': {
        config: { system_instruction: 'Be brief.' },
        contents: [
          { role: 'user', parts: [{ text: 'Weather?' }] },
          {
            role: 'model',
            parts: [{ function_call: { id: 'c1', name: 'weather', args: { city: 'Oslo' } } }],
          },
          {
            role: 'user',
            parts: [{ function_response: { id: 'c1', name: 'weather', response: 'Sleet' } }],
          },
        ],
      },
      ...quoted({
        'gcp.vertex.agent.llm_response': {
          content: { role: 'model', parts: [{ text: 'It sleets.' }] },
        },
      }),
    },
  ],
  "version 4 of Vercel's AI SDK": [
    {
      'ai.prompt.messages': [
        { role: 'system', content: 'Be brief.' },
        { role: 'user', content: [{ type: 'text', text: 'Weather?' }] },
        {
          role: 'assistant',
          content: [
            { type: 'tool-call', toolCallId: 'c1', toolName: 'weather', args: { city: 'Oslo' } },
          ],
        },
        { role: 'tool', content: [{ type: 'tool-result', toolCallId: 'c1', result: 'Sleet' }] },
      ],
      'ai.response.text': 'It sleets.',
      'ai.response.finishReason': 'stop',
    },
  ],
};

const captureOf = async (attributes, more) =>
  (await receive(spanWith({ ...MODEL, ...attributes }, more))).samples[0].capture;

describe.for(Object.entries(CONVENTIONS))('%s', ([, [attributes, ...events]]) => {
  const eventsWith = (encode) => events.map(([name, own]) => ({ name, attributes: encode(own) }));

  test('gives the same conversation as the others', async () => {
    const capture = await captureOf(attributes, { events: eventsWith(pairs) });
    expect(capture).toMatchObject({ messages: MESSAGES, finishReason: 'stop' });
  });

  test('odd values lose nothing and crash nothing', () => {
    const plain = { attributes: { ...MODEL, ...attributes }, events: eventsWith((own) => own) };
    const said = (value) => {
      const span = value.resourceSpans[0].scopeSpans[0].spans[0];
      return { name: span.name, attributes: span.attributes, events: span.events };
    };
    return expectToBearOddValues(otelImporter, exportOf(spanWith({}, plain)), said);
  });
});

test('odd values in the encoding of attributes crash nothing', () =>
  expectToBearOddValues(otelImporter, exportOf(spanWith({ ...MODEL, ...PARTS })), () => null));

test("the AI SDK's own spans give each call once, and not what wraps it", async () => {
  const spans = [];
  const tracer = {
    startActiveSpan(name, options, run) {
      const attributes = { ...options.attributes };
      spans.push({ name, attributes });
      return run({ setAttributes: (more) => Object.assign(attributes, more), end() {} });
    },
  };
  const usage = { inputTokens: { total: 30, cacheRead: 20 }, outputTokens: { total: 7 } };
  const steps = [
    [{ type: 'tool-call', toolCallId: 'c1', toolName: 'weather', input: ARGUMENTS }, 'tool-calls'],
    [{ type: 'text', text: 'It sleets.' }, 'stop'],
  ].map(([part, unified]) => ({ content: [part], finishReason: { unified }, usage, warnings: [] }));
  await generateText({
    model: new MockLanguageModelV3({
      provider: 'acme.chat',
      doGenerate: async () => steps.shift(),
    }),
    system: 'Be brief.',
    prompt: 'Weather?',
    tools: {
      weather: tool({ inputSchema: jsonSchema({ type: 'object' }), execute: () => 'Sleet' }),
    },
    stopWhen: stepCountIs(2),
    experimental_telemetry: { isEnabled: true, tracer },
  });

  const { samples, passedOver } = await receive(
    ...spans.map(({ name, attributes }) => spanWith({}, { name, attributes })),
  );
  expect([samples.length, passedOver]).toEqual([2, 2]);
  expect(samples[0].capture.messages).toEqual(MESSAGES.slice(0, 3));
  expect(samples[1].capture).toMatchObject({
    model: { provider: 'acme' },
    messages: MESSAGES,
    tools: [{ name: 'weather', parameters: { type: 'object' } }],
    usage: { input: 30, cacheRead: 20, output: 7 },
  });
});

test.for([
  { 'gen_ai.operation.name': 'invoke_agent' },
  { 'gen_ai.operation.name': 'embeddings' },
  { 'gen_ai.operation.name': 'plan' },
  { 'llm.request.type': 'embedding' },
  { 'openinference.span.kind': 'CHAIN' },
])('a span with %o is not a model call, though it names a model', async (attributes) => {
  expect(await receive(spanWith({ ...MODEL, ...attributes }))).toMatchObject({ passedOver: 1 });
});

test.for([
  ['inside their wholes', [100, 80, 50, 20, 150], [100, 50]],
  ['larger than their wholes', [10, 80, 5, 20], [90, 25]],
  ['beside their wholes by the total', [100, 80, 50, 20, 250], [180, 70]],
])('cached and reasoning tokens that are %s count once', async ([, counts, [input, output]]) => {
  const names = ['input', 'cache_read.input', 'output', 'reasoning.output', 'total'];
  const entries = counts.map((count, index) => [`gen_ai.usage.${names[index]}_tokens`, count]);
  const { usage } = await captureOf(Object.fromEntries(entries));
  expect(usage).toEqual({ input, cacheRead: 80, cacheWrite: null, output, reasoning: 20 });
});

test('the model that answered is the model, and the request gives the settings', async () => {
  const attributes = { 'gen_ai.response.model': 'm-1', 'gen_ai.request.temperature': 0.5 };
  expect(await captureOf({ ...attributes, 'gen_ai.provider.name': 'openai' })).toMatchObject({
    model: { provider: 'openai', name: 'm-1' },
    settings: { model: 'm', temperature: 0.5 },
  });
});

test('messages that an attribute limit cut short are kept as they are', async () => {
  const value = '[{"role": "user", "par';
  const { messages, unmapped } = await captureOf({ 'gen_ai.input.messages': value });
  expect(messages).toEqual([]);
  expect(unmapped).toContainEqual({ path: '/attributes/gen_ai.input.messages', value });
});

test("a provider's own tool and an uploaded file are part of the conversation", async () => {
  const parts = [
    { type: 'file', modality: 'image', mime_type: 'image/png', file_id: 'file-1' },
    { type: 'server_tool_call', id: 's1', name: 'search', server_tool_call: { type: 'web' } },
    { type: 'server_tool_call_response', id: 's1', server_tool_call_response: { hits: 2 } },
  ];
  const { messages } = await captureOf({
    'gen_ai.output.messages': [{ role: 'assistant', parts }],
  });
  expect(messages[0].content).toMatchObject([
    { type: 'media', mediaType: 'image/png', url: 'file-1' },
    { type: 'tool-call', id: 's1', name: 'search', arguments: '{"type":"web"}' },
    { type: 'tool-result', id: 's1', content: [{ text: '{"hits":2}' }] },
  ]);
});
