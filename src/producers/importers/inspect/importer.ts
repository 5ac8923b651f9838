import { isFields } from '../../../contract/json.ts';
import { listOf } from '../fields.ts';
import type { Glance, Importer, Input } from '../importer.ts';
import { MAX_VALUE_BYTES, TOO_LARGE, weightOf } from '../input/limits.ts';
import { Misshapen, mapItem, refuseIfTooLong } from '../mapping.ts';
import { accountOf } from './account.ts';
import { identifier } from './identity.ts';
import { openJsonLog } from './json-log.ts';
import { runOf } from './run.ts';
import { captureOf, upgraded } from './sample.ts';
import { isZipLog, openZipLog } from './zip-log.ts';

/** Inspect writes 2. Some of its builds wrote 3, which differs only in where it pools messages. */
const LATEST_VERSION = 3;

/** The logs of Inspect (`inspect_ai`), in either of its containers. */
export const inspectImporter: Importer = {
  title: 'Inspect logs (.eval and .json)',
  recognises: (glance) => isZipLog(glance) || isJsonLog(glance),

  async *read(input: Input) {
    const log = await (input.glance.layout === 'zip' ? openZipLog : openJsonLog)(input);
    yield* log.remarks;
    if (!isFields(log.header.eval)) {
      yield { position: 'the header', problem: 'is missing, so no sample can be told apart' };
      return;
    }
    if (Number(log.header.version) > LATEST_VERSION) {
      const problem = `has a later version than ${LATEST_VERSION}, and needs a later release of onrecord`;
      yield { position: 'the header', problem };
      return;
    }
    const run = runOf(log.header);
    yield { header: run.header };
    yield { account: accountOf(log.header, run) };
    if (run.epochs > 1) {
      yield { notice: "Each epoch's scores are sealed, and not each sample's reduction of them." };
    }
    if (isFields(log.header.error)) {
      yield {
        notice: "The run's error is not sealed, since it can quote a sample. A sample's own is.",
      };
    }

    const identify = identifier(run);
    for await (const item of log.samples()) {
      yield mapItem(item, ({ position, value }) => {
        if (!isSample(value)) throw new Misshapen('is not a sample, since it has no id');
        refuseIfTooLong(value.input);
        refuseIfTooLong(value.messages);
        const sample = upgraded(value, run);
        // One attachment can stand in any number of places.
        if (weightOf([sample.input, sample.messages]) > MAX_VALUE_BYTES)
          throw new Misshapen(TOO_LARGE);
        const slot = { arm: run.model, case: sample.id };
        return { ...identify(sample), slot, capture: captureOf(sample, run, position) };
      });
    }
  },
};

function isJsonLog({ values: [log] }: Glance): boolean {
  if (!isFields(log)) return false;
  if (isFields(log.eval)) return typeof log.eval.task === 'string' || 'run_id' in log.eval;
  // A tool that reorders keys can put the header out of sight, behind the samples.
  const [first] = listOf(log.samples);
  return isSample(first) && 'epoch' in first && 'target' in first;
}

function isSample(value: unknown): value is Record<string, unknown> {
  return isFields(value) && ['string', 'number', 'bigint'].includes(typeof value.id);
}
