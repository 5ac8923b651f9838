import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { MemoryStore } from '../../../src/archive/stores/memory.ts';
import { describeWithheld } from '../../../src/assurance/withheld-report.ts';
import { BUILT_IN_KINDS } from '../../../src/contract/kinds/index.ts';
import { openIdentity } from '../../../src/exchange/witness/identity.ts';
import { writeBundle } from '../../../src/exchange/write-bundle.ts';
import { cosign, withSignatures } from '../../../src/log/cosignature.ts';
import { formatVerifierKey } from '../../../src/log/note.ts';
import { formatProof, parseProof } from '../../../src/log/proof.ts';
import { newAuthority } from '../../authority.ts';
import { expectAccessible, openPage, verdictOn } from '../../browser.ts';
import { altered, bundleOf } from '../../bundle.ts';
import { everyKind } from '../../every-kind.ts';
import { saved } from '../../import.ts';
import { postQuantumWitness } from '../../post-quantum.ts';
import { scratch } from '../../scratch.ts';
import { serve } from '../../serve.ts';

const VERDICTS = { unknown: 'partial', later: 'unresolved', miscounted: 'fail' };

async function filesOf(id, withhold) {
  const { archive } = await everyKind();
  const writer = await archive.open();
  const entry = await writer.reader.find(id);
  const files = await bundleOf({
    writer,
    entry,
    env: archive.env,
    kinds: BUILT_IN_KINDS,
    withhold,
  });
  await writer.close();
  return files;
}

async function written(files, name) {
  const path = join(scratch(), name);
  await writeBundle(files, path);
  return path;
}

/** The file that the command writes, opened from disk with the network off. */
async function openFromDisk(context) {
  const { user } = await everyKind();
  const { path } = (
    await user.run('verify-page', '--out', join(scratch(), 'v.html'), '--json')
  ).json();
  return openPage(context, pathToFileURL(path).href, { offline: true });
}

async function choose(page, path) {
  const label = path.endsWith('.zip') ? 'Choose a zip' : 'Choose a folder';
  await page.getByLabel(label).setInputFiles(path);
  await page.locator('.verify-drop').getByText(path.split('/').at(-1), { exact: true }).waitFor();
}

async function drop(page, path) {
  const devtools = await page.context().newCDPSession(page);
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop']) {
    await devtools.send('Input.dispatchDragEvent', { type, x: 300, y: 300, data });
  }
}

/** What a person reads on the page, in the shape of `comparable`. */
function read(page) {
  return page.locator('.verify-verdict').evaluate((section) => {
    const texts = (from, selector) =>
      [...from.querySelectorAll(selector)].map((one) => one.textContent);
    const lists = [...section.querySelectorAll('.verdict-statements')];
    return {
      verdict: texts(section, '.verdict strong')[0],
      fingerprint: texts(section, '.verdict code')[0],
      statements: lists.map((list) => texts(list, 'li')),
      checks: [...section.querySelectorAll('.verdict-checks li')].map((one) => texts(one, '*')),
    };
  });
}

function comparable({ verdict, key, claims, established, notEstablished, checks, withheld }) {
  return {
    verdict,
    fingerprint: key?.fingerprint,
    statements: [
      claims,
      established,
      notEstablished,
      ...(withheld ? [describeWithheld(withheld)] : []),
    ],
    checks: checks.map(({ status, code, detail }) => [status, code, detail]),
  };
}

test('every bundle gets one result from the command line, the server, and Chromium served and from disk', async (context) => {
  const { user, ids } = await everyKind();
  const server = await serve(user);
  const served = await openPage(context, `${server.url}/verify`);
  const pages = [served, await openFromDisk(context)];
  await served.getByLabel('Choose a zip').waitFor({ state: 'attached' });
  const requests = [];
  served.on('request', (request) =>
    requests.push(`${request.method()} ${new URL(request.url()).pathname}`),
  );

  async function resultOf(name, files) {
    const paths = [await written(files, `${name}.zip`), await written(files, name)];
    const runs = await Promise.all(paths.map((path) => user.run('verify', path, '--json')));
    const [result, ofFolder] = runs.map((run) => run.json());
    expect(ofFolder, name).toEqual(result);
    // Each page gets zips and folders by turns.
    pages.reverse();
    const shown = pages.map((page, i) => choose(page, paths[i]).then(() => read(page)));
    for (const one of await Promise.all(shown)) expect(one, name).toEqual(comparable(result));
    return result;
  }

  for (const [name, id] of Object.entries(ids)) {
    const result = await resultOf(name, await filesOf(id));
    expect(result.verdict, name).toBe(VERDICTS[name] ?? 'pass');
    expect(await server.json(`/api/records/${id}/verification`), name).toEqual(result);
    const shown = await served.locator('.verify-evidence .record').textContent();
    expect(shown.includes('no view of its own'), name).toBe(name === 'unknown');
  }

  // No server gives these.
  expect((await resultOf('withheld', await filesOf(ids.debate, ['all']))).verdict).toBe('partial');
  const files = await filesOf(ids.transcript);
  const changed = String(files.get('record.json')).replace('sunny', 'rainy');
  const damage = {
    changed: [{ 'record.json': changed }, 'fail'],
    cut: [{ 'record.json': changed.slice(0, 300) }, 'fail'],
    unproved: [{ 'record.tlog-proof': undefined }, 'fail'],
    newer: [{ 'bundle.json': '{"format":"onrecord-bundle","version":99}' }, 'unresolved'],
  };
  for (const [name, [changes, verdict]] of Object.entries(damage)) {
    expect((await resultOf(name, altered(files, changes))).verdict, name).toBe(verdict);
  }
  await drop(served, await written(await filesOf(ids.result), 'dropped'));
  await verdictOn(served, 'pass');
  expect(requests.filter((request) => !request.startsWith('GET /assets/'))).toEqual([]);
});

