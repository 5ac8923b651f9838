import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { verify as verifyInPage } from '../../src/apps/library/browser/index.ts';
import { MAX_JSON_BRACKETS, parseStrictJson } from '../../src/contract/json.ts';
import { splitParts } from '../../src/contract/parts.ts';
import { writeBundle } from '../../src/exchange/write-bundle.ts';
import { note } from '../archive.ts';
import { newAuthority } from '../authority.ts';
import { altered, bundleOf, sealedByKeeper } from '../bundle.ts';
import { debate } from '../debate.ts';
import { forged, rebind } from '../forger.ts';
import { honestEval } from '../honest-eval.ts';
import { scratch } from '../scratch.ts';
import { withholding } from '../withheld.ts';
import { cappedUser, listOf, many } from './cap.ts';

let whole;
let withheld;
beforeAll(async () => {
  const held = await debate();
  whole = await bundleOf(held);
  withheld = await bundleOf({ ...held, withhold: ['turn:2'] });
});

async function zipOf(files) {
  const path = join(scratch(), 'bundle.zip');
  await writeBundle(files, path);
  return path;
}

/** A zip whose directory gives another size for each file. APPNOTE 4.3.12 has the offset. */
async function zipClaiming(size, files) {
  const path = await zipOf(files);
  const bytes = readFileSync(path);
  for (let at = bytes.indexOf('PK\x01\x02'); at >= 0; at = bytes.indexOf('PK\x01\x02', at + 1)) {
    bytes.writeUInt32LE(size, at + 24);
  }
  writeFileSync(path, bytes);
  return path;
}

/** The record, with `items` at the start of its first message. */
function stuffed(files, name, items) {
  const record = String(files.get(name)).replace('"content":[', `$&${items}`);
  return zipOf(altered(files, { [name]: record }));
}

/** The details of a bundle's checks under the cap, each by its `CODE status`. */
async function checksOf(files, ...flags) {
  const user = cappedUser();
  const { checks } = (await user.run('verify', await zipOf(files), '--json', ...flags)).json();
  user.expectCapHeld();
  return Object.fromEntries(checks.map((one) => [`${one.code} ${one.status}`, one.detail]));
}

/** A zip that is only a directory of empty files, with ZIP64's count. APPNOTE 4.3.12 to 4.3.16. */
function directoryOf(count) {
  const entry = 46 + 6;
  const size = count * entry;
  const zip = Buffer.alloc(size + 56 + 20 + 22);
  for (let at = 0; at < count; at++) {
    zip.write('PK\x01\x02', at * entry);
    zip.writeUInt16LE(6, at * entry + 28);
    zip.write(at.toString(36).padStart(6, '0'), at * entry + 46);
  }
  zip.write('PK\x06\x06\x2c', size);
  for (const at of [24, 32]) zip.writeUInt32LE(count, size + at);
  zip.writeUInt32LE(size, size + 40);
  zip.write('PK\x06\x07', size + 56);
  zip.writeUInt32LE(size, size + 56 + 8);
  zip.writeUInt32LE(1, size + 56 + 16);
  zip.write('PK\x05\x06', size + 76);
  return zip.fill(0xff, size + 76 + 8, size + 76 + 20);
}

test('a bundle past a limit is refused from its listing, or stopped as it unpacks', async () => {
  const user = cappedUser();
  const refused = (path, why) => user.expectRefused(['verify', path], why);
  const many = Array.from({ length: 70 }, (_, i) => [`part-${i}`, Buffer.of(0)]);
  const deep = [...whole].map(([name, bytes]) => ['a/'.repeat(30_000) + name, bytes]);
  const bomb = [['record.json', Buffer.alloc(2 ** 20)]];
  mkdirSync(join(user.cwd, 'folder'));
  user.hugeFile('folder/record.json');

  await refused('folder', /limit of 64 MiB/);
  await refused(await zipClaiming(2 ** 26 + 1, whole), /limit of 64 MiB/);
  await refused(await zipClaiming(2 ** 26, many), /limit of 4 GiB/);
  await refused(await zipClaiming(20_000, bomb), /does not unpack to the size/);
  await refused(await zipOf(deep), /limit of 512 characters/);
  await refused(user.file('many.zip', directoryOf(250_001)), /limit of 250,000 files/);
  await refused(user.hugeFile('huge.zip'), /not a zip/);
});

