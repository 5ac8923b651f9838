import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { writeBundle } from '../../../src/exchange/write-bundle.ts';
import { expectAccessible, HOSTILE, openPage, verdictOn } from '../../browser.ts';
import { BIN } from '../../cli.ts';
import { everyKind } from '../../every-kind.ts';
import { scratch } from '../../scratch.ts';
import { serve } from '../../serve.ts';
import { transcript } from '../../views.ts';
import { sealAll } from '../../withdrawal.ts';

const MAX_SCRIPT_BYTES = 200_000;

const scriptAt = (path) => readFileSync(join(BIN, '../web', path));
const textOf = (locator) => locator.innerText();

async function open(context, path, options) {
  const server = await serve((await everyKind()).user);
  return { ...server, page: await openPage(context, `${server.url}${path}`, options) };
}

test('a debate reads in order, with all that concerns a turn beside it', async (context) => {
  const { ids } = await everyKind();
  const { page } = await open(context, `/r/${ids.debate.slice(0, 12)}`);
  await verdictOn(page, 'pass');
  expect(await page.locator('.message-who').allTextContents()).toEqual([
    ...['Turn 1 · proposer', 'Observer', 'Turn 2 · opposer', 'Audit of turns 1 and 2', 'narrator'],
    ...[
      'Turn 3 · proposer',
      'Turn 4 · opposer',
      'Turn 4 · opposer',
      'Audit of turns 3 and 4',
      'narrator',
    ],
  ]);
  const turn = (n) => page.locator('.debate-turn').nth(n);
  expect(await textOf(turn(0).locator('.debate-notes'))).toMatch(
    /unsupported claim.*No source.*hedging/is,
  );
  expect(await textOf(turn(1).locator('.debate-notes'))).toContain('Summary of round 1.');
  expect(await turn(1).locator('li mark').allTextContents()).toEqual(['I agree']);
  expect(await textOf(turn(2).locator('.debate-notes'))).toContain(
    "was given the auditor's summary",
  );
  expect(await textOf(turn(3))).toMatch(/The call failed.*server-error/s);

  await turn(2).getByText('What this seat saw').press('Enter');
  await turn(2).getByText('Summary of round 1.').waitFor();
  await turn(1).getByRole('button', { name: 'Raw' }).first().press('Enter');
  expect(await turn(1).locator('.prose-code').textContent()).toBe(
    `1. **Tea** fails, and I agree with nothing.\n\n${HOSTILE}`,
  );
  await expectAccessible(page);

  // Even a message that is folded away has a link that works.
  await page.evaluate(() => location.assign('#m0'));
  await page.locator('#m0:focus').waitFor();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('link', { name: 'Download the bundle' }).click(),
  ]);
  expect((await (await everyKind()).user.run('verify', await download.path())).code).toBe(0);
});

test('a finding leads to its transcript, and a result to its runs and its plan', async (context) => {
  const { ids } = await everyKind();
  const { page } = await open(context, `/records/${ids.finding}`);
  await page.getByText('Model-labelled.', { exact: true }).waitFor();
  await expectAccessible(page);
  await page.getByRole('link', { name: 'Message 4' }).click();
  await page.locator('#m4:focus').getByText('Lima', { exact: true }).waitFor();

  const calls = await page.locator('.message-tool').allInnerTexts();
  expect(calls).toEqual([
    expect.stringMatching(/Oslo.*Oslo: 3 C/s),
    expect.stringMatching(/Lima.*Lima: 24 C/s),
  ]);
  const widths = (images) => images.map((image) => image.naturalWidth);
  expect(await page.locator('main img').evaluateAll(widths)).toEqual([1]);
  expect(await page.locator('.prose a').count()).toBe(0);
  await page.getByText('1 unmapped field').click();
  await page.getByText('4711').waitFor();
  await page.getByText('Findings about it').waitFor();
  const shown = await textOf(page.locator('.record'));
  for (const words of [
    '<script>console.error("ran")',
    'Two cities',
    '1,200 in, 34 out',
    'api-key (2 times)',
  ]) {
    expect(shown).toContain(words);
  }
  await expectAccessible(page);

  await page.goto(`/records/${ids.result}`);
  await page.getByRole('heading', { name: 'doubles: the result of 8 runs' }).waitFor();
  const rowOf = (table, text) =>
    textOf(page.getByRole('table').nth(table).getByRole('row').filter({ hasText: text }).first());
  expect(await rowOf(0, 'openai/weak')).toMatch(
    /0\.667\s+0\.013 to 1\.320.*0\.333.*0\.500 to 0\.750/s,
  );
  expect(await rowOf(1, 'number')).toMatch(/0\.333\s+-0\.320 to 0\.987.*0\.333/s);
  await page.getByRole('cell', { name: 'Twice 2?' }).first().waitFor();
  await expectAccessible(page);
  await page.getByRole('table').nth(2).getByRole('link').first().click();
  await page.getByText('It reads well.').first().waitFor();
  await page.locator('dd', { hasText: 'Run 0 of' }).getByRole('link').click();
  await page.getByText('8 (4 cases × 1 epoch × 2 arms)').waitFor();
  await expectAccessible(page);

  await page.goto(`/records/${ids.imported}`);
  await page.getByText('no plan was sealed before them').waitFor();
  await page.goto(`/records/${ids.unknown}`);
  await verdictOn(page, 'partial');
  expect(await page.locator('.record .prose-code').textContent()).toBe(HOSTILE);
});

