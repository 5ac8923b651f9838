import { createHash, generateKeyPairSync, sign } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { Keyring } from '../../src/archive/keyring.ts';
import { DiskStore } from '../../src/archive/stores/disk.ts';
import { FOUNDING_CONSTITUTION } from '../../src/assurance/desk/constitution.ts';
import { fingerprintOf } from '../../src/assurance/desk/owner-key.ts';
import { evidenceFile } from '../../src/exchange/fork-evidence.ts';
import { signCheckpoint } from '../../src/log/checkpoint.ts';
import { formatVerifierKey } from '../../src/log/note.ts';
import { nodeCrypto } from '../../src/platform/crypto.ts';
import { writeNote } from '../../src/process/bundle-note.ts';
import { NOTES_REF } from '../../src/process/desk/note.ts';
import { newAuthority } from '../authority.ts';
import { newUser } from '../cli.ts';
import { newDesk } from '../desk.ts';
import { startProviderServer } from '../provider-server.ts';
import { call, startProxyCommand } from '../proxy.ts';
import { newRepository } from '../repository.ts';
import { startWitness } from '../witness.ts';

const TASK = {
  dataset: [{ input: 'Twice 1? Say 2, or choose B.', target: '2' }],
  epochs: 2,
  scorers: ['exact', 'includes', { type: 'pattern', pattern: '(\\d)' }, 'number', 'pairwise'],
};

function reply({ model }) {
  if (model === 'auditor') return JSON.stringify({ summary: 'They differ.', findings: [] });
  return { judge: 'WINNER: A', a: '2' }[model] ?? 'Perhaps 3.';
}

/** A FIDO key in software, as OpenSSH would present it. */
function newSshKey() {
  const type = 'sk-ssh-ed25519@openssh.com';
  const pair = generateKeyPairSync('ed25519');
  const hash = (name, bytes) => createHash(name).update(bytes).digest();
  const joined = (...pieces) => Buffer.concat(pieces.map((piece) => Buffer.from(piece)));
  const wire = (...fields) => joined(...fields.flatMap((one) => [[0, 0, 0, one.length], one]));
  const point = Buffer.from(pair.publicKey.export({ format: 'jwk' }).x, 'base64url');
  const blob = wire(type, point, 'ssh:');

  function assert(statement) {
    const scope = wire('onrecord-desk', '', 'sha512');
    const flagsAndCounter = [0x05, 0, 0, 0, 1];
    const message = hash('sha256', joined('SSHSIG', scope, wire(hash('sha512', statement))));
    const signed = joined(hash('sha256', 'ssh:'), flagsAndCounter, message);
    const inner = joined(wire(type, sign(null, signed, pair.privateKey)), flagsAndCounter);
    const outer = joined('SSHSIG', [0, 0, 0, 1], wire(blob), scope, wire(inner)).toString('base64');
    const signature = `-----BEGIN SSH SIGNATURE-----\n${outer}\n-----END SSH SIGNATURE-----\n`;
    return { type: 'ssh', signature };
  }
  const publicKey = `${type} ${blob.toString('base64')}`;
  return { key: { type: 'ssh', label: 'Travel', publicKey }, assert };
}

/** The id of each sort of decision, by the name of its bundle. */
async function decisions({ gate, ask, answer, decide, submit }) {
  const ssh = newSshKey();
  await decide({ action: 'enrol-key', key: ssh.key });
  const origin = 'human-ssh';
  const { challenge, statement } = await ask({ action: 'ratify', item: await submit() }, origin);
  const receipt = await gate.ratify({ origin, challenge, assertion: ssh.assert(statement) });
  const items = [{ item: await submit(), opened: true }];
  const all = { action: 'ratify-all', items, leftOut: [] };
  const constitution = { ...FOUNDING_CONSTITUTION, laws: ['Only a key ratifies.'] };
  const fingerprint = fingerprintOf(nodeCrypto.sha256, ssh.key);
  return {
    'receipt-by-ssh': receipt.act,
    'ratify-all': (await answer(await ask(all, 'human-tray-batch'))).act,
    rejection: (await decide({ action: 'reject', item: await submit(), reason: 'No.' })).act,
    amendment: (await decide({ action: 'amend-constitution', constitution })).act,
    revocation: (await decide({ action: 'revoke-key', fingerprint })).act,
  };
}

