import { modelLabel } from '../../../contract/model.ts';
import type { Outcome } from '../../../producers/runner/course.ts';
import type { Stop, Trouble } from '../../../producers/runner/stop.ts';
import { count, oneLine } from '../terminal.ts';
import { usd, whole } from './amounts.ts';
import { fixForFailure } from './failure-fix.ts';

const MAX_MESSAGE_LENGTH = 300;

function said({ failure }: Pick<Trouble, 'failure'>): string {
  return `(${failure.code}): ${oneLine(failure.message.slice(0, MAX_MESSAGE_LENGTH))}`;
}

export function describeTroubles(troubles: readonly Trouble[]): string[] {
  return troubles.flatMap((trouble) => [
    `${count(trouble.calls, 'call')} to ${oneLine(modelLabel(trouble.model))} failed ${said(trouble)}`,
    `${fixForFailure(trouble.failure.code)} A sealed run stands: --again makes a new plan.`,
  ]);
}

export function describeRefusal(stop: Extract<Stop, { reason: 'provider-refused' }>): string[] {
  const label = oneLine(modelLabel(stop.model));
  return [`The provider refused ${label} ${said(stop)}`, fixForFailure(stop.failure.code)];
}

function describeCap(capUsd: number, countedUsd: number, worstUsd: number): string[] {
  const cause =
    `The cap of ${usd(capUsd)} allows no further call: ${usd(countedUsd)} counts against it, ` +
    `and the next could cost ${usd(worstUsd)}.`;
  if (worstUsd <= capUsd) return [cause];
  return [cause, 'A lower --max-tokens makes that less, in a new plan.'];
}

export function describeStop(stop: Stop, outcome: Outcome, capUsd = 0): string[] {
  const { plan, sealed, runs, countedUsd } = outcome;
  const how = stop.reason === 'cost-cap' ? ' with a higher --max-cost' : '';
  const isOfTheRequest = stop.reason === 'provider-refused' && stop.failure.code === 'bad-request';
  return [
    ...(stop.reason === 'provider-refused' ? describeRefusal(stop) : []),
    ...(stop.reason === 'cost-cap' ? describeCap(capUsd, countedUsd, stop.worstUsd) : []),
    `The plan ${plan.id} has stopped, with ${whole(sealed)} of ${count(runs, 'run')} sealed.`,
    `Run the same command${how} to go on, or add --conclude to seal a result without the rest.`,
    ...(isOfTheRequest ? ['Another model or setting makes a new plan.'] : []),
  ];
}
