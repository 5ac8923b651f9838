// What a real service does only rarely, played by a proxy in front of MinIO or by a stand-in.
import { request as forward } from 'node:http';
import { expect, test } from 'vitest';
import { all, newArchive } from '../../../../test/archive.ts';
import { freePort, needMinio, s3Variables } from '../../../../test/minio.ts';
import { listen } from '../../../../test/static-host.ts';
import { PATIENCE } from '../remote.ts';
import { connect } from './client.ts';
import { S3Store } from './store.ts';

const HASTY = { ...PATIENCE, pauseMs: 1 };
const bytes = (text) => Buffer.from(text);
const failure = (code, message) => ({ code, message: expect.stringContaining(message) });

function refuse(response, status, code, headers = {}) {
  response.writeHead(status, headers).end(`<Error><Code>${code}</Code></Error>`);
}

const listing = (isTruncated, more = '') =>
  `<Result><IsTruncated>${isTruncated}</IsTruncated>${more}</Result>`;

async function standIn(handler, patience = HASTY) {
  return S3Store.open('s3://bucket/archive', s3Variables(await listen(handler)), patience);
}

/** `handle` answers by itself, or calls `pass` with what to do with MinIO's answer. */
async function behindProxy(context, handle) {
  const { location, env, store: direct } = await (await needMinio(context)).newBucket();
  const url = await listen((request, response) => {
    const { method, headers } = request;
    const relay = (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers));
    const pass = (onAnswer = relay) => {
      const target = `${env.AWS_ENDPOINT_URL}${request.url}`;
      const onward = forward(target, { method, headers, agent: false }, onAnswer);
      request.pipe(onward.on('error', () => response.destroy()));
    };
    handle(request, response, pass);
  });
  const store = await S3Store.open(location, { ...env, AWS_ENDPOINT_URL_S3: url }, HASTY);
  return { store, direct };
}

test("a put whose answer is lost knows its own bytes from a rival's", async (context) => {
  let lose = false;
  const { store, direct } = await behindProxy(context, ({ method }, response, pass) => {
    if (method !== 'PUT' || !lose) return pass();
    lose = false;
    pass(() => response.destroy());
  });
  const losing = (call) => {
    lose = true;
    return call();
  };
  expect(await losing(() => store.create('a', bytes('ours')))).toBe(true);
  expect(await losing(() => store.create('a', bytes('late')))).toBe(false);
  expect(await losing(() => store.swap('a', bytes('ours'), bytes('next')))).toBe(true);
  expect(await all(direct.history.list(''))).toHaveLength(2);
});

test('a conflict is tried again, and is taken for neither a win nor a loss', async (context) => {
  const refusals = [
    [409, 'ConditionalRequestConflict'],
    [503, 'SlowDown'],
  ];
  const { store, direct } = await behindProxy(context, (_, response, pass) =>
    refusals.length > 0 ? refuse(response, ...refusals.shift()) : pass(),
  );
  expect(await store.create('a', bytes('1'))).toBe(true);
  expect(String(await direct.get('a'))).toBe('1');

  const stuck = await standIn((_, response) => refuse(response, 409, 'ConditionalRequestConflict'));
  await expect(stuck.create('a', bytes('1'))).rejects.toMatchObject(failure('STORE_FAILED', '409'));
});

test.each([
  ['If-None-Match', 'if-match'],
  ['If-Match', 'if-none-match'],
])('no archive is made in a store that ignores %s', async (ignored, honoured) => {
  const written = new Set();
  const store = await standIn(({ method, url, headers }, response) => {
    if (method === 'GET') {
      return url.includes('archive/')
        ? refuse(response, 404, 'NoSuchKey')
        : response.end(listing(false));
    }
    const path = url.split('?')[0];
    if (headers[honoured] && written.has(path)) return refuse(response, 412, 'PreconditionFailed');
    written.add(path);
    response.end();
  });
  await expect(newArchive({ store })).rejects.toMatchObject(
    failure('STORE_FAILED', `ignores ${ignored}`),
  );
  expect([...written]).toEqual(['/bucket/archive/.probe']);
});

test('a service with no versions has a history of its objects, and unknown settings', async (context) => {
  const { store } = await behindProxy(context, ({ url }, response, pass) =>
    /[?&](versions|versioning|object-lock)/.test(url)
      ? refuse(response, 501, 'NotImplemented')
      : pass(),
  );
  await store.create('a', bytes('1'));
  expect(await all(store.history.list(''))).toEqual([{ key: 'a', id: 'null', deleted: false }]);
  expect(await store.protection()).toEqual({ versioning: undefined, objectLock: undefined });
});

