import { appendFileSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { constants, crc32, deflateRawSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { UNKNOWN_USAGE } from '../../src/contract/usage.ts';
import { copyOf } from '../../src/producers/importers/input/bytes.ts';
import { dryLedger } from '../../src/producers/importers/ledger.ts';
import { LogResult } from '../../src/producers/importers/log-result.ts';
import { createPreparer } from '../../src/producers/recorder/prepare.ts';
import { HEADER, inspectSample, jsonLog, memberOf, newImporter, saved, zipOf } from '../import.ts';
import { readLog, readText } from '../log-formats.ts';
import { cappedUser } from './cap.ts';

const MEBIBYTE = 'x'.repeat(2 ** 20);
const CHAT = '{"messages": [{"role": "user", "content": "Hello"}]';
const repeated = (count, item) => Array.from({ length: count }, () => item);
const evalLog = (members, options) =>
  zipOf([['header.json', HEADER], memberOf(inspectSample(1)), ...members], options);
const [DEFLATE, ZSTD] = [8, 93];

/** A log whose last member is these packed bytes, which unpack to `size` bytes. */
async function packedLog(method, packed, size, crc = 0) {
  const zip = await evalLog([['samples/2_epoch_1.json', packed]], { compress: false });
  const listed = zip.lastIndexOf('PK\x01\x02');
  zip.writeUInt16LE(method, listed + 10);
  zip.writeUInt32LE(crc, listed + 16);
  zip.writeUInt32LE(size, listed + 24);
  return zip;
}

/** RFC 8878: a frame of a text as it is, and then of mebibytes of one character. */
function zstdOf(text, character, mebibytes) {
  function block(type, size, bytes) {
    const header = Buffer.alloc(3);
    header.writeUIntLE((size << 3) | type, 0, 3);
    return Buffer.concat([header, Buffer.from(bytes)]);
  }
  const repeats = repeated(8 * mebibytes, block(2, 2 ** 17, character));
  const start = Buffer.of(0x28, 0xb5, 0x2f, 0xfd, 0, 7 << 3);
  return Buffer.concat([start, block(0, text.length, text), ...repeats, block(1, 0, '')]);
}

describe('an import names what is past a limit, and seals the rest', () => {
  test.each([
    [
      'a small gzip of very many values',
      () => gzipSync(`${CHAT}}\n${CHAT}, "more": [${'{},'.repeat(5_000_000)}0]}\n`),
      /line 2 has more than the limit of 10,000,000 values/,
    ],
    [
      'a few megabytes of empty objects',
      () => `${CHAT}}\n${CHAT}, "more": [${'{},'.repeat(4_900_000)}0]}\n`,
      /line 2 has more than the limit of 500,000 arrays and objects/,
    ],
    [
      'a chat of very many messages',
      () => `${CHAT}}\n${JSON.stringify({ messages: repeated(250_001, { role: 'user' }) })}\n`,
      /line 2 has more than the limit of 250,000 messages/,
    ],
    [
      'a message of very many parts',
      () => {
        const messages = [
          { role: 'user', content: repeated(250_000, { type: 'text', text: 'a' }) },
        ];
        return evalLog([memberOf(inspectSample(2, { messages }))]);
      },
      /2_epoch_1.json has more than the limit of 250,000 messages and parts/,
    ],
    [
      'a large member of very many values, in deflate',
      () => {
        const block = deflateRawSync('0,'.repeat(2 ** 19), { finishFlush: constants.Z_SYNC_FLUSH });
        const packed = Buffer.concat([...repeated(480, block), deflateRawSync('')]);
        return packedLog(DEFLATE, packed, 480 * 2 ** 20);
      },
      /2_epoch_1.json has more than the limit of 10,000,000 values/,
    ],
    [
      'the same in zstd',
      () => packedLog(ZSTD, zstdOf('[', ',', 480), 480 * 2 ** 20 + 1),
      /2_epoch_1.json has more than the limit of 10,000,000 values/,
    ],
    [
      'chunks that add up to more than a sample may hold',
      async () => {
        const chunks = ['sample', 'events/0', 'events/1'];
        const zip = await evalLog(chunks.map((name) => [`samples/2_epoch_1/${name}.json`, []]));
        const last = zip.lastIndexOf('PK\x01\x02');
        for (const listed of [last, zip.lastIndexOf('PK\x01\x02', last - 1)]) {
          zip.writeUInt32LE(251 * 2 ** 20, listed + 24);
        }
        return zip;
      },
      /sample.json is larger than the limit of 500 MiB/,
    ],
    [
      'a member that unpacks to a gibibyte',
      async () => {
        const zip = await evalLog([memberOf(inspectSample(2))]);
        zip.writeUInt32LE(2 ** 30, zip.lastIndexOf('PK\x01\x02') + 24);
        return zip;
      },
      /2_epoch_1.json is larger than the limit of 500 MiB/,
    ],
    [
      'one attachment in very many places',
      () => {
        const messages = repeated(1000, { role: 'user', content: 'attachment://a' });
        const bomb = inspectSample(2, { messages, attachments: { a: MEBIBYTE } });
        return jsonLog([inspectSample(1), bomb]);
      },
      /samples\/1 is larger than the limit of 500 MiB/,
    ],
    [
      'one pool of empty messages in very many places',
      () =>
        evalLog([
          [
            'samples/2_epoch_1/sample.json',
            { id: 2, message_refs: repeated(100_000, [0, 10_000]) },
          ],
          ['samples/2_epoch_1/messages/0.json', repeated(10_000, {})],
        ]),
      /sample.json has more than the limit of 250,000 messages/,
    ],
    [
      'one long message in very many places',
      () =>
        evalLog([
          ['samples/2_epoch_1/sample.json', { id: 2, message_refs: repeated(1000, [0, 1]) }],
          ['samples/2_epoch_1/messages/0.json', [{ content: MEBIBYTE }]],
        ]),
      /sample.json is larger than the limit of 500 MiB/,
    ],
  ])('%s', async (_name, make, why) => {
    const user = cappedUser();
    writeFileSync(join(user.cwd, 'log'), await make());
    const { stdout } = await user.expectRefused(['import', 'log'], why);
    expect(stdout).toContain('Sealed 1 sample');
  });
});

test('a line past 500 MiB is never held, and the lines around it are sealed', async () => {
  const user = cappedUser();
  user.hugeFile('log', `${CHAT}}\n${CHAT}, "more": "`, 501 * 2 ** 20);
  appendFileSync(join(user.cwd, 'log'), `"}\n${CHAT}}\n`);
  const { stdout } = await user.expectRefused(['import', 'log'], /line 2 is larger .* 500 MiB/);
  expect(stdout).toContain('Sealed 2 samples');
});

test('a dense sample just within the limit on arrays is sealed under the cap', async () => {
  const user = cappedUser();
  writeFileSync(join(user.cwd, 'dense'), `${CHAT}, "more": [${'{},'.repeat(499_990)}0]}\n`);
  expect(await user.run('import', 'dense')).toMatchObject({ code: 0 });
  user.expectCapHeld();
});

test('a sample that is too large for a record is sealed, and the import says how', async () => {
  const notices = [];
  const messages = [{ role: 'user', content: [{ type: 'image', image: 'attachment://a' }] }];
  const attachments = { a: `data:image/png;base64,${MEBIBYTE}` };
  const sample = inspectSample(1, { messages: repeated(65, messages[0]), attachments });
  const onNotice = (_, notice) => notices.push(notice);
  const { run } = await newImporter();
  expect(await run(saved('log', jsonLog([sample])), { onNotice })).toMatchObject({ sealed: 1 });
  expect(notices).toEqual([expect.stringMatching(/hashes replace .* of \/samples\/0/)]);
});

test('a member that is too large to unpack unmeasured is read whole', async () => {
  const sample = JSON.stringify(inspectSample(2));
  const plain = Buffer.concat([Buffer.from(sample), Buffer.alloc(33 * 2 ** 20, ' ')]);
  const packings = [
    [DEFLATE, deflateRawSync(plain, { level: 1 })],
    [ZSTD, zstdOf(sample, ' ', 33)],
  ];
  for (const [method, packed] of packings) {
    const log = await readLog(
      saved('log', await packedLog(method, packed, plain.length, crc32(plain))),
    );
    expect([log.samples.length, log.damaged]).toEqual([2, []]);
  }
});

test('JSON within a text is held to the same limits, and past them stays text', async () => {
  const tools = `[{"name": "a"}${',{}'.repeat(500_000)}]`;
  const [capture] = (await readText(`${CHAT}, "tools": ${JSON.stringify(tools)}}`)).captures;
  expect(capture.tools).toBeUndefined();
  expect(capture.unmapped[0].value === tools).toBe(true);
});

test('a format is told from the first 4 MiB alone', async () => {
  const after = (blanks) => readText(`${' '.repeat(blanks)}${CHAT}}`);
  expect((await after(4 * 2 ** 20 - 100)).samples).toHaveLength(1);
  expect(await after(4 * 2 ** 20)).toBeUndefined();
});

test('a thousand problems are listed, and the rest counted', async () => {
  const report = await (await newImporter()).run(saved('log', `${CHAT}}\n${'x\n'.repeat(1001)}`));
  expect([report.problems.length, report.problemCount]).toEqual([1000, 1001]);
});

test('a result has 200 measures, and the import says how many it left', async () => {
  const scores = Object.fromEntries(repeated(203).map((_, at) => [`s${at}`, { value: 1 }]));
  const notices = [];
  const { run, records } = await newImporter();
  const onNotice = (_, notice) => notices.push(notice);
  await run(saved('log', jsonLog([inspectSample(1, { scores })])), { onNotice });
  expect((await records('result'))[0].body.measures).toHaveLength(200);
  expect((await records())[0].body.scores).toHaveLength(203);
  expect(notices).toEqual([expect.stringContaining('has no room for: 3.')]);
});

test('a result of many samples has only as many measures as make 2,000,000 values', async () => {
  const result = new LogResult({ name: 'log', sha256: '0'.repeat(64) }, {});
  const reading = { usage: UNKNOWN_USAGE, costUsd: null, values: [] };
  const scored = { ...reading, values: repeated(200).map((_, at) => [`s${at}`, 1]) };
  for (let at = 0; at < 10_100; at++) {
    const sample = {
      slot: { arm: 'a', case: at },
      origin: [at],
      capture: { source: { format: 'a' } },
    };
    const standing = { id: '0'.repeat(32), sha256: '0'.repeat(64) };
    result.expect(sample)({ ...standing, reading: at === 0 ? scored : reading });
  }
  const ledger = await dryLedger(undefined, {});
  const { body, unmeasured } = await result.seal({
    ledger,
    prepare: await createPreparer({ env: {} }),
  });
  expect([body.measures.length, unmeasured]).toEqual([199, 1]);
});

test('a zip of too many members, and a huge file that is no log, make no archive', async () => {
  const user = cappedUser();
  const zip = await evalLog([], { forceZip64Format: true });
  zip.writeBigUInt64LE(2_000_001n, zip.lastIndexOf('PK\x06\x06') + 32);
  writeFileSync(join(user.cwd, 'log.eval'), zip);
  await user.expectRefused(
    ['import', 'log.eval', user.hugeFile('disk.img')],
    /limit of 2,000,000 members.*disk.img is binary data/s,
  );
  expect(existsSync(user.archive)).toBe(false);
});

test('an endless stream is not copied for ever', async () => {
  const user = cappedUser();
  const { child, done } = user.start('import', '-');
  // It begins as a zip does, and is none.
  const prose = `PK${MEBIBYTE}`;
  const feed = () => child.stdin.write(prose, (error) => error || feed());
  child.stdin.on('error', () => {});
  feed();
  expect(await done).toMatchObject({ code: 2, stderr: expect.stringContaining('not JSON') });
  user.expectCapHeld();

  async function* endless() {
    for (;;) yield Buffer.from(CHAT);
  }
  await expect(copyOf(endless(), 1000)).rejects.toThrow(/larger than the limit/);
});
