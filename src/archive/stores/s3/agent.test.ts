import { once } from 'node:events';
import { request } from 'node:https';
import { expect, test } from 'vitest';
import { ProxiedAgent } from './agent.ts';

test("a mistyped proxy fails the request by an event, on which the SDK's timers end", async () => {
  const agent = new ProxiedAgent({ HTTPS_PROXY: 'socks5://127.0.0.1' });
  const [error] = await once(request('https://bucket.test', { agent }).end(), 'error');
  expect(error.message).toContain('HTTPS_PROXY is not the address');
});