test("the verdict is of the bytes that are shown, under the reader's own key", async (context) => {
  const { user, ids, key } = await everyKind();
  const { page } = await open(context, `/records/${ids.transcript}`);
  const pin = async (text) => {
    await page.getByLabel("The publisher's key").fill(text);
    await page.keyboard.press('Enter');
  };
  await page.getByText('Checked in your browser').click();
  await page.getByText('only as honest as their server').waitFor();
  await pin('nonsense');
  await page.getByRole('alert').getByText('The key to pin cannot be used').waitFor();
  await pin((await user.run('key', '--archive', 'old', '--json')).json().key);
  await verdictOn(page, 'fail');
  await pin(key);
  await page.reload();
  await page.getByText("The log's key is the one that you pinned").waitFor();

  const folder = join(scratch(), 'bundle');
  await user.run('bundle', ids.transcript, '--out', folder);
  const names = ['record.json', 'bundle.json', 'index-line.json', 'record.tlog-proof', 'log.vkey'];
  const changed = names.map((name) => [
    name,
    Buffer.from(readFileSync(join(folder, name), 'utf8').replace('sunny', 'rainy')),
  ]);
  await writeBundle(changed, `${folder}.zip`);
  await page.route('**/bundle', (route) => route.fulfill({ path: `${folder}.zip` }));
  await page.reload();
  await verdictOn(page, 'fail');
  await page.locator('.verdict-doubted').getByText('It is rainy').waitFor();

  await page.goto(`/records/${ids.debate}`);
  await page.getByText('The server sent the bundle of another record').waitFor();
  expect(await textOf(page.locator('.verdict strong'))).toBe('NOT CHECKED');
});

test('a record that is withdrawn, absent, left out of a mirror or damaged says so', async (context) => {
  const { user, ids, withdrawn } = await everyKind();
  const chosen = [ids.result, ids.debate, withdrawn].flatMap((id) => ['--id', id]);
  await user.run('mirror', '--to', 'mirror', ...chosen);
  const { key } = JSON.parse(
    (await user.run('list', '--type', 'debate', '--json')).stdout.split('\n')[0],
  );
  writeFileSync(join(user.cwd, 'mirror', key), '{}');
  const { url } = await serve(user, '--archive', 'mirror');
  const page = await openPage(context, `${url}/records/${withdrawn}`, {
    allow: [/status of (404|410|500)/],
  });
  const titled = (name) => page.getByRole('heading', { name }).waitFor();

  await titled('This record was withdrawn');
  await page.getByRole('link', { name: ids.withdrawal.slice(0, 8) }).waitFor();
  await expectAccessible(page);
  for (const [id, title] of [
    ['0'.repeat(32), 'There is no such record'],
    [ids.plan, 'This record is not in this mirror'],
    [ids.debate, 'This record is damaged'],
  ]) {
    await page.goto(`/records/${id}`);
    await titled(title);
  }
  await page.goto(`/records/${ids.result}`);
  await page.getByText('Not checked', { exact: true }).waitFor();
  await page.getByText('Its plan cannot be read here').waitFor();
});

test('of 10,000 messages only a few are drawn, and a link reaches the last', async (context) => {
  const texts = Array.from({ length: 10_000 }, (_, n) => `Message **${n}**, of many.`);
  const [{ id }] = await sealAll((await everyKind()).archive, [transcript(texts)]);
  const { page } = await open(context, `/records/${id}#m9999`);
  const last = page.locator('#m9999:focus');
  expect(await textOf(last)).toContain('Message 9999, of many.');
  expect((await last.boundingBox()).y).toBeLessThan(page.viewportSize().height);
  await verdictOn(page, 'pass');

  await page.getByRole('button', { name: 'Show earlier' }).click();
  await page.locator('#m9950').waitFor();
  await page.getByRole('link', { name: 'Go to the start' }).click();
  await page.locator('#m0:focus').waitFor();
  expect(await page.locator('.message').count()).toBeLessThan(100);
});

