import pg from 'pg';
import { expect, test } from 'vitest';
import { parsePostgresUrl } from './postgres.ts';

const UNCHECKED = { rejectUnauthorized: false };

/** What the driver would do at each try. It connects to nothing. */
function triesOf(text, env = {}) {
  const { url, fallback } = parsePostgresUrl(text, 'database', env);
  return [url, fallback ?? []].flat().map((one) => new pg.Client(one));
}

test.each([
  ['', {}, [UNCHECKED, false]],
  ['?sslmode=disable', {}, [false]],
  ['?sslmode=allow', {}, [UNCHECKED, false]],
  ['?sslmode=require', {}, [UNCHECKED]],
  ['?ssl=true', {}, [UNCHECKED]],
  ['?sslmode=verify-full', { PGSSLMODE: 'disable' }, [{}]],
  ['', { PGSSLMODE: 'verify-full' }, [{}]],
  ['?sslrootcert=system', {}, [{}]],
  ['?sslmode=require&channel_binding=require', {}, [{}]],
  ['', { PGCHANNELBINDING: 'require' }, [{}]],
  ['?channel_binding=prefer&connect_timeout=5&gssencmode=disable', {}, [UNCHECKED, false]],
  ['?host=/run/postgresql&sslmode=require', {}, [false]],
])('TLS is as psql has it for "%s" with %j', (query, env, expected) => {
  expect(triesOf(`postgres://db.example/x${query}`, env).map(({ ssl }) => ssl)).toEqual(expected);
});

test.each([
  ['postgresql://ann:p%2Fw@[::1]:6432/x', { host: '::1', port: 6432, password: 'p/w' }],
  ['postgres://ann@/x?host=/run/postgresql', { host: '/run/postgresql', user: 'ann' }],
  ['postgres://db.example/other?dbname=x&password=a+b', { password: 'a+b' }],
  ['postgres://%2Frun%2Fpostgresql/x', { host: '/run/postgresql' }],
  ['postgres://ann:5% @ff@/x?host=/run/pg\n', { host: '/run/pg', password: '5% @ff' }],
])('%s is read', (text, expected) => {
  const [{ host, port, user, password, database }] = triesOf(text);
  expect({ host, port, user, password, database }).toMatchObject({ database: 'x', ...expected });
});

test.each([
  ['postgres://ann:secret@a.example,b.example/x', /one host/],
  ['postgres://ann:secret@db.example/x?sslmode=verify_full', /sslmode must be/],
  ['postgres://ann:secret@/x?host=a.example,b.example', /one host/],
  ['postgres://ann:secret@db.example/x?ssl_mode=verify-full', /Its parameters may be/],
  ['postgres://ann:secret@db.example/x?ssl=verify-full', /use sslmode/],
  ['postgres://ann:secret@db.example/x?channel_binding=required', /channel_binding must be/],
  ['postgres://ann:secret@db.example/x?sslmode=disable&sslmode=verify-full', /only once/],
  ['postgres://ann:secret@/x?service=lab', /Its parameters may be/],
  ['postgres://ann:secret@db.example/x?gssencmode=require', /GSSAPI/],
  ['postgres://ann:1?secret@db.example/x', /percent-encoded/],
  ['postgres://ann:1#secret@db.example/x', /percent-encoded/],
  ['host=db.example password=secret', /Give postgres:/],
])('%s is refused, and not quoted', (text, fix) => {
  const refusal = {
    message: expect.not.stringContaining('secret'),
    fix: expect.stringMatching(fix),
  };
  expect(() => triesOf(text)).toThrow(expect.objectContaining(refusal));
});
