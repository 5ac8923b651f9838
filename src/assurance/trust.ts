// Reads what the person who verifies has chosen to trust, wherever the verifier runs.
import type { Sha256 } from '../contract/crypto.ts';
import { messageOf, OnrecordError } from '../contract/error.ts';
import { refuseOtherFormatVersion } from '../contract/later-release.ts';
import { RULES_HEADING, RulesHistory } from '../contract/rules.ts';
import { fit } from '../contract/shape.ts';
import { decodeUserText } from '../contract/user-text.ts';
import { fromBase64, toHex } from '../log/bytes.ts';
import { LogError } from '../log/error.ts';
import { parseVerifierKey, type VerifierKey } from '../log/note.ts';
import { type Policy, parsePolicy } from '../log/policy.ts';

export function pinnedKey(sha256: Sha256, text: string): VerifierKey {
  const vkey = asPasted(text);
  try {
    if (vkey.startsWith('PRIVATE+KEY+')) throw new Error('it is a private key, to be kept secret');
    if (/^[0-9a-f]{32}$/.test(vkey)) throw new Error('it is a fingerprint, and not the key itself');
    if (!vkey.includes('+')) throw new Error('it is neither a key nor a file that holds one');
    return parseVerifierKey(sha256, vkey);
  } catch (error) {
    throw new OnrecordError(
      'BAD_ARGUMENT',
      `The key to pin cannot be used: ${messageOf(error)}.`,
      "Give the log's public key, as in example.org/log+530d903a+AekyeRrm…, or a file with it.",
    );
  }
}

/** Mail folds a key's long line, and a sentence quotes it. No key has a space, or ends like that. */
function asPasted(text: string): string {
  const joined = text.replace(/\s/g, '').replace(/[.,;]$/, '');
  return /^["'`“‘<].*["'`”’>]$/.test(joined) ? joined.slice(1, -1) : joined;
}

/** In hex. An SSH key's may also be given as `ssh-keygen -l` prints it. */
export function pinnedRoot(text: string): string {
  const given = text.trim();
  if (/^[0-9a-f]{64}$/i.test(given)) return given.toLowerCase();
  const hash = /^SHA256:.{43}$/.test(given) && fromBase64(`${given.slice('SHA256:'.length)}=`);
  if (hash) return toHex(hash);
  throw new OnrecordError(
    'BAD_ARGUMENT',
    'The root to pin is not a fingerprint of 64 hex digits.',
    'The owner can read it out with `onrecord owner keys`.',
  );
}

/** To the standard, a byte beyond ASCII is opaque, so a policy in any code page is valid. */
export function policyText(bytes: Uint8Array): string {
  return decodeUserText(bytes) ?? new TextDecoder('latin1').decode(bytes);
}

/** `name` is what the person knows it by, for the error. */
export function trustedPolicy(sha256: Sha256, text: string, name: string): Policy {
  try {
    return parsePolicy(sha256, text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n'));
  } catch (error) {
    if (!(error instanceof LogError)) throw error;
    throw new OnrecordError(
      'BAD_FILE',
      `${name} is not a witness policy: ${error.message}.`,
      'The shortest has two lines, `witness NAME KEY` and `quorum NAME`. See c2sp.org/tlog-policy.',
    );
  }
}

/** `name` is what the person knows it by, for the error. */
export function trustedRules(json: unknown, name: string): RulesHistory {
  refuseOtherFormatVersion(RULES_HEADING, json, name);
  const { value, problem } = fit(RulesHistory, json);
  if (value !== undefined) return value;
  throw new OnrecordError(
    'BAD_FILE',
    `${name} is not a rules history: ${problem}.`,
    'Give what `onrecord rules` prints in a build that you trust.',
  );
}
