import { atOnce } from '../../archive/at-once.ts';
import { messageOf } from '../../contract/error.ts';
import { BUILD } from '../../platform/build.ts';
import { randomHex } from '../../platform/crypto.ts';
import { Slots } from '../../platform/slots.ts';
import { type Finding, Tally } from '../screening/findings.ts';
import type { Capture } from './capture.ts';
import { Destination, type DestinationOptions, type Notice, type Totals } from './destination.ts';
import { type Caller, capturePassage, type Passage } from './passage.ts';
import { createPreparer, type Screening } from './prepare.ts';
import type { Unsealed } from './spool.ts';
import { readTraces, type TraceBatch, type TraceReceipt } from './traces.ts';

export interface RecorderOptions extends DestinationOptions {
  readonly screening?: Screening | undefined;
}

export interface Report extends Totals {
  readonly findings: readonly Finding[];
}

/** Maps, screens and seals what the proxy saw. Each promise resolves once that is on disk. */
export interface Recorder {
  /** A call that nothing would take is warned of and counted, and does not reject. */
  recordCall(passage: Passage): Promise<void>;
  recordTraces(batch: TraceBatch & Caller): Promise<TraceReceipt>;
  isUp(): Promise<boolean>;
  close(): Promise<Report>;
}

/** Past this a disk is no faster, and each open file delays the look-up of the upstream's name. */
const MAX_DELIVERIES = 128;
const TOO_DEEP = 'In the record of a call, a note replaces a value that nests too deeply.';

export async function openRecorder(
  options: RecorderOptions,
  notify: (notice: Notice) => void,
): Promise<Recorder> {
  const prepare = await createPreparer(options);
  const destination = await Destination.open(options, notify);
  const deliveries = new Slots(MAX_DELIVERIES);
  const tally = new Tally();
  let lost = 0;

  async function record(origin: Unsealed['origin'], capture: () => Capture, { secrets }: Caller) {
    const made = { version: 1, createdAt: new Date().toISOString(), commit: BUILD.commit } as const;
    await deliveries.take();
    try {
      const { body, findings, isTooDeep } = prepare(capture(), secrets);
      tally.add(findings);
      if (isTooDeep) notify({ type: 'warning', text: TOO_DEEP });
      await destination.deliver({ ...made, origin, body });
    } finally {
      deliveries.release();
    }
  }

  return {
    async recordCall(passage) {
      try {
        await record(['call', randomHex(16)], () => capturePassage(passage), passage);
      } catch (error) {
        lost += 1;
        const text = `A call is lost, since it could not be sealed or spooled: ${messageOf(error)}`;
        notify({ type: 'warning', text });
      }
    },
    async recordTraces(batch) {
      const read = await readTraces(batch);
      if ('refused' in read) return read;
      const { samples, ...receipt } = read;
      const labels = Object.keys(batch.labels).length > 0 ? batch.labels : undefined;
      try {
        await atOnce(
          samples,
          () => 0,
          ({ origin, capture }) => {
            const labelled = {
              ...capture,
              ...(labels && { labels: { ...capture.labels, ...labels } }),
            };
            // The id that an import gives the same span, so that neither it nor a retry adds one.
            return record(['sample', 0, ...origin], () => labelled, batch);
          },
        );
        return receipt;
      } catch (error) {
        notify({ type: 'warning', text: `An export of traces was refused: ${messageOf(error)}` });
        return { refused: 'unavailable' };
      }
    },
    isUp: () => destination.isUp(),
    close: async () => ({ ...(await destination.close()), lost, findings: tally.findings }),
  };
}