test('a withheld bundle reads the same on the page, which marks each place', async (context) => {
  const { user, ids } = await everyKind();
  const page = await openFromDisk(context);
  const choices = {
    debate: 'turn:2',
    finding: 'assistant',
    plan: 'all',
    result: 'all',
    imported: 'all',
    transcript: 'reasoning',
  };
  for (const [name, choice] of Object.entries(choices)) {
    const path = await written(await filesOf(ids[name], [choice]), `${name}.zip`);
    const result = (await user.run('verify', path, '--json')).json();
    await choose(page, path);
    expect(await read(page), name).toEqual(comparable(result));
    expect(result.verdict, name).toBe('partial');
    await page.locator('.verify-evidence .record').waitFor();
    expect(await page.locator('.verify-evidence').textContent(), name).not.toContain(
      'no view of its own',
    );
  }
  expect(await page.locator('.verdict-withheld').textContent()).toContain('In message 1;');
  expect(await page.locator('#m1 .message-withheld').count()).toBe(1);
  await expectAccessible(page);

  const leftOf = async (locator) => Math.round((await locator.boundingBox()).x);
  const lists = page.locator('.verdict-statements');
  expect(await leftOf(lists.nth(3).locator('li').last())).toBe(await leftOf(lists.nth(2)));
  await page.setViewportSize({ width: 360, height: 740 });
  expect(await leftOf(page.locator('.verdict > p'))).toBe(await leftOf(lists.first()));
});

test("a result's run opens at the top of the window", async (context) => {
  const page = await openFromDisk(context);
  await choose(page, 'reference/pass/result.zip');
  await page.getByRole('link', { name: 'Read the record' }).click();
  await page.locator('#evidence table a').last().click();
  await page.locator('#evidence .message').first().waitFor();
  expect(Math.abs((await page.locator('#evidence').boundingBox()).y)).toBeLessThan(50);
});

