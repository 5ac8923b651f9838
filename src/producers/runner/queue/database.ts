import { randomInt } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import PgBoss from 'pg-boss';
import { inTurn } from '../../../archive/in-turn.ts';
import { messageOf, OnrecordError } from '../../../contract/error.ts';
import { negotiating, parsePostgresUrl } from '../../../platform/postgres.ts';
import { dig } from '../../models/dig.ts';

/** Our own, so that the upkeep of another program's pg-boss never touches these jobs. */
const SCHEMA = 'onrecord_queue';
/** Making or dropping a queue changes tables that fetching uses, and would deadlock with it. */
const TABLES_LOCK = "hashtext('onrecord'), 0";

const PATIENCE = { connectionTimeoutMillis: 10_000, query_timeout: 60_000, keepAlive: true };
/** A pool of sessions that is full keeps a further client waiting. */
const SECOND_CLIENT_MS = 2000;

/** The keepalives make the server notice, in about half a minute, a machine that has vanished. */
const SESSION = `
  set search_path = ${SCHEMA};
  set synchronous_commit = off;
  set tcp_keepalives_idle = 15;
  set tcp_keepalives_interval = 5;
  set tcp_keepalives_count = 3`;

const TABLES = `
  create table if not exists workers (member bigint primary key, archive text not null);
  create table if not exists offers (
    plan text primary key, member bigint not null, archive text not null,
    budget jsonb not null, stop text, since timestamptz not null default now());
  create table if not exists reports (
    plan text references offers on delete cascade, member bigint, report text not null,
    primary key (plan, member));
  create table if not exists claims (
    plan text references offers on delete cascade, job uuid, member bigint not null,
    primary key (plan, job));
  create table if not exists balances (
    plan text, sitting text, member bigint not null, balance jsonb not null,
    primary key (plan, sitting))`;

export type Query = <Row>(text: string, ...values: unknown[]) => Promise<Row[]>;

/**
 * One process's connection to the queue. For as long as it lasts it holds a lock on `member`, so
 * the others learn at once of a process that was killed. pg-boss alone would wait for a timeout.
 */
export class Database {
  readonly member = randomInt(1, 2 ** 48);
  /** Call it only inside `transaction`. */
  readonly boss: PgBoss;
  readonly #client: pg.Client;
  readonly #inTurn = inTurn();

  constructor(client: pg.Client) {
    this.#client = client;
    const db = { executeSql: (text: string, values: unknown[]) => this.#send(text, values) };
    this.boss = new PgBoss({ db, schema: SCHEMA, supervise: false, schedule: false });
  }

  /** SQL for whether the process in a row's `member` column is still connected. */
  get isLive(): string {
    return `(member = ${this.member} or not pg_try_advisory_xact_lock_shared(member))`;
  }

  async join(): Promise<void> {
    await this.#send(SESSION);
    await this.#send(`select pg_advisory_lock(${this.member}), pg_advisory_lock(${TABLES_LOCK})`);
    await this.boss.start();
    await this.#send(TABLES);
    await this.#send(`select pg_advisory_unlock(${TABLES_LOCK})`);
  }

  readonly query: Query = (text, ...values) => this.#inTurn(() => this.#rows(text, ...values));

  transaction<T>(use: (query: Query) => Promise<T>, { changesTables = false } = {}): Promise<T> {
    const lock = changesTables ? 'pg_advisory_xact_lock' : 'pg_advisory_xact_lock_shared';
    return this.#inTurn(async () => {
      await this.#send(`begin; select ${lock}(${TABLES_LOCK})`);
      try {
        const result = await use(this.#rows);
        await this.#send('commit');
        return result;
      } catch (error) {
        await this.#send('rollback').catch(() => {});
        throw error;
      }
    });
  }

  readonly #rows: Query = async (text, ...values) => (await this.#send(text, values)).rows;

  #send(text: string, values?: unknown[]): Promise<pg.QueryResult> {
    return this.#client.query(text, values).catch((error) => {
      throw failure(this.#client, error);
    });
  }
}

export async function withDatabase<T>(
  url: string,
  use: (database: Database) => Promise<T>,
): Promise<T> {
  const client = await connect(url);
  try {
    if (await sharesItsBackend(client, url)) {
      throw new OnrecordError(
        'QUEUE_FAILED',
        "The queue's URL names a pooler in transaction mode, which cannot hold a worker's lock.",
        'Name the server itself, or a pooler in session mode.',
      );
    }
    const database = new Database(client);
    await database.join();
    return await use(database);
  } finally {
    await client.end();
  }
}

/**
 * Our locks and settings would stay behind for the pooler's other clients. It does not tell its mode,
 * but only in that one can two clients meet the same backend. A busy pool may still pass unseen.
 */
async function sharesItsBackend(client: pg.Client, url: string): Promise<boolean> {
  const backend = await backendOf(client).catch((error) => {
    throw failure(client, error);
  });
  // A pooler greets its clients with a number of its own.
  if (String(dig(client, 'processID')) === backend) return false;
  const second = await connect(url).catch(() => undefined);
  if (second === undefined) return false;
  const late = sleep(SECOND_CLIENT_MS, undefined, { ref: false });
  const met = await Promise.race([backendOf(second).catch(() => undefined), late]);
  await second.end();
  return met === backend;
}

async function backendOf(client: pg.Client): Promise<string> {
  return (await client.query('select pg_backend_pid()::text as pid')).rows[0].pid;
}

async function connect(url: string): Promise<pg.Client> {
  const address = parsePostgresUrl(url, 'queue', process.env);
  let client: pg.Client | undefined;
  return negotiating(address, async (connectionString) => {
    client = new pg.Client({ connectionString, application_name: 'onrecord', ...PATIENCE });
    // A connection that breaks while it is idle fails the next query too, which reports it.
    await client.on('error', () => {}).connect();
    return client;
  }).catch((error) => {
    throw failure(client, error);
  });
}

/** It never quotes the password. */
function failure(client: pg.Client | undefined, error: unknown): OnrecordError {
  const password = client?.password;
  const said = messageOf(error instanceof AggregateError ? error.errors[0] : error);
  const cause = typeof password === 'string' && password ? said.replaceAll(password, '***') : said;
  return new OnrecordError(
    'QUEUE_FAILED',
    `The queue's database failed: ${cause}.`,
    `Check the server, the URL, the password, and that the user may create the schema ${SCHEMA}. ` +
      'Then run the same command: no sealed run is lost.',
  );
}
