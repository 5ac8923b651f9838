// The file in which a monitor or a witness hands a fork to a third party.
import * as z from 'zod/mini';
import type { CarriedKey } from '../assurance/verdict.ts';
import { hashHex } from '../contract/crypto.ts';
import { OnrecordError } from '../contract/error.ts';
import { refuseOtherFormatVersion } from '../contract/later-release.ts';
import { fit } from '../contract/shape.ts';
import { toBase64, toUtf8 } from '../log/bytes.ts';
import { parseCheckpoint, parseHash } from '../log/checkpoint.ts';
import { LogError } from '../log/error.ts';
import { type Fork, verifyFork } from '../log/fork.ts';
import {
  fingerprint,
  formatVerifierKey,
  isSameKey,
  parseVerifierKey,
  type VerifierKey,
} from '../log/note.ts';
import { nodeCrypto } from '../platform/crypto.ts';

const HEADING = { format: 'onrecord-fork', version: 1 } as const;

const Evidence = z.object({
  format: z.literal(HEADING.format),
  version: z.literal(HEADING.version),
  key: z.string(),
  shorter: z.string(),
  longer: z.string(),
  root: z.string(),
  proof: z.array(z.string()),
});

export interface ForkVerdict {
  readonly proved: boolean;
  readonly detail: string;
  /** Null unless it is proved. */
  readonly key: CarriedKey | null;
}

const { sha256 } = nodeCrypto;

/** The same two checkpoints always get the same name, whoever has cosigned them. */
export function evidenceFile({ key, shorter, longer, root, proof }: Fork) {
  const evidence: z.infer<typeof Evidence> = {
    ...HEADING,
    key: formatVerifierKey(key),
    shorter: shorter.signed,
    longer: longer.signed,
    root: toBase64(root),
    proof: proof.map(toBase64),
  };
  const pair = [shorter.note.text, longer.note.text].sort().join('');
  return {
    name: `fork-${hashHex(sha256, pair).slice(0, 16)}.json`,
    bytes: toUtf8(`${JSON.stringify(evidence, null, 2)}\n`),
  };
}

export function describeFork({ key, shorter, longer }: Fork): string {
  const signed = `The key of ${key.name} signed`;
  return shorter.size === longer.size
    ? `${signed} two different logs of size ${longer.size}.`
    : `${signed} a log of size ${shorter.size}, ` +
        `and one of size ${longer.size} that does not begin with it.`;
}

/** `name` is what the person knows the file by, for the error. */
export async function verifyEvidence(
  json: unknown,
  name: string,
  pinned?: VerifierKey,
): Promise<ForkVerdict> {
  refuseOtherFormatVersion(HEADING, json, name);
  const { value, problem } = fit(Evidence, json);
  if (value === undefined) {
    const cause = `${name} is not evidence of a fork: ${problem}.`;
    throw new OnrecordError('BAD_FILE', cause, 'Give the file that `onrecord monitor` wrote.');
  }
  try {
    const fork = parseFork(value);
    if (pinned && !isSameKey(pinned, fork.key)) {
      throw new LogError('it is about another key than the one that you pinned');
    }
    await verifyFork(nodeCrypto, fork);
    const key = {
      origin: fork.key.name,
      fingerprint: fingerprint(sha256, fork.key),
      pinned: pinned !== undefined,
    };
    return { proved: true, detail: describeFork(fork), key };
  } catch (error) {
    if (!(error instanceof LogError)) throw error;
    return { proved: false, detail: `It proves no fork: ${error.message}.`, key: null };
  }
}

function parseFork({ key, shorter, longer, root, proof }: z.infer<typeof Evidence>): Fork {
  return {
    key: parseVerifierKey(sha256, key),
    shorter: parseCheckpoint(shorter),
    longer: parseCheckpoint(longer),
    root: parseHash(root, 'the root'),
    proof: proof.map((line) => parseHash(line, 'a line of the proof')),
  };
}
