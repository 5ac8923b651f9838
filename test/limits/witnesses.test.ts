import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { ED25519_COSIGNATURE } from '../../src/log/cosignature.ts';
import { ED25519, formatVerifierKey, typedKey } from '../../src/log/note.ts';
import { nodeCrypto } from '../../src/platform/crypto.ts';
import { listen } from '../static-host.ts';
import { logOf } from '../tree.ts';
import { cappedUser, many, pouring } from './cap.ts';

const log = logOf('abc');
const keyOf = (type) => formatVerifierKey(typedKey(nodeCrypto.sha256, 'a', type, randomBytes(32)));
const witnessLine = (at) => `witness w${at} ${keyOf(ED25519_COSIGNATURE)}`;

test.for([
  ['logs', () => many(257, () => `log ${keyOf(ED25519)}`), /limit of 256 logs/],
  ['witnesses', () => many(257, witnessLine), /limit of 256 witnesses/],
  [
    'groups',
    () => [witnessLine(0), ...many(257, (at) => `group w${at + 1} any w${at}`)],
    /limit of 256 groups/,
  ],
  ['members', () => [witnessLine(0), `group g any${' w0'.repeat(5e6)}`], /already in a group/],
])('a policy with too many %s is refused', async ([, lines, why]) => {
  const { expectRefused, file } = cappedUser();
  const policy = file('policy', lines().join('\n'));
  await expectRefused(['witness', '--port', '0', '--policy', policy], why);
});

test('a witness refuses a name or a request past a limit, and goes on', async () => {
  const user = cappedUser();
  const witness = ['witness', '--port', '0', '--log', formatVerifierKey(log.key)];
  await user.expectRefused([...witness, '--name', 'é'.repeat(128)], /1 to 255 bytes/);

  const server = user.start(...witness);
  const [, url] = await server.until(/Listening on (\S+),/);
  async function post(body) {
    const response = await fetch(`${url}/add-checkpoint`, { method: 'POST', body });
    return `${response.status} ${await response.text()}`;
  }
  const { signed } = log.at(3);
  const proof = `${Buffer.alloc(32).toString('base64')}\n`.repeat(64);
  for (const [body, why] of [
    ['x'.repeat(2 ** 17 + 1), /^413 .*128 KiB/],
    [`old 0\n${proof}\n${signed}`, /^400 .*more than 63 lines/],
    [`old 0\n\n${signed}${'— a AAAAAAA=\n'.repeat(100)}`, /^400 .*more than 100 signatures/],
    [`old 0\n\n${signed.replace('\n3\n', `\n${2 ** 53}\n`)}`, /^400 .*below 2\^53/],
  ]) {
    expect(await post(body)).toMatch(why);
  }
  expect(await post(`old 0\n\n${signed}`)).toMatch(/^200 /);
  await user.expectOutlasted(server);
});

test('a witness or an authority that never stops is cut off, and a ninth authority refused', async () => {
  const { run, file, expectRefused } = cappedUser();
  const url = await listen(pouring());
  await run('init');
  await run('census', '--seal');
  const policy = file('policy', `${witnessLine(0)} ${url}\nquorum w0`);
  const bothRefused = /refused .*no cosignature.*refused .*limit of 64 KiB/s;
  await expectRefused(['anchor', '--policy', policy, '--tsa', url], bothRefused, 1);
  const authorities = many(9, (at) => ['--tsa', `${url}/${at}`]).flat();
  await expectRefused(['anchor', ...authorities], /at most 8 timestamp authorities/);
});
