import { once } from 'node:events';
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { getPriority } from 'node:os';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { loopbackCertificate } from './certificate.ts';
import { newUser } from './cli.ts';
import { behindProxy, startForwardProxy } from './forward-proxy.ts';
import {
  begin,
  call,
  chunk,
  EVENT_STREAM,
  recordsIn,
  runProxy,
  startProxyCommand,
  startUpstream,
} from './proxy.ts';

test('on SIGTERM it finishes the calls in flight, cuts what outlasts the grace, and seals both', async () => {
  const sources = [];
  const upstream = await startUpstream(({ url }, response) => {
    if (url === '/v1/embeddings') return response.end();
    sources.push(response);
    response.writeHead(200, EVENT_STREAM).write(chunk('So'));
  });
  const user = newUser();
  const proxy = await startProxyCommand(user, upstream.origin, '--json', '--grace', '3s');
  await call(proxy.url, { path: '/v1/embeddings' });
  const [finishing, endless] = [await begin(proxy.url), await begin(proxy.url)];
  const cut = once(endless.resume(), 'error');

  proxy.child.kill('SIGTERM');
  await proxy.until(/Finishing/);
  sources[0].end(chunk(' be it', 'stop'));
  expect(await text(finishing)).toContain('be it');
  await cut;
  const { code, stdout, stderr } = await proxy.done;
  expect([code, stdout]).toEqual([0, '']);
  expect(stderr).toMatch(/Sealed 2 calls\.\nPOSTs .*\n +\/v1\/embeddings +1\n$/);

  const records = await recordsIn({ location: user.archive, env: user.env });
  expect(records.map(({ body }) => body.error?.message)).toEqual([
    undefined,
    'The proxy was stopped.',
  ]);
  await user.run('bundle', records[0].id, '--out', 'call');
  expect((await user.run('verify', 'call', '--json')).json().verdict).toBe('pass');
});

test('the thread that seals gives way to the one that passes calls on', async (context) => {
  context.skip(process.platform !== 'linux', 'needs Linux, where threads have priorities');
  const { child } = await startProxyCommand(newUser(), (await startUpstream(() => {})).origin);
  const threads = readdirSync(`/proc/${child.pid}/task`).map(Number);
  const nicer = threads.filter((thread) => getPriority(thread) > getPriority(child.pid));
  expect(getPriority(child.pid)).toBe(getPriority());
  expect(nicer).toHaveLength(1);
});

test('kill -9 loses the call in flight and no sealed one, and leaves a sound archive', async () => {
  const upstream = await startUpstream(({ headers }, response) => {
    response.writeHead(200, EVENT_STREAM).write(chunk('So'));
    if (!headers.hold) response.end(chunk(' be it', 'stop'));
  });
  const user = newUser();
  const place = { location: user.archive, env: user.env };
  const proxy = await startProxyCommand(user, upstream.origin);
  await call(proxy.url);
  await expect.poll(() => recordsIn(place), { timeout: 60_000 }).toHaveLength(1);
  const cut = once((await begin(proxy.url, { headers: { hold: '1' } })).resume(), 'error');

  proxy.child.kill('SIGKILL');
  await Promise.all([cut, proxy.done]);
  expect((await user.run('recover')).code).toBe(0);
  expect((await user.run('census', '--json')).json()).toMatchObject({ records: 1, problems: [] });
});

test('an HTTPS upstream is called only if its certificate is trusted', async (context) => {
  const { tls, env } = loopbackCertificate(context);
  const upstream = await startUpstream(undefined, tls);

  const doubting = await startProxyCommand(newUser(), upstream.origin);
  const refused = await call(doubting.url);
  expect([refused.status, upstream.requests.length]).toEqual([502, 0]);
  expect(refused.text).toContain('SELF_SIGNED');

  const user = newUser(env);
  const trusting = await startProxyCommand(user, upstream.origin);
  expect((await call(trusting.url)).status).toBe(200);
  trusting.child.kill('SIGTERM');
  expect((await trusting.done).stderr).toContain('Sealed 1 call.');
});

test("it reaches the upstream through HTTPS_PROXY, and keeps that proxy's password to itself", async (context) => {
  const { tls, env } = loopbackCertificate(context);
  const upstream = await startUpstream(undefined, tls);
  const forward = await startForwardProxy({ login: 'ada:hidden' });
  const callAs = async (login) => {
    const user = newUser({
      ...env,
      https_proxy: forward.urlFor(login),
      no_proxy: '',
      NO_PROXY: '',
    });
    return call((await startProxyCommand(user, behindProxy(upstream.origin))).url);
  };
  const [admitted, refused] = await Promise.all([callAs('ada:hidden'), callAs('eve:hidden')]);
  expect([admitted.status, refused.status]).toEqual([200, 502]);
  expect(refused.text).toContain('the proxy in https_proxy answered 407');
  expect(refused.text + JSON.stringify(upstream.requests[0].headers)).not.toMatch(
    /hidden|proxy-auth/,
  );
});

test('recover seals what a proxy spooled before the archive ever existed', async () => {
  const user = newUser();
  writeFileSync(user.archive, '');
  const proxy = await startProxyCommand(user, (await startUpstream()).origin);
  await call(proxy.url);
  proxy.child.kill('SIGINT');
  expect((await proxy.done).stderr).toContain('Still in the spool: 1 call.');

  rmSync(user.archive);
  expect((await user.run('recover', '--json')).json().calls).toBe(1);
  expect(await recordsIn({ location: user.archive, env: user.env })).toHaveLength(1);
});

test('a port that is taken, or an upstream that is no URL, is a wrong call', async () => {
  const { origin } = await startUpstream();
  const user = newUser();
  const taken = await user.run('proxy', '--upstream', origin, '--port', new URL(origin).port);
  expect([taken.code, taken.stderr]).toEqual([2, expect.stringContaining('is in use')]);
  const wrong = await user.run('proxy', '--upstream', 'localhost/v1?key=hidden');
  expect([wrong.code, wrong.stderr]).toEqual([2, expect.not.stringContaining('hidden')]);
});

test("labels select one person's calls, to list and to withdraw", async () => {
  const user = newUser();
  const place = { location: user.archive, env: user.env };
  const proxy = await runProxy((await startUpstream()).origin, { place });
  for (const labels of ['user=ada, talk=1', 'user=adam, talk=1', 'user=ada, talk=2', '']) {
    await call(proxy.url, { headers: { 'onrecord-labels': labels } });
  }
  await proxy.close();
  const records = await recordsIn(place);
  const { id } = records.find(
    ({ body }) => body.labels?.talk === '1' && body.labels.user === 'ada',
  );

  const found = await user.run('list', '--label', 'user=ada', '--label', 'talk=1', '--json');
  expect(found.json().id).toBe(id);
  const withdrawing = user.start('withdraw', '-', '--reason', 'personal-data', '--yes');
  withdrawing.child.stdin.end(found.stdout);
  expect((await withdrawing.done).code).toBe(0);
  const left = await user.run('list', '--label', 'user=ada', '--json');
  expect(left.json().id).toBe(records.find(({ body }) => body.labels?.talk === '2').id);
});
