import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { proposeSkeleton } from '../src/process/desk/proposals.ts';
import { newPasskey } from './authenticator.ts';
import { newAuthority } from './authority.ts';
import { newUser } from './cli.ts';
import { ownerAt } from './desk.ts';
import { deskUser, serveDesk } from './desk-server.ts';
import { newRepository } from './repository.ts';
import { scratch } from './scratch.ts';

async function stopped(running) {
  await running.until(/"url":.*\n/);
  running.child.kill('SIGTERM');
  return running.done;
}

test('a new Desk prints no link to enrol by unless it is asked to', async () => {
  const { code, json, stderr } = await stopped(newUser().start('desk', '--port', '0', '--json'));
  expect([code, json().root, json().ceremony]).toEqual([0, null, null]);
  expect(stderr).toMatch(/Made a new archive.*no owner yet.*--enrol/s);
});

test("it comes back at its passkey's port, and warns at any other", async () => {
  const { user, desk } = await deskUser();
  const first = await serveDesk(user);
  const passkey = newPasskey(first.url);
  await ownerAt(desk, passkey).decide({ action: 'enrol-key', key: passkey.key });
  const elsewhere = await stopped(await serveDesk(user));
  expect(elsewhere.stderr).toContain(`Start it with --port ${new URL(first.url).port}.`);
  await stopped(first);

  const again = await stopped(user.start('desk', '--enrol', '--json'));
  expect(again.json()).toMatchObject({ url: first.url, ceremony: null });
  expect(again.stderr).toContain('Enrol a backup');
});

test("it does not start where another program has localhost's other address", async () => {
  const other = createServer();
  onTestFinished(() => void other.close());
  // Without IPv6, localhost has one address.
  await once(other.listen(0, '::1'), 'listening').catch(() =>
    once(other.listen(0, '127.0.0.1'), 'listening'),
  );
  const { code, stderr } = await newUser().run('desk', '--port', String(other.address().port));
  expect([code, stderr]).toEqual([2, expect.stringContaining('is in use')]);
});

test('without a desktop, or with the Desk inside the repository, it says what to do', async (context) => {
  const HOME = scratch();
  const user = newUser({
    HOME,
    XDG_CONFIG_HOME: HOME,
    XDG_DATA_HOME: HOME,
    DBUS_SESSION_BUS_ADDRESS: `unix:path=${HOME}/no-bus`,
    ONRECORD_DESK: 'desk',
  });
  newRepository(context, { 'shop.js': '' }, user.cwd);
  await user.run('mission', 'open', 'Mend it');
  for (const [args, said] of [
    ...(process.platform === 'linux' ? [[['tray'], 'no desktop here']] : []),
    [['install'], 'inside this repository'],
    [['install', '--port', '0'], 'one port'],
    [['install', '--enrol'], 'at a terminal'],
    [['open', '--', '--archive=elsewhere'], 'not a link'],
  ]) {
    expect(await user.run('desk', ...args)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(said),
    });
  }
});

test('a receipt cites a transcript, is in the tables, and reaches a CI from a stamped Desk', async (context) => {
  const { user, desk, passkey, decide, propose, ratify } = await deskUser();
  const { cwd, env, run } = user;
  const atDesk = ['--archive', desk.archive.store.location, '--json'];
  const chat = { messages: [{ role: 'user', content: 'Mend it.' }] };
  newRepository(context, { 'chat.jsonl': JSON.stringify(chat) }, cwd);
  await run('import', 'chat.jsonl');
  const transcript = (await run('list', '--json')).json();
  await decide({ action: 'enrol-key', key: passkey.key });
  const block = { name: 'all', paths: ['.'], receipts: [{ kind: 'test', command: 'echo' }] };
  await ratify(await propose(proposeSkeleton({ project: 'Shop', blocks: [block] })));

  const ran = await run('receipt', 'run', '--json', '--cite', transcript.id.slice(0, 8));
  const [{ mission }] = ran.json().receipts;
  const { act } = await ratify(mission);
  const { id, sha256 } = transcript;
  expect((await desk.find(mission)).candidate.cites).toEqual([{ id, sha256 }]);
  const links = `select json_group_object(relation, target) as found from links join records using (position) where id = '${act}'`;
  const { found } = (await run('sql', links, ...atDesk)).json();
  expect(JSON.parse(found)).toEqual({ cites: id, concerns: mission });

  const row = `select title, outcome, value from records join labels using (position)
    where id = '${act}' and name = 'origin'`;
  expect((await run('sql', row, ...atDesk)).json()).toEqual({
    title: 'The test receipt of all',
    outcome: 'ratify-receipt',
    value: 'human-ui',
  });

  const { url } = await newAuthority(context).serve();
  expect((await run('anchor', '--tsa', url, ...atDesk)).code).toBe(0);
  expect((await run('receipt', 'note')).code).toBe(0);
  const { root, keys } = (await run('owner', 'keys', '--json')).json();
  expect(keys).toEqual([{ fingerprint: root, key: expect.any(Object), revoked: false }]);
  Object.assign(env, { ONRECORD_HOME: join(scratch(), 'ci'), ONRECORD_ARCHIVE: user.archive });
  const inCi = (await run('ratified', '--root', root, '--json')).json();
  expect(inCi).toMatchObject({ ratified: true, from: 'notes', ignored: [] });
});
