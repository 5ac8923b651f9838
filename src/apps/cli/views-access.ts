import { adviceOn, problems } from '../../projections/queries/problems.ts';
import { Views, type ViewsOptions } from '../../projections/views.ts';
import type { CommonOptions } from './action.ts';
import { withReader } from './archive-access.ts';
import { count, warn } from './terminal.ts';
import { stepProgress } from './views/steps.ts';

export interface DatabaseOptions extends CommonOptions {
  readonly database?: string;
}

export function viewsOptionsOf({ database }: DatabaseOptions): ViewsOptions {
  const show = stepProgress();
  return { env: process.env, database, onProgress: (done, total) => show('Indexing', done, total) };
}

/** By default a command looks at the log once, so that all of its answers are of one moment. */
export function withViews<T>(
  options: DatabaseOptions,
  use: (views: Views) => Promise<T>,
  { maxAgeMs } = { maxAgeMs: Number.POSITIVE_INFINITY },
): Promise<T> {
  return withReader(options, async (reader) => {
    const views = await Views.open(reader, { ...viewsOptionsOf(options), maxAgeMs });
    try {
      return await use(views);
    } finally {
      await views.close();
    }
  });
}

/** Resolves to whether there was anything to warn of. */
export async function warnOfProblems(views: Views): Promise<boolean> {
  const amiss = await problems(views);
  const { total, records } = amiss;
  if (records[0] === undefined) return false;
  const { id, problem } = records[0];
  warn(
    `This leaves out ${count(total, 'record')} that cannot be read, such as ${id}: ${problem}. ` +
      adviceOn(amiss, 'Run `onrecord census`.'),
  );
  return true;
}
