import { stringify } from 'yaml';
import { currentKeys, rootOf } from '../../../assurance/desk/authority.ts';
import { pinnedRoot } from '../../../assurance/trust.ts';
import { OnrecordError } from '../../../contract/error.ts';
import type { Desk } from '../../../process/desk/desk.ts';
import { readSshKey } from '../../../process/desk/ssh-key.ts';
import type { Subject } from '../../../process/desk/subject.ts';
import { readConstitution, readPasskey } from '../../../process/desk/written.ts';
import type { CommonOptions } from '../action.ts';
import { withDesk } from '../desk-access.ts';
import { withDeskReader } from '../desk-reading.ts';
import { type Signing, signOverSsh } from '../ssh-gesture.ts';
import { oneLine, plain, print, printJson, table, tell } from '../terminal.ts';

const BACK_UP = 'Enrol a backup key now: if the only key is lost, nothing can be ratified again.';

function decide(options: Signing, subjectOf: (desk: Desk) => Promise<Subject>): Promise<number> {
  return withDesk(options, { create: false }, async (desk) =>
    signOverSsh(desk, await subjectOf(desk), options),
  );
}

export const enrol = {
  async run(options: Signing & { name?: string }, file?: string): Promise<number> {
    const key = file?.toLowerCase().endsWith('.json')
      ? await readPasskey(file).then((made) => ({ ...made, label: options.name ?? made.label }))
      : await readSshKey(file ?? options.sshKey, options.name);
    return withDesk(options, { create: true }, async (desk) => {
      const status = await signOverSsh(desk, { action: 'enrol-key', key }, options);
      const { authority } = await desk.read();
      if (status === 0 && authority.keys.length === 1) {
        tell(`The root is ${rootOf(authority)}`, 'Keep that on another machine.', BACK_UP);
      }
      return status;
    });
  },
};

export const ratify = {
  run(options: Signing & { all?: boolean; except?: string[] }, id?: string): Promise<number> {
    if (Boolean(options.all) === (id !== undefined) || (options.except && !options.all)) {
      const cause = 'It is not clear what to ratify.';
      throw new OnrecordError('BAD_ARGUMENT', cause, 'Give one id, or else --all.');
    }
    return decide(options, async (desk) =>
      id === undefined
        ? allBut(desk, options.except ?? [])
        : { action: 'ratify', item: (await desk.find(id)).id },
    );
  },
};

async function allBut(desk: Desk, except: readonly string[]): Promise<Subject> {
  const leftOut = new Set(await Promise.all(except.map(async (id) => (await desk.find(id)).id)));
  const rows = (await desk.batch()).filter(({ facts }) => !leftOut.has(facts.item));
  for (const { leftOut: reason, refusal, facts } of rows) {
    if (reason) tell(`Left out (${reason}): ${facts.item}`);
    else if (refusal) tell(`Will not land (${refusal.code}): ${facts.item}`);
  }
  // The terminal shows each in full, so each counts as opened.
  const items = rows.flatMap((row) => (row.leftOut ? [] : { item: row.facts.item, opened: true }));
  return { action: 'ratify-all', items, leftOut: [...leftOut] };
}

export const reject = {
  run: (options: Signing & { reason: string }, id: string) =>
    decide(options, async (desk) => {
      return { action: 'reject', item: (await desk.find(id)).id, reason: options.reason };
    }),
};

export const revoke = {
  run: (options: Signing, given: string) =>
    decide(options, async () => ({ action: 'revoke-key', fingerprint: pinnedRoot(given) })),
};

export const amend = {
  run: (options: Signing, file: string) =>
    decide(options, async () => {
      return { action: 'amend-constitution', constitution: await readConstitution(file) };
    }),
};

export const keys = {
  async run(options: CommonOptions): Promise<void> {
    const { authority } = await withDeskReader(options, (desk) => desk.read());
    if (options.json) {
      const keys = authority.keys.map(({ isRevoked, ...one }) => ({ ...one, revoked: isRevoked }));
      return printJson({ root: rootOf(authority) ?? null, keys });
    }
    if (authority.keys.length === 0) return tell('No key is enrolled yet.');
    const rows = authority.keys.map(({ fingerprint, key, isRevoked }, at) => [
      fingerprint,
      `${at === 0 ? 'root, ' : ''}${isRevoked ? 'revoked' : 'current'}`,
      key.type === 'ssh' ? 'ssh' : key.webOrigin,
      oneLine(key.label),
    ]);
    print(...table(rows));
    if (currentKeys(authority).length === 1) tell(BACK_UP);
  },
};

export const constitution = {
  async run(options: CommonOptions): Promise<void> {
    const { authority } = await withDeskReader(options, (desk) => desk.read());
    if (options.json) printJson(authority.constitution);
    else print(plain(stringify(authority.constitution, { lineWidth: 0 }).trimEnd()));
  },
};
