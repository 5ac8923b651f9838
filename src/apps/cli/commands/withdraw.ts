import type { Labels } from '../../../archive/labels.ts';
import { describeRemnant, type Remnant } from '../../../archive/withdrawal/erase.ts';
import { type SurveyRequest, survey } from '../../../archive/withdrawal/survey.ts';
import { requireReason, withdraw } from '../../../archive/withdrawal/withdraw.ts';
import { OnrecordError } from '../../../contract/error.ts';
import { Spool } from '../../../producers/recorder/spool.ts';
import { withdrawFromViews } from '../../../projections/withdrawal.ts';
import { locationOf, withReader, withWriter } from '../archive-access.ts';
import { canAsk, confirm, unconfirmed } from '../confirm.ts';
import { namedRecords } from '../named-records.ts';
import { count, print, printJson, tell, warn } from '../terminal.ts';
import { stepProgress } from '../views/steps.ts';
import { describeFindings, describeSurvey, summarizeSurvey } from '../views/withdrawal.ts';
import { type DatabaseOptions, viewsOptionsOf } from '../views-access.ts';

interface Options extends DatabaseOptions {
  readonly reason: string;
  readonly idsFrom?: string[];
  readonly label?: Labels;
  readonly yes?: boolean;
  readonly dryRun?: boolean;
  readonly scan: boolean;
  readonly revisions: boolean;
  readonly common?: boolean;
  readonly withFindings?: boolean;
}

const COPY_REMAINS = 1;
const UNREADABLE_CALL =
  'this spooled call is damaged, or from a later release, and may have the labels. ' +
  'Read it, and remove it if it must not be kept';

export async function run(options: Options, ids: string[]): Promise<number | undefined> {
  // The spool comes before the log, so that a call which is sealed meanwhile is found in one.
  const request = { ...requestOf(options, ids), unsealed: await spooledWith(options) };
  if (options.dryRun) {
    const found = await withReader(options, (reader) => survey(reader, request));
    if (options.json) printJson({ id: null, dryRun: true, ...summarizeSurvey(found) });
    else print(...describeSurvey(found), 'This was a dry run. Nothing was changed.');
    for (const remnant of found.unlogged) warn(describeRemnant(remnant));
    return;
  }
  if (!options.yes && !canAsk()) {
    throw unconfirmed('A withdrawal cannot be undone, and there is no terminal to ask at.');
  }

  return withWriter(options, { create: false }, async (writer) => {
    const found = await survey(writer.reader, request);
    const { plan } = found;
    if (!options.json) print(...describeSurvey(found));
    else if (!options.yes) tell(...describeSurvey(found));
    const fresh = plan.targets.length - plan.earlier.size;
    if (!options.yes && fresh > 0) await confirm(`Destroy ${count(fresh, 'record')} for ever?`);

    const withdrawn = await withdraw(writer, plan);
    const withdrawals = withdrawn.withdrawals.map(({ id }) => id);
    const remnants = [...withdrawn.remnants, ...found.unlogged];
    const databases = await withdrawFromViews(writer.reader, plan.targets, viewsOptionsOf(options));
    if (options.json) {
      const id = withdrawals[0] ?? null;
      printJson({ id, withdrawals, ...summarizeSurvey(found), remnants, databases });
    } else if (withdrawals.length > 0) {
      print(...withdrawals.map((id) => `Withdrawn by the record ${id}`));
      tell('Run `onrecord mirror` for each mirror. Bundles and other copies are out of reach.');
    }
    if (options.json && options.yes) describeFindings(found).forEach(warn);
    for (const remnant of remnants) warn(describeRemnant(remnant));
    for (const { database, reason } of databases) {
      warn(`The text may remain in the search index at ${database}. ${reason}`);
    }
    return remnants.length + databases.length > 0 ? COPY_REMAINS : undefined;
  });
}

async function spooledWith(options: Options): Promise<Remnant[]> {
  if (options.label === undefined) return [];
  const remnants: Remnant[] = [];
  for (const spool of await Spool.allOf(locationOf(options), process.env, warn)) {
    const { calls, unreadable } = await spool.findWith(options.label);
    const reason =
      `this spool has ${count(calls, 'call')} with the labels, which would be sealed later. ` +
      'Run `onrecord recover`, and then withdraw again';
    if (calls > 0) remnants.push({ key: spool.folder, reason });
    remnants.push(...unreadable.map((key) => ({ key, reason: UNREADABLE_CALL })));
  }
  return remnants;
}

function requestOf(options: Options, ids: string[]): SurveyRequest {
  const { revisions, withFindings, common, label: labels } = options;
  const reason = requireReason(options.reason);
  if (labels !== undefined && ids.length > 0) {
    const cause = 'Both ids and --label were given, which could mean either or both.';
    throw new OnrecordError('BAD_ARGUMENT', cause, 'Give one of the two. Nothing was withdrawn.');
  }
  const show = stepProgress();
  const onProgress = (done: number, total: number) =>
    show('Looking for records that quote them', done, total);
  const scan = options.scan ? { common, onProgress } : undefined;
  return { ids: namedRecords(ids, options.idsFrom), labels, reason, revisions, withFindings, scan };
}
