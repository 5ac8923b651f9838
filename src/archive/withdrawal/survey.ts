import { OnrecordError } from '../../contract/error.ts';
import { type Labels, selectLabelled, unloggedWith } from '../labels.ts';
import type { ArchiveReader } from '../reader.ts';
import type { Remnant } from './erase.ts';
import { findingsIn } from './findings.ts';
import { findMentions, type Mentions } from './mentions.ts';
import { type Plan, planWithdrawal, type Request, requireReason } from './withdraw.ts';

/** What a person should see before a withdrawal: what it would destroy, and what it would leave. */
export interface Survey {
  /** It has no targets only where no record with the labels is logged. */
  readonly plan: Plan;
  /** Those of the targets' findings that would be left. */
  readonly findings: readonly string[];
  readonly mentions: Mentions | null;
  /** Records that have the labels, and that no withdrawal can name. */
  readonly unlogged: readonly Remnant[];
}

export interface SurveyRequest extends Request {
  /** Chooses the records in place of `ids`. */
  readonly labels?: Labels | undefined;
  /** Where records with those labels still wait to be sealed. */
  readonly unsealed?: readonly Remnant[] | undefined;
  readonly withFindings?: boolean | undefined;
  /** How to look for the records that quote the targets. Without it, none are looked for. */
  readonly scan?: Parameters<typeof findMentions>[2];
}

const UNLOGGED =
  'it has the labels, and is not in the log. Run `onrecord repair --log-unlogged`, and then ' +
  'withdraw again';

export async function survey(reader: ArchiveReader, request: SurveyRequest): Promise<Survey> {
  const { labels } = request;
  if (labels === undefined) return { ...(await surveyNamed(reader, request)), unlogged: [] };

  const reason = requireReason(request.reason);
  const ids: string[] = [];
  for await (const page of selectLabelled(reader, { labels }))
    ids.push(...page.map(({ id }) => id));
  // Before the log is followed again, so that a record sealed meanwhile is among these.
  const keys = await unloggedWith(reader, labels);
  const unlogged = [...keys.map((key) => ({ key, reason: UNLOGGED })), ...(request.unsealed ?? [])];
  if (ids.length > 0) return { ...(await surveyNamed(reader, { ...request, ids })), unlogged };
  if (unlogged.length === 0) {
    throw new OnrecordError(
      'NO_RECORD',
      'No record has these labels, so nothing was withdrawn.',
      'Check them with `onrecord list --label`. A withdrawn record has none: `onrecord recover` ' +
        'finishes earlier withdrawals, and says if a copy remains.',
    );
  }
  const plan: Plan = { reason, targets: [], revisions: new Set(), earlier: new Map() };
  return { plan, findings: [], mentions: null, unlogged };
}

async function surveyNamed(reader: ArchiveReader, request: SurveyRequest) {
  let plan = await planWithdrawal(reader, request);
  let findings = await findingsIn(reader, plan.targets);
  if (request.withFindings) {
    const ids = [...plan.targets.map(({ id }) => id), ...findings];
    const wider = await planWithdrawal(reader, { reason: plan.reason, ids, revisions: false });
    plan = { ...wider, revisions: plan.revisions };
    findings = [];
  }
  const mentions = request.scan ? await findMentions(reader, plan.targets, request.scan) : null;
  return { plan, findings, mentions };
}
