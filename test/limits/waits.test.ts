// Limits of time and of tries. No clock here is real, so none is waited out.
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { startServer } from '../../src/apps/api/server.ts';
import { QueryThreads } from '../../src/apps/api/threads.ts';
import { examineModels } from '../../src/apps/doctor/models.ts';
import { DiskStore } from '../../src/archive/stores/disk.ts';
import { HttpStore } from '../../src/archive/stores/http.ts';
import { PATIENCE } from '../../src/archive/stores/remote.ts';
import { BackgroundAnchoring } from '../../src/exchange/anchoring/background.ts';
import { connectThrough } from '../../src/platform/egress/tunnel.ts';
import { hostedEmbedder } from '../../src/producers/models/embedding/hosted.ts';
import { download, resumeDownload } from '../../src/producers/models/local/download.ts';
import { describeFile } from '../../src/producers/models/local/hub.ts';
import { withDatabase } from '../../src/producers/runner/queue/database.ts';
import { openDatabase, openLocalDatabase } from '../../src/projections/engines/open.ts';
import { all, newArchive } from '../archive.ts';
import { ask, testClock } from '../hosted-model.ts';
import { scratch } from '../scratch.ts';
import { listen } from '../static-host.ts';
import { readerOf } from '../withdrawal.ts';
import { anchorWith, grow, policyOf, startWitness } from '../witness.ts';

const MINUTE = 60_000;
const WEIGHTS = { repo: 'lab/tiny', path: 'tiny.gguf' };

afterEach(() => vi.useRealTimers());

