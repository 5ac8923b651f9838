import { join } from 'node:path';
import { expect, test } from 'vitest';
import { expectAccessible, HOSTILE, openPage } from '../../browser.ts';
import { keeperOf, serve } from '../../serve.ts';
import { transcript } from '../../views.ts';

const RESPONSES = { kestrel: 'Four.', marten: HOSTILE };

async function roomOf(question, responses = RESPONSES) {
  const drafts = Object.entries(responses).map(([model, text]) =>
    transcript([question, text], { model, format: 'sharegpt' }),
  );
  const keeper = await keeperOf(drafts);
  return { ...keeper, url: `${(await serve(keeper.user)).url}/judge` };
}

test('a judge chooses blind by keyboard, keeps the file, and the keeper seals it', async (context) => {
  const { user, url, ids } = await roomOf('Twice two?');
  const page = await openPage(context, url);
  const methods = new Set();
  page.on('request', (request) => methods.add(request.method()));
  const first = page.locator('.judge-responses > *').first();
  const isFourFirst = (await first.textContent()).includes('Four.');
  expect(await page.content()).not.toMatch(new RegExp(['kestrel', 'marten', ...ids].join('|')));
  await expectAccessible(page);

  await page.getByRole('radio', { name: 'The first is better' }).press('ArrowDown');
  await page.keyboard.press('Tab');
  await page.keyboard.insertText(HOSTILE);
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await page.getByRole('heading', { name: 'Signed: the second is better' }).waitFor();
  await first.getByText(isFourFirst ? 'kestrel' : 'marten').waitFor();
  await expectAccessible(page);

  await page.reload();
  await page.getByText('No other pair was found.').waitFor();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: 'Save them all' }).press('Enter'),
  ]);
  await download.saveAs(join(user.cwd, 'kept.jsonl'));
  expect([...methods]).toEqual(['GET']);

  const [id] = (await user.run('import', 'kept.jsonl', '--json')).json().judgments;
  const { body } = (await user.run('show', id, '--json')).json();
  expect(body).toMatchObject({ choice: 'second', reason: { text: HOSTILE } });
  expect(body.shown.map((one) => one.id)).toEqual(isFourFirst ? ids : ids.toReversed());
  await user.run('bundle', id, '--out', 'judgment.zip');
  expect((await user.run('verify', 'judgment.zip', '--json')).json().verdict).toBe('pass');

  await page.goto(`/records/${id}`);
  await page.getByText('and not that a human did').waitFor();
  await page
    .locator('[data-chosen=true]', { hasText: isFourFirst ? 'marten' : 'kestrel' })
    .waitFor();
  await expectAccessible(page);

  const exported = await page.evaluate(async () => {
    const done = (request) => new Promise((end) => (request.onsuccess = () => end(request.result)));
    const database = await done(indexedDB.open('onrecord-judge'));
    const keys = await done(database.transaction('keys').objectStore('keys').get('own'));
    return crypto.subtle.exportKey('pkcs8', keys.privateKey).catch(({ name }) => name);
  });
  expect(exported).toBe('InvalidAccessError');
});

test('either response may come first', async (context) => {
  const page = await openPage(context, (await roomOf('Which?', { a: 'Tea.', b: 'Coffee.' })).url);
  const firsts = new Set();
  // One order forty times running has a chance of 2 in 2^40.
  for (let draws = 0; draws < 40 && firsts.size < 2; draws++) {
    firsts.add(await page.locator('.judge-responses > *').first().textContent());
    await page.reload();
  }
  expect(firsts.size).toBe(2);
});

test('an archive with no pair says how to make one, and a failure is shown', async (context) => {
  const { url } = await roomOf('Twice two?', { kestrel: 'Four.' });
  const page = await openPage(context, url, { allow: [/ERR_FAILED/] });
  await page.getByText('There is nothing to judge yet.').waitFor();
  await expectAccessible(page);
  await page.route('**/api/pages/rivals*', (route) => route.abort());
  await page.reload();
  await page.getByRole('alert').waitFor();
});

test('the field for a reason takes 10,000 characters, and no more', async (context) => {
  const page = await openPage(context, (await roomOf('Twice two?')).url);
  const field = page.getByRole('textbox', { name: 'Why?' });
  await field.focus();
  await page.keyboard.insertText('a'.repeat(10_001));
  expect(await field.inputValue()).toHaveLength(10_000);
});