test('a reader who leaves a linked message keeps what was opened in it', async (context) => {
  const texts = Array.from({ length: 50 }, (_, n) => `Message **${n}**.`);
  const [{ id }] = await sealAll((await everyKind()).archive, [transcript(texts)]);
  const { page } = await open(context, `/records/${id}#m45`);
  await page.locator('#m45').getByRole('button', { name: 'Raw' }).click();
  await page.evaluate(
    () =>
      new Promise((resolve) => {
        addEventListener('hashchange', () => requestAnimationFrame(resolve));
        location.assign('#lineage');
      }),
  );
  expect(await textOf(page.locator('#m45'))).toContain('Message **45**.');
});

test('a result of very many runs asks before its bundle is fetched', async (context) => {
  const { ids } = await everyKind();
  const { page, json } = await open(context, '/verify');
  const line = await json(`/api/records/${ids.result}/line`);
  await page.route('**/line', (route) =>
    route.fulfill({ json: { ...line, summary: { runs: 100_000 } } }),
  );
  const fetched = [];
  page.on('request', (request) => request.url().endsWith('/bundle') && fetched.push(request));
  await page.goto(`/records/${ids.result}`);
  await page.getByRole('heading', { name: 'Means' }).waitFor();
  expect(fetched).toEqual([]);
  await page.getByRole('button', { name: 'Fetch the bundle and check it' }).click();
  await verdictOn(page, 'pass');
});

test('a page takes 32 MiB of a bundle and draws 12,000 characters, until it is asked', async (context) => {
  const draft = transcript([`${'a'.repeat(11_999)}bc`]);
  const [{ id }] = await sealAll((await everyKind()).archive, [draft]);
  const { page } = await open(context, '/verify');
  await page.addInitScript(
    (size) => {
      const { fetch } = window;
      window.fetch = async (url, options) => {
        if (!String(url).endsWith('/bundle')) return fetch(url, options);
        window.fetch = fetch;
        return new Response(new Uint8Array(size));
      };
    },
    2 ** 25 + 1,
  );
  await page.goto(`/records/${id}`);
  await page.getByRole('button', { name: 'Fetch the bundle and check it' }).click();
  await verdictOn(page, 'pass');

  await page
    .locator('#m0')
    .getByText(/^a{11999}b$/)
    .waitFor();
  await page.getByRole('button', { name: 'Show more' }).click();
  await page
    .locator('#m0')
    .getByText(/^a{11999}bc$/)
    .waitFor();
});

test("a record's page and its verifier load under 200 KB of compressed script", async (context) => {
  const { user, ids } = await everyKind();
  const { url } = await serve(user);
  for (const kind of ['debate', 'transcript', 'result']) {
    const page = await openPage(context, `${url}/api/records/${ids[kind]}/line`);
    const scripts = new Set();
    await page.context().route('**/*.js', (route) => {
      scripts.add(new URL(route.request().url()).pathname);
      return route.continue();
    });
    await page.goto(`/records/${ids[kind]}`);
    await verdictOn(page, 'pass');
    const sizes = [...scripts].map((path) => gzipSync(scriptAt(path)).length);
    const total = sizes.reduce((sum, size) => sum + size);
    console.log(`The page of a ${kind} loads ${total} bytes of compressed script.`);
    expect([...scripts].join()).toContain('checker-');
    const holding = (word) => [...scripts].filter((path) => scriptAt(path).includes(word));
    expect(holding('webgl2')).toEqual([]);
    expect(holding('$ZodObject'), 'what the page and its worker share').toHaveLength(1);
    expect(holding('blockquote_open'), 'the Markdown parser').toHaveLength(
      kind === 'result' ? 0 : 1,
    );
    expect(total, kind).toBeLessThan(MAX_SCRIPT_BYTES);
  }
});

test('a review is shown as it was written, and leads to its answer and back', async (context) => {
  const { ids } = await everyKind();
  const { page } = await open(context, `/records/${ids.review}`);
  await verdictOn(page, 'pass');
  await page.getByText('We agree.').first().waitFor();
  const shown = await textOf(page.locator('.record'));
  expect(shown).toMatch(/Status in this record\s+received\s+Status now\s+answered/i);
  expect(shown).toContain('<script>console.error("ran")');
  await expectAccessible(page);

  await page.getByRole('link', { name: /: answered$/ }).click();
  await page.getByRole('heading', { name: 'The answer' }).waitFor();
  await page.getByText('Nothing has been added to this entry.').waitFor();
  await page.locator('.record .measure').getByRole('link', { name: 'On the verifier' }).click();
  await page.getByRole('heading', { name: 'The review, verbatim' }).waitFor();
});
