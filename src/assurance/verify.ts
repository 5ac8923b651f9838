import { parseEnvelope } from '../contract/envelope.ts';
import { parseIndexLine } from '../contract/index-line.ts';
import { isSameJson } from '../contract/json.ts';
import { fingerprint, isSameKey, type VerifierKey } from '../log/note.ts';
import type { Policy } from '../log/policy.ts';
import { checkChecksums, checkFormat } from './bundle-checks.ts';
import { FILES } from './bundle-format.ts';
import { rootOfBundle } from './bundle-root.ts';
import type { BundleSource } from './bundle-source.ts';
import { type Evidence, readEvidence } from './evidence.ts';
import { applyProfile, type Examined, type Examiner, examine } from './examine.ts';
import { checkInclusion, checkSignature } from './log-checks.ts';
import type { Carried } from './related.ts';
import { claimsOf, established, notEstablished } from './statements.ts';
import { NO_ROOTS, timestampsIn, uncheckedTimestamps } from './timestamps/files.ts';
import type { RootFile } from './timestamps/roots.ts';
import { failed, type Outcome, passed, skipped, type Verification, verdictOf } from './verdict.ts';
import { checkPolicy, uncheckedCosignatures } from './witness-checks.ts';

/** What the verifier knows and the person trusts. None of it ever comes from a bundle. */
export interface Verifier extends Examiner {
  /** The key that the person expects the log to have. */
  readonly key?: VerifierKey | undefined;
  /** The witnesses that must have cosigned. If it lists logs, that pins their keys. */
  readonly policy?: Policy | undefined;
  /** The fingerprint of a Desk's first key. With it, only that owner's decisions pass. */
  readonly root?: string | undefined;
  /** The certificates that a timestamp must lead to. */
  readonly tsaRoots?: readonly RootFile[] | undefined;
}

/**
 * Checks a bundle, using nothing but its files. It rejects only if the source is no bundle at all,
 * or cannot be read. Whatever the files hold, the answer is a verdict.
 */
export async function verify(bundle: BundleSource, verifier: Verifier): Promise<Verification> {
  const { crypto } = verifier;
  const source = rootOfBundle(bundle);
  const evidence = await readEvidence(source, crypto.sha256);
  const format = checkFormat(source, evidence);
  const own = await examine(evidence, verifier);
  const carried = await carriedFor(own, source, evidence, verifier);
  const archive = evidence.key.value && fingerprint(crypto.sha256, evidence.key.value);
  const profile = await applyProfile(own, { ...verifier, related: carried?.related, archive });
  const withholding = await reportOf(own, carried);

  const outcomes = [
    format,
    await checkChecksums(source, crypto.sha256, carried?.covers),
    ...own.core,
    checkInclusion(evidence, crypto),
    {
      ...(await checkSignature(evidence, verifier.key, crypto)),
      notEstablished: [
        ...uncheckedCosignatures(evidence, verifier.policy),
        ...(verifier.tsaRoots ? [] : uncheckedTimestamps(timestampsIn(source).length, NO_ROOTS)),
      ],
    },
    ...(await checkPolicy(evidence, verifier.policy, crypto)),
    ...(await checkTime(source, evidence, verifier)),
    ...checkInstrumentCopy(evidence),
    ...(carried ? [carried.check] : []),
    ...(withholding ? [withholding.outcome] : []),
    ...profile,
    ...checkRootApplies(own, profile, verifier),
  ];
  // A later format may mean something else by the other files. The manifest is not signed, though,
  // so changing it must not hide a broken seal, which no format will allow.
  const stands = (one: Outcome) =>
    format.status !== 'unresolved' ||
    one === format ||
    (one.code === 'RECORD_SEAL' && one.status === 'fail');
  const believed = outcomes.map((one) =>
    stands(one) ? one : skipped(one.code, 'Unknown format.'),
  );
  const claims = [
    ...((own.record && own.profile?.claims(own.withheld?.legible() ?? own.record)) ?? []),
    ...profile.flatMap((outcome) => outcome.claims ?? []),
  ];
  const verification = conclude(evidence, believed, claims, verifier);
  return withholding ? { ...verification, withheld: withholding.withheld } : verification;
}

/** Undefined unless the record, or one that its profile read, has withheld parts. */
async function reportOf({ withheld: own }: Examined, carried: Carried | undefined) {
  if (own === undefined && !carried?.withheld?.records) return undefined;
  return (await import('./withheld-report.ts')).reportWithheld(own, carried?.withheld);
}

/** The checks that need only a record and its line, for one that is still in its archive. */
export async function checkRecord(record: Uint8Array, line: Uint8Array, verifier: Verifier) {
  const sealed = {
    record: { bytes: record, ...parseEnvelope(record) },
    line: { bytes: line, ...parseIndexLine(line) },
  };
  const examined = await examine(sealed, verifier);
  return [...examined.core, ...(await applyProfile(examined, verifier))];
}

/** Undefined where the profile needs nothing, or there is no checkpoint to prove it against. */
async function carriedFor(
  { record, profile }: Examined,
  source: BundleSource,
  { proof }: Evidence,
  verifier: Verifier,
): Promise<Carried | undefined> {
  const needs = record && profile?.needs?.(record);
  if (needs === undefined || proof.value === undefined) return undefined;
  const { openRelated } = await import('./related.ts');
  return openRelated(source, proof.value, needs, verifier);
}

async function checkTime(source: BundleSource, evidence: Evidence, { tsaRoots, crypto }: Verifier) {
  if (tsaRoots === undefined) return [];
  const { checkTimestamps } = await import('./timestamps/check-bundle.ts');
  return [await checkTimestamps(source, evidence, tsaRoots, crypto)];
}

function checkInstrumentCopy({ record, instrument }: Evidence): Outcome[] {
  const code = 'INSTRUMENT_COPY';
  if (record.value === undefined || instrument.bytes === undefined) return [];
  if (record.disclosure) return [failed(code, `A withheld record has no ${FILES.instrument}.`)];
  return instrument.problem === undefined && isSameJson(instrument.value, record.value.instrument)
    ? [passed(code, `${FILES.instrument} is the record's own instrument.`)]
    : [failed(code, `${FILES.instrument} differs from the instrument in the record.`)];
}

/** Whoever pins a root asks for the owner's word, and must not get `pass` for anything less. */
function checkRootApplies({ profile }: Examined, outcomes: readonly Outcome[], { root }: Verifier) {
  const code = 'DESK_ROOT';
  if (root === undefined || profile === undefined) return [];
  if (outcomes.some((one) => one.code === code)) return [];
  return [failed(code, "You pinned a Desk's root, and this record has no owner's signature.")];
}

function conclude(
  { record: { value: record }, key: { value: carried } }: Evidence,
  outcomes: readonly Outcome[],
  claims: readonly string[],
  verifier: Verifier,
): Verification {
  const verdict = verdictOf(outcomes);
  const pins = verifier.key ? [verifier.key] : (verifier.policy?.logs ?? []);
  const key = carried && {
    origin: carried.name,
    fingerprint: fingerprint(verifier.crypto.sha256, carried),
    pinned: pins.some((pin) => isSameKey(pin, carried)),
  };
  return {
    verdict,
    record: record ? { id: record.id, type: record.type } : null,
    claims: record ? [claimsOf(record), ...claims] : [],
    key: key ?? null,
    checks: outcomes.map(({ code, status, detail }) => ({ code, status, detail })),
    established: established(verdict, outcomes, key ?? null),
    notEstablished: notEstablished(verdict, outcomes, key ?? null, record),
  };
}
