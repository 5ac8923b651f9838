import {
  type EventHoldDuration,
  GetBucketVersioningCommand,
  GetObjectLockConfigurationCommand,
} from '@aws-sdk/client-s3';
import { OnrecordError } from '../../../contract/error.ts';
import { toUtf8 } from '../../../log/bytes.ts';
import type { Protection, StoreReport } from '../../store.ts';
import type { Bucket } from './bucket.ts';
import type { Answer } from './failure.ts';

/** Written once. Every later probe is a put that must be refused, which leaves nothing behind. */
export const PROBE = '.probe';
const PROBE_BYTES = toUtf8('Writers try to overwrite this, to see that the store refuses.\n');
const NO_SUCH_ETAG = `"${'0'.repeat(32)}"`;

export async function probeBucket(bucket: Bucket): Promise<StoreReport> {
  const [refusal, versioning] = await Promise.all([checkConditions(bucket), isVersioned(bucket)]);
  const date = Date.parse(refusal.headers.date ?? '');
  const unversioned =
    `The bucket ${bucket.address.bucket} keeps no versions, so whatever is overwritten or ` +
    'deleted in it is gone. Turn its versioning on.';
  return {
    now: Number.isNaN(date) ? new Date() : new Date(date),
    warnings: versioning === false ? [unversioned] : [],
  };
}

export async function protectionOf(bucket: Bucket): Promise<Protection> {
  const [versioning, lock] = await Promise.all([isVersioned(bucket), lockOf(bucket)]);
  return { versioning, ...lock };
}

async function checkConditions(bucket: Bucket): Promise<Answer> {
  const create = async () => (await bucket.put(PROBE, PROBE_BYTES, { IfNoneMatch: '*' })).refusal;
  const taken = (await create()) ?? (await create());
  const outdated = taken && (await bucket.put(PROBE, PROBE_BYTES, { IfMatch: NO_SUCH_ETAG }));
  if (outdated?.refusal) return outdated.refusal;
  throw new OnrecordError(
    'STORE_FAILED',
    `The store at ${bucket.address.location} ignores ${taken ? 'If-Match' : 'If-None-Match'} on ` +
      "a put, so writers would overwrite each other's work.",
    'Use a service that has conditional writes, or a later release of this one.',
  );
}

/** A setting that these credentials may not read, or that the service does not have. */
function isUntold({ status, code }: Answer): boolean {
  return code === 'AccessDenied' || status === 405 || status === 501;
}

function isVersioned(bucket: Bucket): Promise<boolean | undefined> {
  const input = { Bucket: bucket.address.bucket };
  return bucket.send<boolean | undefined>(
    's3:GetBucketVersioning',
    async (client, options) =>
      (await client.send(new GetBucketVersioningCommand(input), options)).Status === 'Enabled',
    (answer) => (isUntold(answer) ? { result: undefined } : undefined),
  );
}

function daysOf({ Days = 0, Years = 0 }: EventHoldDuration = {}): number {
  return Days + 365 * Years;
}

type Lock = Omit<Protection, 'versioning'>;

function lockOf(bucket: Bucket): Promise<Lock> {
  const input = { Bucket: bucket.address.bucket };
  return bucket.send<Lock>(
    's3:GetBucketObjectLockConfiguration',
    async (client, options) => {
      const answer = await client.send(new GetObjectLockConfigurationCommand(input), options);
      const { ObjectLockEnabled, Rule } = answer.ObjectLockConfiguration ?? {};
      const { Mode, DefaultEventHold, ...period } = Rule?.DefaultRetention ?? {};
      // A rule may have a period, an event hold or both. A version stays for at least the longer.
      const days = Math.max(daysOf(period), daysOf(DefaultEventHold));
      const retention = Mode && { mode: Mode.toLowerCase(), days };
      return { objectLock: ObjectLockEnabled === 'Enabled', ...(retention && { retention }) };
    },
    (answer) => {
      if (answer.code.startsWith('ObjectLockConfigurationNotFound')) {
        return { result: { objectLock: false } };
      }
      return isUntold(answer) ? { result: { objectLock: undefined } } : undefined;
    },
  );
}
