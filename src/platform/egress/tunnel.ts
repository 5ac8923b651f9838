import { once } from 'node:events';
import { request } from 'node:http';
import net, { type Socket } from 'node:net';
import tls from 'node:tls';
import { messageOf } from '../../contract/error.ts';
import { addressOf, type ForwardProxy } from './forward-proxy.ts';

export const CONNECT_MS = 10_000;

/** Nothing was sent to the server. The message is a clause that holds no address or password. */
export class ProxyError extends Error {
  override readonly name = 'ProxyError';

  constructor({ variable }: ForwardProxy, what: string) {
    super(`the proxy in ${variable} ${what}`);
  }
}

function proxyRefusal(proxy: ForwardProxy, status: number): ProxyError {
  const hint = status === 407 ? ': it wants a valid user:password@ in its address' : '';
  return new ProxyError(proxy, `answered ${status}${hint}`);
}

/**
 * A connection that carries requests to `target` through a proxy. For https it is a tunnel
 * (RFC 9110 §9.3.6) with TLS to the target inside it. For http it ends at the proxy, since most
 * proxies tunnel only to port 443.
 */
export async function connectThrough(proxy: ForwardProxy, target: URL): Promise<Socket> {
  const socket = await reach(proxy, target);
  if (target.protocol === 'http:') return socket;
  // undici listens to a socket only some time after it is given one. An error in between would
  // end the process, so the handshake is over first.
  const secured = secure(target, socket).on('error', () => {});
  const timer = setTimeout(() => secured.destroy(handshakeTimeout()), CONNECT_MS);
  await once(secured, 'secureConnect').finally(() => clearTimeout(timer));
  return secured;
}

function handshakeTimeout(): Error {
  return Object.assign(new Error('no TLS handshake in time'), { code: 'CONNECT_TIMEOUT' });
}

async function reach(proxy: ForwardProxy, target: URL): Promise<Socket> {
  const isSecure = proxy.url.protocol === 'https:';
  const socket = isSecure ? secure(proxy.url) : net.connect(addressOf(proxy.url));
  const giveUp = () => socket.destroy(new Error(`no answer in ${CONNECT_MS / 1000} s`));
  const timer = setTimeout(giveUp, CONNECT_MS);
  try {
    await once(socket.setNoDelay(), isSecure ? 'secureConnect' : 'connect');
    if (target.protocol === 'http:') return socket;
    const status = await askForTunnel(socket, proxy, target);
    if (status >= 300) throw proxyRefusal(proxy, status);
    return socket;
  } catch (error) {
    socket.destroy();
    if (error instanceof ProxyError) throw error;
    // Node's own message names the host.
    const reason = error instanceof Error && 'code' in error ? error.code : messageOf(error);
    throw new ProxyError(proxy, `was not reached: ${reason}`);
  } finally {
    clearTimeout(timer);
  }
}

async function askForTunnel(socket: Socket, proxy: ForwardProxy, target: URL): Promise<number> {
  const path = `${target.hostname}:${addressOf(target).port}`;
  const headers = { host: path, connection: 'keep-alive', ...proxy.headers };
  const asking = request({ method: 'CONNECT', path, headers, createConnection: () => socket });
  const [answer] = await once(asking.end(), 'connect');
  return answer.statusCode;
}

/** The certificate is checked against the URL's host. RFC 6066 §3 forbids an address as its name. */
function secure(url: URL, socket?: Socket): Socket {
  const { host, port } = addressOf(url);
  return tls.connect({ host, port, socket, servername: net.isIP(host) ? undefined : host });
}
