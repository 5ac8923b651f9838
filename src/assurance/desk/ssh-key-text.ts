// An SSH public key as people hand it over: a .pub file, or a line of authorized_keys.

import { OnrecordError } from '../../contract/error.ts';
import type { SshKey } from '../../contract/kinds/desk/authority.ts';
import { parseSshKey } from './sshsig.ts';

/** Every blob starts with the length of its type's name, and so with these letters. */
const KEY_LINE = /(?:^|\s)([\w@.-]+)\s+(AAAA[\w+/=]+)(?:\s+(.*))?$/s;
const FIND_ONE = 'Give the line in its .pub file. `ssh-keygen -i` converts from other forms.';
const MAKE_ONE = 'Make one with `ssh-keygen -t ed25519-sk -O verify-required`.';

/** Its label is its comment, and may be empty. `name` is what errors call the text. */
export function sshKeyIn(text: string, name: string): SshKey {
  const unusable = (problem: string, fix: string) =>
    new OnrecordError('bad_key', `${name} ${problem}.`, fix);
  const [key, another] = keysIn(text);
  if (key === undefined) throw unusable('holds no public key', FIND_ONE);
  if (another) throw unusable('holds several keys', 'Give one at a time.');
  if (parseSshKey(key)) return key;
  if (key.publicKey.includes('-cert-')) {
    throw unusable('is a certificate', "Give the key's own .pub file.");
  }
  if (key.publicKey.startsWith('sk-')) {
    throw unusable('is cut short or damaged', 'Give the whole line, with no break in it.');
  }
  throw unusable('is not a FIDO key, and no other kind can report a touch', MAKE_ONE);
}

function* keysIn(text: string): Generator<SshKey> {
  for (const [line] of text.matchAll(/[^\n]+/g)) {
    const [, type, blob, label = ''] = KEY_LINE.exec(line.trim()) ?? [];
    if (blob === undefined || line.trim().startsWith('#')) continue;
    yield { type: 'ssh', label: label.replace(/\s+/g, ' '), publicKey: `${type} ${blob}` };
  }
}