test('a record that would fill the memory fails before it is parsed or cut into parts', async () => {
  const user = cappedUser();
  const fails = async (zip, why) => user.expectRefused(['verify', await zip], why, 1);
  await fails(stuffed(whole, 'record.json', '{},'.repeat(6e6)), /limit of 4 million/);
  await fails(stuffed(whole, 'record.json', '['.repeat(1e6)), /limit of 200 levels/);
  await fails(stuffed(withheld, 'record.withheld.json', '0,'.repeat(3e6)), /more parts than/);
});

test('what a verifier would refuse for its brackets is refused as it is sealed', () => {
  const json = (count) => Buffer.from(`{"body":[${'[],'.repeat(count - 2)}0]}`);
  expect(splitParts(json(MAX_JSON_BRACKETS), [])).toHaveLength(1);
  expect(() => splitParts(json(MAX_JSON_BRACKETS + 1), [])).toThrow('4 million');
  expect(parseStrictJson(json(MAX_JSON_BRACKETS + 1)).problem).toMatch('4 million');
});

test('a file of trust, of evidence or a package past its limit is refused', async () => {
  const user = cappedUser();
  const bundle = await zipOf(whole);
  const huge = user.hugeFile('huge.json', '{');
  for (const flag of ['--key', '--policy', '--tsa-roots', '--rules']) {
    await user.expectRefused(['verify', bundle, flag, huge], /limit of 16 MiB/);
  }
  await user.expectRefused(['verify-fork', huge], /limit of 16 MiB/);
  await user.expectRefused(['verify', huge], /limit of 64 MiB/);

  const node = { metadata: { schemaVersion: '0.1.0', packageId: 'a', createdAt: '' } };
  const lifecycleAttestations = Array(1001).fill({ node, nodeId: '' });
  writeFileSync(join(user.cwd, 'p.json'), JSON.stringify({ package: node, lifecycleAttestations }));
  await user.expectRefused(['verify', 'p.json'], /lifecycleAttestations is longer than 1000/);
});

test("a browser refuses a zip's directory past 64 MiB, and a folder's path past its limit", async () => {
  const long = directoryOf(1);
  long.writeUInt32LE(2 ** 26 + 1, 52 + 40);
  await expect(verifyInPage(long)).rejects.toThrow('directory is over 64 MiB');
  const deep = await zipOf([...whole, ['a/'.repeat(257), Buffer.alloc(0)]]);
  await expect(verifyInPage(readFileSync(deep))).rejects.toThrow('limit of 512 characters');
});

test("a browser counts a zip's files before it lists them", async () => {
  const { file, printedBy } = cappedUser();
  const zip = `await (await import('node:fs')).openAsBlob('${file('a.zip', directoryOf(1e6))}')`;
  const program = `await onrecord.verify(${zip}).catch((error) => console.log(error.message));`;
  expect(await printedBy('browser.js', program)).toMatch('limit of 250,000 files');
});

test('each small file of a bundle that is past its limit fails the check that reads it', async () => {
  const padded = (bytes, ...names) =>
    Object.fromEntries(names.map((name) => [name, String(whole.get(name)).padEnd(bytes + 1)]));
  const tooLarge = expect.stringContaining('limit of 1 MiB');
  const changes = {
    ...padded(2 ** 20, 'bundle.json', 'record.tlog-proof', 'log.vkey', 'instrument.json'),
    ...padded(4096, 'index-line.json'),
  };
  const checks = await checksOf(altered(whole, changes));
  expect(checks).toMatchObject({
    'BUNDLE_FORMAT fail': tooLarge,
    'LOG_INCLUSION fail': tooLarge,
    'LOG_SIGNATURE fail': tooLarge,
    'INSTRUMENT_COPY fail': expect.any(String),
    'INDEX_LINE fail': expect.stringContaining('limit of 4 KiB'),
  });
});

