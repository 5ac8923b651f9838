// A PostgreSQL URL means here what it means to psql. The driver alone reads it otherwise: it takes
// `prefer` and `require` for `verify-full`, and with no `sslmode` it never tries TLS.
import { messageOf, OnrecordError } from '../contract/error.ts';
import type { Environment } from './home.ts';

export interface PostgresAddress {
  /** For the driver. It may hold a password. */
  readonly url: string;
  /** The same without TLS, where the mode lets a server refuse that. */
  readonly fallback?: string;
  /** Without its password and its parameters, which may hold one. */
  readonly shown: string;
}

const URL_PARTS = /^(postgres(?:ql)?:\/\/)(?:([^/?#]*)@)?([^/?#@]*)(\/[^?#@]*)?(?:\?([^#]*))?$/i;
const HOST = /^(\[[\da-f:.]+\]|[^:,\s[\]]*)(:\d{1,5})?$/i;
const MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full'];
const FROM_ENVIRONMENT = ['sslmode', 'sslrootcert', 'sslcert', 'sslkey', 'channel_binding'];
/** The driver passes over what it does not know, be it a mistyped `sslmode` or a `service`. */
const HONOURED = [
  ...['host', 'port', 'user', 'password', 'dbname', 'options', 'application_name'],
  ...[...FROM_ENVIRONMENT, 'ssl', 'sslnegotiation'],
];
/** These change neither where a connection goes nor how safe it is. */
const IGNORED =
  /^(connect_timeout|keepalives(_\w+)?|tcp_user_timeout|target_session_attrs|load_balance_hosts|fallback_application_name|client_encoding|gssencmode|sslsni|sslcompression|uselibpqcompat)$/;
/** `pg_hba.conf` has no line for the connection, as where its lines are all `hostnossl`. */
const NOT_ADMITTED = '28000';

/** `what` names it in errors, as "database". They never quote it, since it may hold a password. */
export function parsePostgresUrl(text: string, what: string, env: Environment): PostgresAddress {
  const refused = (fix: string) =>
    new OnrecordError('BAD_ARGUMENT', `The ${what} is not named by a PostgreSQL URL.`, fix);
  const [, scheme, login, host = '', path = '', query = ''] = URL_PARTS.exec(text.trim()) ?? [];
  // A raw `?` in a password puts the rest of it, and the host, where a parameter's name belongs.
  const isCut = /(^|&)[^=]*@/.test(query);
  // To psql a plus sign is not a space.
  const parameters = new URLSearchParams(query.replaceAll('+', '%2B'));
  if ((parameters.get('host') ?? host).includes(',')) {
    throw refused('Name one host. A list of them is not supported.');
  }
  if (scheme === undefined || isCut || !HOST.test(host)) {
    throw refused(
      'Give postgres://USER:PASSWORD@HOST:PORT/DATABASE, with any of / ? # @ % in the password percent-encoded.',
    );
  }

  if (parameters.get('gssencmode') === 'require')
    throw refused('Use TLS: GSSAPI is not supported.');
  for (const name of [...parameters.keys()]) {
    if (IGNORED.test(name)) parameters.delete(name);
    else if (!HONOURED.includes(name))
      throw refused(`Its parameters may be ${HONOURED.join(', ')}.`);
    else if (parameters.getAll(name).length > 1) throw refused(`Give its ${name} only once.`);
  }
  if (!/^(true|false|1|0)$/.test(parameters.get('ssl') ?? 'true')) {
    throw refused('Its ssl must be true or false. For a mode, use sslmode.');
  }
  settleTls(parameters, env);
  if (!/^(disable|prefer|require)$/.test(parameters.get('channel_binding') ?? 'prefer')) {
    throw refused('Its channel_binding must be disable, prefer or require.');
  }
  const dbname = parameters.get('dbname');
  const database = dbname ? `/${encodeURI(dbname).replace(/[?#]/g, encodeURIComponent)}` : path;
  const isSocket = /^(\/|%2f)/i.test(parameters.get('host') ?? (host || (env.PGHOST ?? '')));
  const mode = isSocket ? 'disable' : (parameters.get('sslmode') ?? 'prefer');
  if (!MODES.includes(mode)) throw refused(`Its sslmode must be one of ${MODES.join(', ')}.`);
  const base = `${scheme}${login ? `${login}@` : ''}${host}${database || '/'}`;
  const urlWith = (sslmode: string) => {
    parameters.set('sslmode', sslmode);
    // At a space or a lone %, the driver would encode all the rest a second time.
    return `${base.replace(/ |%(?![\da-f]{2})/gi, encodeURIComponent)}?${parameters}`;
  };
  const shown = `${scheme}${login ? `${login.split(':', 1)[0]}@` : ''}${host}${database}`;
  if (mode !== 'allow' && mode !== 'prefer') return { url: urlWith(mode), shown };
  return { url: urlWith('prefer'), fallback: urlWith('disable'), shown };
}

function settleTls(parameters: URLSearchParams, env: Environment): void {
  const suppose = (name: string, value: string | undefined) => {
    if (value && !parameters.has(name)) parameters.set(name, value);
  };
  // JDBC's way to say it.
  if (['true', '1'].includes(parameters.get('ssl') ?? '')) suppose('sslmode', 'require');
  for (const name of FROM_ENVIRONMENT) {
    suppose(name, env[`PG${name.replace('_', '').toUpperCase()}`]);
  }
  if (parameters.get('sslrootcert') === 'system') {
    parameters.delete('sslrootcert');
    parameters.set('sslmode', 'verify-full');
  }
  // The driver cannot insist on channel binding, so the server proves itself by its certificate.
  if (
    parameters.get('channel_binding') === 'require' &&
    parameters.get('sslmode') !== 'verify-ca'
  ) {
    parameters.set('sslmode', 'verify-full');
  }
  parameters.set('uselibpqcompat', 'true');
}

/** Calls `connect` with the URL, and again without TLS if that is allowed and the server has none. */
export async function negotiating<T>(
  { url, fallback }: PostgresAddress,
  connect: (url: string) => Promise<T>,
): Promise<T> {
  try {
    return await connect(url);
  } catch (error) {
    const hasNoTls = /does not support SSL/.test(messageOf(error));
    const isRefused = error instanceof Error && 'code' in error && error.code === NOT_ADMITTED;
    if (fallback === undefined || !(hasNoTls || isRefused)) throw error;
    return connect(fallback);
  }
}