test.each([
  ['a web page', '<html><body>Sign in</body></html>'],
  ['a page with no way on', listing(true)],
  [
    'the same page for ever',
    listing(
      true,
      '<NextContinuationToken>a</NextContinuationToken><NextKeyMarker>a</NextKeyMarker>',
    ),
  ],
])('%s is not taken for a whole listing', async (_, page) => {
  const store = await standIn((_, response) => response.end(page));
  await expect(all(store.list(''))).rejects.toMatchObject(failure('STORE_FAILED', 'neither ends'));
  expect([...(await store.purge(['a'])).keys()]).toEqual(['a']);
});

test('a listing that breaks off after its status is asked for again', async () => {
  const pages = [
    '<Result><Contents><Key>arch',
    listing(false, '<Contents><Key>archive/a+b</Key></Contents>'),
  ];
  const store = await standIn((_, response) => response.end(pages.shift()));
  expect(await all(store.list(''))).toEqual(['a+b']);
});

test('keys that XML cannot hold are listed as they are, from page to page', async (context) => {
  const { store } = await (await needMinio(context)).newBucket();
  const keys = ['a\u0001', 'a b', 'a%20b', 'a+b', 'é&'];
  for (const key of keys) await store.create(key, bytes('1'));
  expect(await all(store.list(''))).toEqual(keys);
  expect((await all(store.history.list(''))).map(({ key }) => key)).toEqual(keys);

  const markers = [];
  const paged = await standIn(({ url }, response) => {
    markers.push(new URL(url, 'http://host').searchParams.get('key-marker'));
    const next = '<EncodingType>url</EncodingType><NextKeyMarker>a+%2B</NextKeyMarker>';
    response.end(listing(markers.length === 1, next));
  });
  await all(paged.history.list(''));
  expect(markers).toEqual([null, 'a +']);
});

test('AWS_IGNORE_CONFIGURED_ENDPOINT_URLS sets the endpoint aside', async () => {
  const env = { ...s3Variables('http://127.0.0.1:1'), AWS_IGNORE_CONFIGURED_ENDPOINT_URLS: 'true' };
  expect((await connect(env, HASTY)).server).toBe('Amazon S3 in us-east-1');
});

test("a redirect names the bucket's region", async () => {
  const headers = { 'x-amz-bucket-region': 'eu-north-1' };
  const store = await standIn((_, response) => refuse(response, 301, 'PermanentRedirect', headers));
  await expect(store.get('a')).rejects.toMatchObject({ fix: 'Set AWS_REGION to eu-north-1.' });
});

test('a 404 from a server that is not S3 is not taken for an absent key', async () => {
  const store = await standIn((_, response) => response.writeHead(404).end('<html><p>Not here'));
  await expect(store.get('a')).rejects.toMatchObject(failure('STORE_FAILED', 'status 404'));
});

test.each([
  ['never answers', () => {}, { idleMs: 30 }],
  ['stops in the middle', (response) => response.write('x'), { idleMs: 30 }],
  [
    'trickles without end',
    (response) => {
      const timer = setInterval(() => response.write('x'), 5);
      response.on('close', () => clearInterval(timer));
    },
    { attemptMs: 200 },
  ],
])('a server that %s is given up on', async (_, answer, limits) => {
  const store = await standIn((_, response) => answer(response), { ...HASTY, ...limits });
  await expect(store.get('a')).rejects.toMatchObject(
    failure('STORE_FAILED', 'could not be reached'),
  );
});

test('an endpoint that is down is named', async () => {
  const endpoint = `http://127.0.0.1:${await freePort()}`;
  const store = await S3Store.open('s3://bucket', s3Variables(endpoint), HASTY);
  await expect(store.get('a')).rejects.toMatchObject(failure('STORE_FAILED', endpoint));
});

test('a default event hold counts as the least time for which a version is locked', async () => {
  const hold = '<Mode>COMPLIANCE</Mode><DefaultEventHold><Years>2</Years></DefaultEventHold>';
  const rule = `<Rule><DefaultRetention>${hold}</DefaultRetention></Rule>`;
  const store = await standIn((_, response) => response.end(`<Result>${rule}</Result>`));
  expect((await store.protection()).retention).toEqual({ mode: 'compliance', days: 730 });
});