async function forkOf({ env, writer: { reader } }) {
  const signer = await new Keyring(env).require(reader.key);
  const [shorter, longer] = [1, 2].map((byte) =>
    signCheckpoint({ size: 1, root: new Uint8Array(32).fill(byte) }, signer),
  );
  return evidenceFile({ key: reader.key, shorter, longer, root: longer.root, proof: [] }).bytes;
}

/** The other forms of each kind, their mirror, and the files that are no bundles, of one log. */
export async function writeForms(out, context) {
  const server = await startProviderServer(reply);
  const user = newUser(server.env);
  const keep = (name, content) => writeFileSync(join(out, 'other', name), content);
  async function made(...args) {
    const { code, stderr, json } = await user.run(...args, '--json');
    expect(code, stderr).toBe(0);
    return json;
  }
  const bundle = (id, path, ...flags) => made('bundle', id, '--out', join(out, path), ...flags);
  const resultOf = async (...args) => (await made(...args))().result;

  const office = await newDesk({ store: new DiskStore(user.archive), env: user.env });
  const acts = await decisions(office);
  await office.writer.publish();
  for (const [name, id] of Object.entries(acts)) await bundle(id, `pass/${name}.zip`);

  const { reader } = office.writer;
  const { folder, git } = newRepository(context, {});
  const noted = [(await office.desk.read()).skeleton.act, acts['receipt-by-ssh']];
  const prove = (entry) => reader.prove(entry);
  await writeNote(folder, { ref: NOTES_REF, commit: 'HEAD' }, noted, { reader, prove });
  keep('git-note.json', git('notes', `--ref=${NOTES_REF}`, 'show'));
  keep('desk-root.txt', office.root);
  keep('fork.json', await forkOf(office));
  keep('log.vkey', formatVerifierKey(reader.key));

  const proxy = await startProxyCommand(user, new URL(server.url).origin);
  await call(proxy.url, { headers: { 'onrecord-labels': 'user=ada' } });
  proxy.child.kill('SIGTERM');
  await proxy.done;
  const recorded = (await made('list', '--label', 'user=ada'))().id;
  await bundle(recorded, 'pass/recorded.zip');

  writeFileSync(join(user.cwd, 'task.json'), JSON.stringify(TASK));
  writeFileSync(join(user.cwd, 'motions.txt'), 'Tea is best.\n');
  const seats = ['--debater', 'openai/a', '--debater', 'openai/b', '--auditor', 'openai/auditor'];
  const models = ['--model', 'openai/a', '--model', 'openai/b', '--grader', 'openai/judge'];
  const scored = await resultOf('eval', 'task.json', ...models);
  const batch = await resultOf('batch', 'motions.txt', ...seats, '--mode', 'both', '--turns', '4');
  await bundle(scored, 'pass/scorers.zip');
  await bundle(batch, 'pass/batch.zip');
  await bundle(await resultOf('analyze', recorded), 'pass/heuristics.zip');
  const [run] = (await made('show', scored))().body.runs;
  await made('withdraw', run, '--reason', 'personal-data', '--yes', '--no-scan');
  await bundle(scored, 'partial/withdrawn-run.zip');
  await made(
    'export',
    recorded,
    '--format',
    'typed-standards',
    '--out',
    join(out, 'pass/typed.json'),
  );

  const witness = await startWitness('witness.example.org', [reader.key]);
  const authority = newAuthority(context);
  keep('witnesses.txt', `${witness.line}\nquorum witness.example.org\n`);
  const policy = ['--policy', join(out, 'other/witnesses.txt')];
  await made('anchor', ...policy, '--tsa', (await authority.serve()).url);
  await bundle(recorded, 'pass/anchored.zip', ...policy);
  keep('witnesses.txt', `${witness.line.replace(/ \S+$/, '')}\nquorum witness.example.org\n`);
  keep('authority.pem', authority.pem);

  const mirror = ['mirror', '--to', join(out, 'mirror')];
  await made(...mirror, '--type', 'desk-act');
  await made(...mirror, '--add', '--id', recorded);
}