test.for([
  ['101 signatures', (proof) => proof + '— a AAAAAAA=\n'.repeat(100), /more than 100 signatures/],
  ['a size of 2^53', (proof) => proof.replace(/^\d+$/m, 2 ** 53), /below 2\^53/],
])('a checkpoint with %s fails its check', async ([, change, why]) => {
  const proof = change(String(whole.get('record.tlog-proof')));
  const checks = await checksOf(altered(whole, { 'record.tlog-proof': proof }));
  expect(checks['LOG_INCLUSION fail']).toMatch(why);
});

test('a withheld record of an unknown kind with too many sorts of part fails', async () => {
  const files = withholding(await sealedByKeeper(note('Hello')), () => true);
  const record = JSON.parse(files.get('record.withheld.json'));
  for (let at = 0; at < 256; at++) record.nonce.withheld[`/body/a${at}`] = '0'.repeat(64);
  const checks = await checksOf(altered(files, { 'record.withheld.json': JSON.stringify(record) }));
  expect(checks['RECORD_SEAL fail']).toMatch('too many sorts of part');
});

test('a withdrawal that names millions of records fails', async () => {
  const record = {
    ...JSON.parse(whole.get('record.json')),
    type: 'withdrawal',
    instrument: undefined,
  };
  const text = JSON.stringify({ ...record, body: { reason: 'personal-data', targets: [] } });
  const stuffed = text.replace('[]', listOf(2e6, '""'));
  const checks = await checksOf(altered(whole, { 'record.json': stuffed }));
  expect(checks['RECORD_TYPE fail']).toMatch('targets');
});

test('a stretch of the log with too many lines fails', async () => {
  const files = await forged(await honestEval());
  const stretch = [...files.keys()].find((name) => name.endsWith('.jsonl'));
  const checks = await checksOf(altered(files, { [stretch]: '\n'.repeat(4e6) }));
  expect(checks['RELATED_LINES fail']).toMatch('too many lines');
});

test.for([
  ['figures', { epochs: 1, contrasts: 100_000 }],
  ['steps', { epochs: 1000, contrasts: 5000 }],
])('a result with too many %s to recompute is unresolved', async ([, { epochs, contrasts }]) => {
  const files = await forged(await honestEval(), (work) => {
    const { plan, result } = work;
    Object.assign(plan.body, { epochs, contrasts: many(contrasts, () => ({ a: 0, b: 1 })) });
    plan.body.design.arms.push({ model: 0 });
    rebind(work);
    const unmade = Array(result.body.runs.length * (2 * epochs - 1)).fill(null);
    result.body.runs.push(...unmade);
    for (const { values } of result.body.measures) values.push(...unmade);
  });
  expect((await checksOf(files))['RESULT_STATISTICS unresolved']).toMatch('more measures');
});

test('a timestamp token past its size, or with too many certificates, fails', async (context) => {
  const { path, issue, stamp } = newAuthority(context);
  const others = many(16, (at) => {
    issue(`other${at}`, 'ca');
    return readFileSync(path(`other${at}.pem`));
  });
  writeFileSync(path('middle.pem'), Buffer.concat(others));
  for (const [token, why] of [
    [Buffer.alloc(2 ** 16 + 1), 'limit of 64 KiB'],
    [stamp('Anything'), 'too many certificates'],
  ]) {
    const files = altered(whole, {
      'anchors/timestamp-1.tsr': token,
      'anchors/timestamp-1.tlog-proof': whole.get('record.tlog-proof'),
    });
    expect((await checksOf(files, '--tsa-roots', path('root.pem')))['TIMESTAMP fail']).toMatch(why);
  }
});
