import { Agent, type RequestOptions } from 'node:https';
import type { Duplex } from 'node:stream';
import { proxyFor } from '../../../platform/egress/forward-proxy.ts';
import { connectThrough } from '../../../platform/egress/tunnel.ts';
import type { Environment } from '../../../platform/home.ts';

/**
 * Connects through the proxy that `env` names, of which the SDK knows nothing. It decides for each
 * host, since only the SDK knows a bucket's, and it also calls others for a role's credentials.
 */
export class ProxiedAgent extends Agent {
  readonly #env: Environment;

  constructor(env: Environment) {
    super({ keepAlive: true });
    this.#env = env;
  }

  override createConnection(
    options: RequestOptions,
    done: (error: Error | null, socket?: Duplex) => void,
  ): Duplex | undefined {
    const host = options.host?.includes(':') ? `[${options.host}]` : options.host;
    const target = new URL(`https://${host}:${options.port}`);
    try {
      const proxy = proxyFor(target, this.#env);
      if (proxy === undefined) return super.createConnection(options) ?? undefined;
      connectThrough(proxy, target).then((socket) => done(null, socket), done);
    } catch (error) {
      // After a throw, the SDK's timers would hold the process until they ran out.
      done(error as Error);
    }
    return undefined;
  }
}
