import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { parseVerifierKey } from '../src/log/note.ts';
import { nodeCrypto } from '../src/platform/crypto.ts';
import { proxyFor } from '../src/platform/egress/forward-proxy.ts';
import { connectThrough } from '../src/platform/egress/tunnel.ts';
import { download, prepareDownload } from '../src/producers/models/local/download.ts';
import { newAuthority } from './authority.ts';
import { loopbackCertificate } from './certificate.ts';
import { newUser } from './cli.ts';
import { behindProxy, startForwardProxy } from './forward-proxy.ts';
import { ask } from './hosted-model.ts';
import { mockHub } from './mock-hub.ts';
import { serve, startProviderServer } from './provider-server.ts';
import { scratch } from './scratch.ts';
import { listen } from './static-host.ts';
import { startWitness } from './witness.ts';

const LOGIN = 'ada:p@ss';
const DEBATE = ['debate', 'Tea is best.', '--debater', 'openai/a', '--debater', 'openai/a'];

test.for(['http', 'https'])(
  'a debate reaches an https server through one tunnel of an %s proxy',
  async (scheme, context) => {
    const { tls, env } = loopbackCertificate(context);
    const provider = await startProviderServer(() => 'Said.', tls);
    const proxy = await startForwardProxy({ login: LOGIN, tls: scheme === 'https' && tls });
    const OPENAI_BASE_URL = behindProxy(provider.url);
    // In lower case, to win over whatever the person who runs the tests has set.
    const proxying = { https_proxy: proxy.url, no_proxy: 'other.test' };
    const { run } = newUser({ ...env, ...proxying, OPENAI_BASE_URL });
    expect((await run(...DEBATE, '--turns', '2')).code).toBe(0);
    expect(proxy.asked).toEqual([`CONNECT ${new URL(OPENAI_BASE_URL).host}`]);
    const passwords = provider.requests.map(({ headers }) => headers['proxy-authorization']);
    expect(passwords).toEqual([undefined, undefined]);
  },
);

test("a server's certificate is checked inside the tunnel, for calls and downloads", async (context) => {
  const server = await serve(() => {}, loopbackCertificate(context).tls);
  const address = behindProxy(server.origin);
  const { url: HTTPS_PROXY } = await startForwardProxy();
  const env = { HTTPS_PROXY, OPENAI_BASE_URL: address, HF_ENDPOINT: address };
  expect((await ask('openai/m', env)).last.failure.message).toMatch('SELF_SIGNED');
  const asking = prepareDownload({ repo: 'lab/tiny', path: 'tiny.gguf' }, scratch(), env);
  await expect(asking).rejects.toThrow('SELF_SIGNED');
  const tunnel = connectThrough(proxyFor(new URL(address), env), new URL(address));
  await expect(tunnel).rejects.toMatchObject({ code: 'DEPTH_ZERO_SELF_SIGNED_CERT' });
});

test('a plain http call is handed to the proxy, unless it is for loopback', async () => {
  const provider = await startProviderServer(() => 'Said.');
  const { url: HTTP_PROXY, asked } = await startForwardProxy({ login: LOGIN });
  for (const OPENAI_BASE_URL of [behindProxy(provider.url), provider.url]) {
    expect((await ask('openai/m', { OPENAI_BASE_URL, HTTP_PROXY })).codes).toEqual([null]);
  }
  expect(asked).toEqual([`POST ${behindProxy(provider.url)}/chat/completions`]);
});

test('a download chooses anew after each redirect', async () => {
  const hub = await mockHub(randomBytes(1000));
  const { url: HTTP_PROXY, asked } = await startForwardProxy({ login: LOGIN });
  const env = { HTTP_PROXY, HF_ENDPOINT: behindProxy(hub.url) };
  const target = join(scratch(), 'tiny.gguf');
  const job = await prepareDownload({ repo: 'lab/tiny', path: 'tiny.gguf' }, target, env);
  await download(job, env, () => {});
  expect(readFileSync(target)).toEqual(hub.bytes);
  const url = `${env.HF_ENDPOINT}/lab/tiny/resolve/main/tiny.gguf`;
  expect(asked).toEqual([`HEAD ${url}`, `GET ${url}`]);
});

