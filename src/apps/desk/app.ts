import type { HttpBindings } from '@hono/node-server';
import { Hono } from 'hono';
import { refusal, refused } from '../../assurance/desk/refusal.ts';
import { OnrecordError } from '../../contract/error.ts';
import { parseStrictJson } from '../../contract/json.ts';
import type { Decision } from '../../contract/kinds/desk/act.ts';
import type { Challenged, Changed, Sealed } from '../../process/desk/gate-requests.ts';
import type { Gate } from '../../process/desk/human-gesture.ts';
import type { DeskReader } from '../../process/desk/reader.ts';
import { receive } from '../api/input.ts';
import type { Pages } from '../api/pages.ts';
import type { Call } from '../api/route.ts';
import type { TokenGate } from '../http/token.ts';
import type { Ceremony } from './ceremony.ts';
import type { Chamber } from './debate/chamber.ts';
import { debateRoutes } from './debate/routes.ts';
import { sendFailure, sendJson, worded } from './failure.ts';
import { batchView, itemView, overviewOf } from './reading.ts';

/** All that a running Desk has. */
export interface Office {
  readonly desk: DeskReader;
  readonly gate: Gate;
  readonly webOrigin: string;
  readonly pages: Pages;
  readonly ceremony: Ceremony | undefined;
  readonly token: TokenGate;
  readonly chamber: Chamber;
  onWarning(text: string): void;
}

/** `/api/answers` takes the signature of any decision. These take only their own. */
const DECIDED_AT: Readonly<Record<string, readonly Decision['action'][]>> = {
  '/api/receipts/import': ['ratify-receipt', 'ratify-all'],
  '/api/skeleton/ratify': ['ratify-skeleton'],
};

/** A request for a challenge repeats all that a full batch showed. */
const MAX_BODY_KIB = 16 * 1024;

export function createApp(office: Office): Hono<{ Bindings: HttpBindings }> {
  const { desk, gate, webOrigin, pages, ceremony } = office;
  const app = new Hono<{ Bindings: HttpBindings }>();

  app.get('/api/desk', async () => sendJson(await overviewOf(desk, webOrigin)));
  app.get('/api/items/:id', async ({ req }) => sendJson(await itemView(desk, req.param('id'))));
  app.get('/api/batch', async () => sendJson(await batchView(desk)));

  app.post('/api/challenges', async (call) => {
    const leave = { ceremony: ceremony?.admits(call.req.header('authorization')) ?? false };
    return sendOutcome(await gate.challenge(await anyJson(call), leave));
  });
  app.post('/api/answers', async (call) => sendOutcome(await gate.ratify(await anyJson(call))));
  for (const [path, actions] of Object.entries(DECIDED_AT)) {
    app.post(path, async (call) => sendOutcome(await gate.ratify(await anyJson(call), actions)));
  }

  app.route('/api/debate', debateRoutes(desk, office.token, office.chamber));

  app.notFound((call) => {
    const { method, path } = call.req;
    if (['GET', 'HEAD'].includes(method) && !path.startsWith('/api/')) return pages.send(call);
    const cause = `There is nothing to ${method} at this path.`;
    const error = new OnrecordError('NO_ROUTE', cause, 'docs/desk.md lists the routes.');
    return sendFailure(error, office.onWarning);
  });
  app.onError((error) => sendFailure(error, office.onWarning));
  return app;
}

/** What is not JSON has no human origin either, and it is for the gate to say so. */
async function anyJson(call: Call): Promise<unknown> {
  return parseStrictJson(await receive(call, MAX_BODY_KIB)).value;
}

/** Nothing was sealed if a fact has changed, so no client may take that for success. */
function sendOutcome(result: Challenged | Changed | Sealed): Response {
  if (result.outcome !== 'changed') return sendJson(result);
  const conflict = refused(refusal('version_conflict', 'The Desk has changed since it was read.'));
  return sendJson({ ...result, error: worded(conflict) }, 409);
}
