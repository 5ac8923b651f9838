import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { chromium } from 'playwright-core';
import { expect, test } from 'vitest';
import { newPasskey } from '../authenticator.ts';
import { bundleOf } from '../bundle.ts';
import { newUser } from '../cli.ts';
import { newDesk, WEB_ORIGIN } from '../desk.ts';
import { needProgram } from '../needs.ts';
import { startProviderServer } from '../provider-server.ts';

const PAGE = `<!doctype html>
<input id="zip" type="file"><input id="folder" type="file" webkitdirectory>
<script type="module">
  import { verify } from '/verify.js';
  window.check = (id, key) => verify(document.getElementById(id).files, { key });
  window.checkFiles = (files, root) => verify(files.map(([name, bytes]) => [name, Uint8Array.from(bytes)]), { root });
</script>`;

async function openPage(context) {
  const executablePath = needProgram(context, 'chromium');
  const script = readFileSync(createRequire(import.meta.url).resolve('onrecord/verify'));
  const server = createServer(({ url }, response) => {
    const [type, body] = url === '/verify.js' ? ['javascript', script] : ['html', PAGE];
    response.writeHead(200, { 'content-type': `text/${type}; charset=utf-8` }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const browser = await chromium.launch({ executablePath, args: ['--disable-quic'] });
  context.onTestFinished(async () => {
    await browser.close();
    server.close();
  });
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}`);
  return page;
}

test('Chromium gives the result of the command line, for a bundle that passes and one that fails', async (context) => {
  const page = await openPage(context);
  const { run, cwd } = newUser((await startProviderServer(() => 'Said, é 😀.')).env);
  const seats = ['--debater', 'openai/a', '--debater', 'openai/b'];
  const { id } = (await run('debate', 'Tea.', ...seats, '--json')).json();
  await run('bundle', id, '--out', 'zip.zip');
  const { key } = (await run('bundle', id, '--out', 'folder', '--json')).json();

  async function verdictOf(input, name) {
    await page.setInputFiles(`#${input}`, join(cwd, name));
    const result = await page.evaluate((args) => window.check(...args), [input, key]);
    expect(result).toEqual((await run('verify', name, '--key', key, '--json')).json());
    return result.verdict;
  }
  expect(await verdictOf('zip', 'zip.zip')).toBe('pass');
  expect(await verdictOf('folder', 'folder')).toBe('pass');

  const record = join(cwd, 'folder/record.json');
  writeFileSync(record, readFileSync(record, 'utf8').replace('Said', 'Sand'));
  expect(await verdictOf('folder', 'folder')).toBe('fail');

  // One ratification whose key chain has a signature of each algorithm.
  const at = await newDesk();
  let by = at.passkey;
  for (const algorithm of ['Ed25519', 'RS256']) {
    const next = newPasskey(WEB_ORIGIN, { algorithm });
    await at.decide({ action: 'enrol-key', key: next.key }, { by });
    by = next;
  }
  const { act } = await at.ratify(await at.submit(), { by });
  const bundle = await bundleOf({ ...at, entry: await at.writer.reader.find(act) });
  const files = [...bundle].map(([name, bytes]) => [name, [...bytes]]);
  const under = (root) => page.evaluate((args) => window.checkFiles(...args), [files, root]);
  expect((await under(at.root)).verdict).toBe('pass');
  expect((await under('a'.repeat(64))).verdict).toBe('fail');
});

test('Chromium gives every frozen zip its verdict', async (context) => {
  const page = await openPage(context);
  const folder = resolve(import.meta.dirname, '../../reference');
  const zips = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.zip'));
  for (const name of zips) {
    await page.setInputFiles('#zip', join(folder, name));
    expect((await page.evaluate(() => window.check('zip'))).verdict, name).toBe(dirname(name));
  }
  expect(zips.length).toBeGreaterThanOrEqual(35);
});