test('a SOCKS proxy makes weights unavailable, so that the demo can go on without them', async () => {
  const env = { HTTPS_PROXY: 'socks5://127.0.0.1', HF_ENDPOINT: 'https://models.test' };
  const asking = prepareDownload({ repo: 'lab/tiny', path: 'tiny.gguf' }, scratch(), env);
  const message = expect.stringContaining('HTTPS_PROXY is not the address');
  await expect(asking).rejects.toMatchObject({ code: 'MODEL_UNAVAILABLE', message });
});

test('a proxy that refuses or is down is blamed by its variable, and nothing is billed', async () => {
  const { origin } = await serve(() => {});
  const proxy = await startForwardProxy({ login: LOGIN });
  const wrong = proxy.urlFor('ada:hush');
  const lastOver = async (scheme) => {
    const OPENAI_BASE_URL = behindProxy(origin).replace('http', scheme);
    return (await ask('openai/m', { OPENAI_BASE_URL, HTTPS_PROXY: wrong, HTTP_PROXY: wrong })).last;
  };
  const attempts = [await lastOver('https'), await lastOver('http')];
  proxy.close();
  attempts.push(await lastOver('https'));
  expect(attempts.map(({ failure }) => failure.message)).toEqual([
    expect.stringMatching(/HTTPS_PROXY answered 407.*password/),
    expect.stringMatching(/HTTP_PROXY wants .*password/),
    expect.stringMatching(/HTTPS_PROXY was not reached: ECONNREFUSED/),
  ]);
  expect(attempts.map(({ usage }) => usage)).toEqual([null, null, null]);
  expect(JSON.stringify(attempts)).not.toMatch(/hush|127\.0|models\.test/);
});

test('a call can be cancelled while a proxy keeps it waiting', async () => {
  const abort = new AbortController();
  let waiting;
  const silent = createServer((socket) => {
    waiting = socket.once('data', () => abort.abort());
  });
  await once(silent.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    silent.close();
    waiting.destroy();
  });
  const HTTPS_PROXY = `127.0.0.1:${silent.address().port}`;
  const env = { OPENAI_BASE_URL: 'https://models.test', HTTPS_PROXY };
  expect((await ask('openai/m', env, { signal: abort.signal })).codes).toEqual(['cancelled']);
  expect(waiting.readableEnded).toBe(false);
});

test('anchor reaches a witness and an authority through HTTPS_PROXY, or blames it', async (context) => {
  const { tls, env } = loopbackCertificate(context);
  const proxy = await startForwardProxy({ login: LOGIN });
  const user = newUser({ ...env, no_proxy: 'other.test' });
  const { key } = (await user.run('init', '--json')).json();
  await user.run('census', '--seal');
  const witness = await startWitness('w', [parseVerifierKey(nodeCrypto.sha256, key)]);
  const authority = await newAuthority(context).serve();
  const overTls = async (url) => {
    const relay = (incoming, response) => {
      const onward = request(new URL(incoming.url, url), { method: 'POST' }, (reply) =>
        reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
      );
      incoming.pipe(onward);
    };
    return behindProxy(await listen(relay, tls));
  };
  const urls = [await overTls(witness.url), await overTls(authority.url)];
  user.env.ONRECORD_WITNESSES = join(user.cwd, 'witnesses.txt');
  const policy = `${witness.line.replace(witness.url, urls[0])}\nquorum w\n`;
  writeFileSync(user.env.ONRECORD_WITNESSES, policy);
  const anchorThrough = (url) => {
    user.env.https_proxy = url;
    return user.run('anchor', '--tsa', urls[1], '--json');
  };

  const refused = await anchorThrough(proxy.urlFor('ada:hush'));
  const blamed = {
    status: 'unreachable',
    detail: expect.stringMatching('https_proxy answered 407'),
  };
  expect([refused.code, refused.json().receipts]).toMatchObject([1, [blamed, blamed]]);
  expect(refused.stdout + refused.stderr).not.toContain('hush');

  proxy.asked.length = 0;
  const anchored = await anchorThrough(proxy.url);
  expect([anchored.code, anchored.json().quorum]).toEqual([0, true]);
  expect(anchored.json().receipts.map(({ status }) => status)).toEqual(['anchored', 'anchored']);
  expect(new Set(proxy.asked)).toEqual(new Set(urls.map((url) => `CONNECT ${new URL(url).host}`)));
});