test('from disk, a person drops a bundle, pins a key, adds rules, and reads only what was checked', async (context) => {
  const { user, ids, key, rules } = await everyKind();
  const page = await openFromDisk(context);
  await expectAccessible(page);

  await choose(page, saved('notes.zip', 'Not a zip.'));
  await page.getByRole('alert').getByText('This cannot be checked as a bundle').waitFor();

  await drop(page, await written(await filesOf(ids.finding), 'dropped'));
  await verdictOn(page, 'pass');
  await page.getByRole('link', { name: 'Message 4' }).click();
  await page.locator('.message:focus', { hasText: 'It is sunny in Lima' }).waitFor();
  await page.getByRole('link', { name: 'Back to the main record' }).click();
  await page.getByRole('heading', { name: 'Is it sunny?' }).waitFor();

  await page.getByText('Pin a key').click();
  await page
    .getByLabel("The publisher's key")
    .fill((await user.run('key', '--archive', 'old', '--json')).json().key);
  await page.keyboard.press('Enter');
  await page.getByText("The log's key is not the one that you pinned").waitFor();
  await page.getByText('This failed its checks.').waitFor();
  await expectAccessible(page);
  const asPowerShellSaves = (text) => Buffer.from(`\ufeff${text}\r\n`, 'utf16le');
  await drop(page, saved('log.vkey', asPowerShellSaves(key)));
  await page.getByText('Who published it: the holder of the key that you pinned.').waitFor();

  await page.getByRole('button', { name: 'Remove the key file' }).click();
  await page.getByText("The log's key is not pinned").waitFor();
  await drop(page, saved('key.txt', key));
  await page.getByText("The log's key is the one that you pinned").waitFor();
  await page.getByRole('button', { name: 'Remove the key file' }).click();
  await page.getByText("The log's key is not pinned").waitFor();
  await page.getByLabel('Choose a key file').setInputFiles(saved('log.vkey', key));
  await page.getByText("The log's key is the one that you pinned").waitFor();
  await page.getByRole('button', { name: 'Remove the key file' }).click();
  await page.getByText("The log's key is not pinned").waitFor();
  await page
    .getByLabel('Choose a policy')
    .setInputFiles(saved('policy', `log ${key}\nquorum none\n`));
  await page.getByText("The log's key is the one that you pinned").waitFor();

  await choose(page, await written(await filesOf(ids.later), 'later.zip'));
  await verdictOn(page, 'unresolved');
  await page.getByLabel('Choose a rules history').setInputFiles(saved('rules.json', '{}'));
  await page.getByRole('alert').getByText('rules.json is not a rules history').waitFor();
  await page.getByRole('button', { name: 'Remove the rules history' }).click();
  await page
    .getByLabel('Choose a rules history')
    .setInputFiles(saved('rules.json', asPowerShellSaves(JSON.stringify(rules))));
  await verdictOn(page, 'pass');

  // A run's bundle does not need its plan, so one that is slipped in is checked by nothing.
  const [run] = (await user.run('show', ids.result, '--json')).json().body.runs;
  const planted = { [`related/${ids.plan}.json`]: (await filesOf(ids.plan)).get('record.json') };
  await choose(page, await written(altered(await filesOf(run), planted), 'planted'));
  const place = page.locator('dd', { hasText: 'Run 0 of' });
  await place.waitFor();
  expect(await place.getByRole('link').count()).toBe(0);
});

test('a timestamp root gives a time, served and from disk, and only then is its checker loaded', async (context) => {
  const { user, ids } = await everyKind();
  const authority = newAuthority(context);
  const plain = await written(await filesOf(ids.transcript), 'plain.zip');
  await user.run('anchor', '--tsa', (await authority.serve()).url);
  const stamped = await written(await filesOf(ids.transcript), 'stamped.zip');
  const root = saved('root.cer', authority.openssl('x509 -in root.pem -outform DER'));
  const result = (await user.run('verify', stamped, '--tsa-roots', root, '--json')).json();

  const { url } = await serve(user);
  for (const page of [await openPage(context, `${url}/verify`), await openFromDisk(context)]) {
    const loaded = [];
    await page.context().route('**/judge-*.js', (route) => {
      loaded.push(route.request().url());
      return route.continue();
    });
    await choose(page, stamped);
    await page.getByText('1 timestamp, present and unchecked').waitFor();
    await choose(page, plain);
    await page.getByText('Pin a key').click();
    await page.getByLabel('Choose a timestamp root').setInputFiles(root);
    await verdictOn(page, 'unresolved');
    expect(loaded).toEqual([]);

    await choose(page, stamped);
    await page.getByText('It existed no later than').waitFor();
    expect(await read(page)).toEqual(comparable(result));
    expect(loaded.length).toBe(page.url().startsWith('file:') ? 0 : 1);
  }
});

test('the page and the command count cosignatures of both kinds alike', async (context) => {
  const { user, ids } = await everyKind();
  const files = await filesOf(ids.plan);
  const proof = parseProof(String(files.get('record.tlog-proof')));
  const classic = await openIdentity(new MemoryStore(), 'classic');
  const pq = postQuantumWitness(proof.checkpoint, 7);
  const cosignatures = [cosign(proof.checkpoint, classic, 5), pq.signatureAt(7)];
  const cosigned = (name, count) => {
    const checkpoint = withSignatures(proof.checkpoint, cosignatures.slice(0, count));
    const changes = { 'record.tlog-proof': formatProof({ ...proof, checkpoint }) };
    return written(altered(files, changes), name);
  };
  const lines = [classic, pq].map(({ key }) => `witness ${key.name} ${formatVerifierKey(key)}`);
  const policy = saved('policy', [...lines, 'group g all classic pq', 'quorum g'].join('\r\n'));

  const page = await openFromDisk(context);
  const both = await cosigned('both.zip', 2);
  await choose(page, both);
  await page.getByText('2 cosignatures, present and unchecked').waitFor();
  await page.getByText('Pin a key').click();
  await page.getByLabel('Choose a policy').setInputFiles(policy);
  const existed = 'It existed no later than 1970-01-01T00:00:07Z';
  await page.getByText(existed).waitFor();
  expect((await user.run('verify', both, '--policy', policy)).stdout).toContain(existed);
  await choose(page, await cosigned('one.zip', 1));
  await verdictOn(page, 'fail');
});
