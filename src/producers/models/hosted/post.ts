// One POST over `node:http`. On Node 20, `fetch` and its web streams take more processor time than
// all the rest of a run, sealing included. No redirect is followed: that would carry the prompt and
// the key to a server that nobody named.
import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import type { Readable } from 'node:stream';
import { Egress } from '../../../platform/egress/egress.ts';
import { basicToken } from '../../../platform/egress/forward-proxy.ts';
import type { Endpoint } from '../endpoint.ts';
import { decoded } from './decode.ts';

/** Models on one server share its connections. */
const egresses = new Map<string, Egress>();

interface Posting {
  /** On the endpoint's server. */
  readonly url: URL;
  readonly headers: Readonly<Record<string, string>>;
  readonly body: string;
}

export interface Answer {
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  /** Ends cleanly whatever happens, after all that had arrived. */
  readonly body: AsyncIterable<Buffer>;
  /** The body is in a coding that cannot be undone, and is given as empty. */
  readonly isOpaque: boolean;
}

export interface Post {
  readonly answer: Promise<Answer>;
  /** Once all has been sent and has come, it leaves the connection to be used again. */
  hangUp(): void;
}

/** `onChunk` is told of each piece of the body as it arrives, however slowly the body is read. */
export function post(
  endpoint: Endpoint,
  { url, headers, body }: Posting,
  onChunk: (chunk: Buffer) => void,
): Post {
  const basic = basicToken(endpoint.url);
  const query = [url.search, endpoint.url.search].filter(Boolean).map((one) => one.slice(1));
  const path = query.length > 0 ? `${url.pathname}?${query.join('&')}` : url.pathname;
  const all = {
    'user-agent': 'onrecord',
    ...(basic && { authorization: `Basic ${basic}` }),
    ...endpoint.headers,
    ...headers,
    'accept-encoding': 'identity',
    'content-length': String(Buffer.byteLength(body)),
  };
  const outgoing = { method: 'POST', path, headers: Object.entries(all).flat() };
  const request = egressTo(endpoint).request(outgoing);
  let response: IncomingMessage | undefined;
  let plain: Readable | undefined;
  const answer = new Promise<Answer>((resolve, reject) => {
    request.on('error', reject).on('response', (arrived) => {
      response = arrived.on('error', () => {});
      plain = decoded(arrived)?.on('data', onChunk);
      const { statusCode: status = 0, headers } = arrived;
      resolve({ status, headers, body: chunksOf(plain), isOpaque: plain === undefined });
    });
  });
  request.end(body);
  return {
    answer,
    hangUp() {
      if (plain !== response) plain?.destroy();
      // A server may refuse a request before it has read it, and never read the rest.
      if (plain && response?.complete && request.writableFinished) return;
      request.destroy();
      // Until a proxy has opened its tunnel, a destroyed request says nothing by itself.
      if (request.socket === null) request.emit('error', new Error('ECONNRESET'));
    },
  };
}

function egressTo({ url, proxy }: Endpoint): Egress {
  const way = `${url.origin} ${proxy?.url.href}`;
  const egress = egresses.get(way) ?? new Egress(url, proxy);
  egresses.set(way, egress);
  return egress;
}

/** A stream's own iterator drops what is waiting in it when the connection breaks. */
function chunksOf(body: Readable | undefined): AsyncIterable<Buffer> {
  const waiting: Buffer[] = [];
  let isOver = body === undefined;
  let wake = () => {};
  const end = () => {
    isOver = true;
    wake();
  };
  body?.on('error', end).on('close', end);
  body?.on('data', (chunk: Buffer) => {
    waiting.push(chunk);
    wake();
  });
  return (async function* () {
    while (waiting.length > 0 || !isOver) {
      if (waiting.length > 0) yield* waiting.splice(0);
      else {
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      }
    }
  })();
}
