import { existsSync } from 'node:fs';
import { FILES } from '../assurance/bundle-format.ts';
import { rootOfBundle } from '../assurance/bundle-root.ts';
import { mergeRules } from '../assurance/rules.ts';
import type { RootFile } from '../assurance/timestamps/roots.ts';
import {
  pinnedKey,
  pinnedRoot,
  policyText,
  trustedPolicy,
  trustedRules,
} from '../assurance/trust.ts';
import type { Verification } from '../assurance/verdict.ts';
import { type Verifier, verify } from '../assurance/verify.ts';
import { OnrecordError } from '../contract/error.ts';
import type { RulesHistory } from '../contract/rules.ts';
import type { VerifierKey } from '../log/note.ts';
import type { Policy } from '../log/policy.ts';
import { BUILD } from '../platform/build.ts';
import { nodeCrypto } from '../platform/crypto.ts';
import { readBounded, readUserJson, readUserText } from '../platform/user-file.ts';
import { isJsonFile } from './json-file.ts';
import { openBundle } from './open-bundle.ts';

/** What the person who verifies has chosen to trust. */
export interface Trust {
  /** The log's verifier key, or the path of a file that holds it. */
  readonly key?: string | undefined;
  /** The path of a C2SP policy, which names the witnesses that must have cosigned. */
  readonly policy?: string | undefined;
  /** The paths of the certificates of timestamp authorities, in PEM or DER. */
  readonly tsaRoots?: readonly string[] | undefined;
  /** The path of a rules history, to use beside the one that was built in. */
  readonly rules?: string | undefined;
  /** The fingerprint of a Desk's first key. */
  readonly root?: string | undefined;
}

export async function verifyBundle(
  path: string,
  trust: Trust = {},
  own: Pick<Verifier, 'kinds' | 'profiles'> = {},
): Promise<Verification> {
  if (isJsonFile(path)) {
    const { verifyPackageFile } = await import('./typed-standards/open-package.ts');
    const { key, ...rest } = trust;
    const pin = key === undefined ? undefined : await keyText(key);
    return verifyPackageFile(path, { ...(await verifierFor(rest)), ...own }, pin);
  }
  const verifier = { ...(await verifierFor(trust)), ...own };
  const bundle = await openBundle(path);
  try {
    return await verify(bundle, verifier);
  } finally {
    bundle.close();
  }
}

/** A bundle's record, for a command that goes on to rely on it. One that fails is refused. */
export async function recordOfBundle(path: string): Promise<Uint8Array> {
  const bundle = await openBundle(path);
  try {
    if ((await verify(bundle, await verifierFor())).verdict !== 'fail') {
      const root = rootOfBundle(bundle);
      if (root.files.has(FILES.record)) return await root.read(FILES.record);
      const cause = `The bundle ${path} withholds parts of its record.`;
      throw new OnrecordError('BAD_BUNDLE', cause, 'Ask its publisher for the whole record.');
    }
    const cause = `The bundle ${path} fails its checks.`;
    throw new OnrecordError('BAD_BUNDLE', cause, '`onrecord verify` says which.');
  } finally {
    bundle.close();
  }
}

export async function verifierFor(trust: Trust = {}): Promise<Verifier> {
  const { key, policy, tsaRoots, rules, root } = trust;
  return {
    crypto: nodeCrypto,
    rules: mergeRules([BUILD.rules, ...(rules === undefined ? [] : [await readRules(rules)])]),
    key: key === undefined ? undefined : await readKey(key),
    policy: policy === undefined ? undefined : await readPolicy(policy),
    root: root === undefined ? undefined : pinnedRoot(root),
    tsaRoots: tsaRoots && (await Promise.all(tsaRoots.map(readRoots))).flat(),
  };
}

async function readRoots(path: string): Promise<RootFile[]> {
  const { trustedRoots } = await import('../assurance/timestamps/roots.ts');
  return trustedRoots(await readBounded(path, 'file of roots'), path);
}

export async function readPolicy(path: string): Promise<Policy> {
  return trustedPolicy(nodeCrypto.sha256, policyText(await readBounded(path, 'policy')), path);
}

export async function readKey(given: string): Promise<VerifierKey> {
  return pinnedKey(nodeCrypto.sha256, await keyText(given));
}

async function keyText(given: string): Promise<string> {
  return existsSync(given) ? readUserText(given, 'key file') : given;
}

async function readRules(path: string): Promise<RulesHistory> {
  return trustedRules(await readUserJson(path, 'rules history'), path);
}