/** A server that takes every connection, and never says a word. */
async function silent() {
  const server = createServer((socket) => onTestFinished(() => void socket.destroy()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { server, host: `127.0.0.1:${server.address().port}` };
}

/** A clock whose every alarm rings at once. `alarms` has the time that each was set for. */
function impatientClock() {
  const alarms = [];
  function alarm(ms, ring) {
    alarms.push(ms);
    const timer = setImmediate(ring);
    return () => clearImmediate(timer);
  }
  return { ...testClock(), alarm, alarms };
}

test.for([
  [
    'a proxy',
    (host) => connectThrough({ url: new URL(`http://${host}`) }, new URL(`https://${host}`)),
    /no answer in 10 s/,
  ],
  ["a queue's database", (host) => withDatabase(`postgres://${host}/a`, () => {}), /timeout/],
  [
    "the tables' database",
    async (host) => {
      const { store, env } = await newArchive();
      const options = { env, database: `postgres://${host}/a` };
      return (await openDatabase(await readerOf(store), options)).read(() => {});
    },
    /timeout/,
  ],
])('connecting to %s is given up after 10 seconds', async ([, connect, why]) => {
  const { server, host } = await silent();
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'], now: 0 });
  const failure = connect(host).catch((error) => error.message);
  await once(server, 'connection');
  vi.advanceTimersToNextTimer();
  expect(Date.now()).toBe(10_000);
  expect(await failure).toMatch(why);
});

test('a silent provider has 10 minutes an attempt, and one of embeddings 2', async () => {
  const { host } = await silent();
  const [calling, embedding] = [impatientClock(), impatientClock()];
  const { codes } = await ask(
    'openai/m',
    { OPENAI_BASE_URL: `http://${host}` },
    { clock: calling },
  );
  expect([codes, calling.alarms]).toEqual([Array(5).fill('timeout'), Array(5).fill(10 * MINUTE)]);

  const endpoint = { url: new URL(`http://${host}`), label: host, key: null };
  const embedder = hostedEmbedder('small', 'small', endpoint, embedding);
  await expect(embedder.embed(['one'])).rejects.toThrow('gave no vectors');
  expect(new Set(embedding.alarms)).toEqual(new Set([2 * MINUTE]));
});

test('the hub has 10 seconds to answer, and may redirect 5 times', async () => {
  let requests = 0;
  const url = await listen((_, to) => to.writeHead(307, { location: `/${++requests}` }).end());
  await expect(describeFile(WEIGHTS, { HF_ENDPOINT: url })).rejects.toThrow('too many redirects');
  expect(requests).toBe(1 + 5);

  const timeout = vi.spyOn(AbortSignal, 'timeout').mockReturnValueOnce(AbortSignal.abort());
  onTestFinished(() => timeout.mockRestore());
  await expect(describeFile(WEIGHTS, { HF_ENDPOINT: url })).rejects.toThrow('no answer in 10 s');
  expect(timeout).toHaveBeenCalledWith(10_000);
});

test('the doctor gives up on a silent model after 60 seconds', async () => {
  const { server, host } = await silent();
  const alarms = new Map();
  const timeout = vi.spyOn(AbortSignal, 'timeout').mockImplementation((ms) => {
    return alarms.set(ms, new AbortController()).get(ms).signal;
  });
  onTestFinished(() => timeout.mockRestore());
  const env = { ONRECORD_HOME: scratch(), OPENAI_BASE_URL: `http://${host}` };
  const examining = all(examineModels({ env, model: ['openai/m'] }));
  await once(server, 'connection');
  alarms.get(MINUTE).abort();
  expect(JSON.stringify((await examining).at(-1))).toMatch('openai/m failed');
});

test('a download stops after three minutes of silence, one for each try', async () => {
  const url = await listen(() => vi.advanceTimersByTime(MINUTE));
  const listing = { size: 1, sha256: '0'.repeat(64) };
  const job = await resumeDownload(WEIGHTS, listing, join(scratch(), 'tiny.gguf'));
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'], now: 0 });
  const downloading = download(job, { HF_ENDPOINT: url }, () => {}, testClock());
  await expect(downloading).rejects.toThrow('no data for a minute');
  expect(Date.now()).toBe(3 * MINUTE);
});

test('a request to a store is made six times, and no more', async () => {
  let requests = 0;
  const url = await listen((_, response) => response.writeHead(500).end(String(++requests)));
  const store = new HttpStore(url, { ...PATIENCE, pauseMs: 0 });
  await expect(store.get('checkpoint')).rejects.toMatchObject({ code: 'STORE_FAILED' });
  expect(requests).toBe(6);
});

test('a witness that always has a conflict is asked 8 times in each of 5 rounds', async () => {
  const writer = await (await newArchive()).open();
  await grow(writer, 3);
  let requests = 0;
  const url = await listen((_, to) => to.writeHead(409).end(`${1 + (++requests % 2)}\n`));
  const { line } = await startWitness('w', []);
  const { receipts } = await anchorWith(writer, policyOf(line.replace(/\S+$/, url), 'quorum w'));
  expect([receipts[0].status, requests]).toEqual(['unreachable', 8 * 5]);
});

test('a log that keeps growing is anchored once a minute', async () => {
  const writer = await (await newArchive()).open();
  await grow(writer, 1);
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'] });
  const [start, times] = [Date.now(), []];
  async function anchorer() {
    times.push(Date.now() - start);
    return [];
  }
  const anchoring = new BackgroundAnchoring(writer.reader.log, writer.store, {
    anchorers: [anchorer],
  });
  for (let second = 0; second < 150; second++) {
    anchoring.published();
    await vi.advanceTimersByTimeAsync(1000);
  }
  expect(times).toEqual([0, MINUTE, 2 * MINUTE]);
});

test('a query waits 10 seconds for the first indexing', async () => {
  const threads = new QueryThreads({
    script: new URL('data:text/javascript,setInterval(Date,1e6)'),
  });
  onTestFinished(() => threads.close());
  vi.useFakeTimers({ toFake: ['performance'] });
  threads.start(5);
  vi.advanceTimersByTime(9999);
  const patient = threads.ask({ name: 'list' }, {}).catch(({ code }) => code);
  expect(await Promise.race([patient, nextTurn()])).toBeUndefined();
  vi.advanceTimersByTime(1);
  expect(await patient).toBe('INDEXING');
});

test('an indexer waits 10 minutes for another', async () => {
  const path = join(scratch(), 'tables.sqlite');
  const [one, other] = [await openLocalDatabase(path), await openLocalDatabase(path)];
  vi.useFakeTimers({ toFake: ['Date'] });
  await one.write(async () => {
    const waiting = other.write(async () => {}).catch((error) => other.explain(error).code);
    for (const ms of [10 * MINUTE, 1]) {
      const meanwhile = new Promise((resolve) => setTimeout(resolve, 50, 'waiting'));
      expect(await Promise.race([waiting, meanwhile])).toBe('waiting');
      vi.advanceTimersByTime(ms);
    }
    expect(await waiting).toBe('DATABASE_FAILED');
  });
  await Promise.all([one.close(), other.close()]);
});

test('a public server lets an address spend 12,000 a minute, unless told otherwise', async () => {
  const { store, env } = await newArchive({ store: new DiskStore(join(scratch(), 'archive')) });
  const dist = new URL('../../dist/', import.meta.url);
  const behindProxy = { trustedProxies: 1, exposePrivateArchive: true };
  const api = await startServer({ location: store.location, env, port: 0, dist, ...behindProxy });
  onTestFinished(() => api.close());
  vi.useFakeTimers({ toFake: ['performance'] });
  const statuses = [];
  for (let spent = 0; spent <= 12_000; spent += 50) {
    statuses.push((await fetch(`${api.url}/api/records/0000/verification`)).status);
  }
  expect(statuses).toEqual([...Array(240).fill(404), 429]);
});

// Node keeps these times by a clock that cannot be faked, so it is asked what it was given.
test('a server gives a request so long, and cuts a connection that is still', async () => {
  const { store, env } = await newArchive({ store: new DiskStore(join(scratch(), 'archive')) });
  const dist = new URL('../../dist/', import.meta.url);
  const api = await startServer({ location: store.location, env, port: 0, dist });
  onTestFinished(() => api.close());
  const given = [];
  const note = ({ server }) =>
    given.push([server.headersTimeout, server.requestTimeout, server.timeout]);
  subscribe('http.server.request.start', note);
  onTestFinished(() => void unsubscribe('http.server.request.start', note));
  for (const { url } of [api, await startWitness('w', [])]) await fetch(`${url}/onrecord.json`);
  expect(given).toEqual([
    [MINUTE, 30 * MINUTE, 2 * MINUTE],
    [MINUTE, 30 * MINUTE, 30_000],
  ]);
});
