import type { ArchiveReader } from '../../archive/reader.ts';
import { adviceOn, problems } from '../../projections/queries/problems.ts';
import { coverage } from '../../projections/vectors/model.ts';
import { Views, type ViewsOptions } from '../../projections/views.ts';
import { type Examination, failure, ok, warning } from './finding.ts';

/** As any query would, it brings the tables up to the log, and rebuilds them if they are damaged. */
export async function* examineTables(reader: ArchiveReader, options: ViewsOptions): Examination {
  const views = await Views.open(reader, options);
  try {
    const { cursor } = await views.catchUp();
    yield ok(`Those at ${views.database.location} have followed the log to its end, at ${cursor}.`);
    const amiss = await problems(views);
    const { total, records } = amiss;
    if (records[0]) {
      yield failure(
        `Records that could not be read: ${total}. One is ${records[0].id}: ${records[0].problem}.`,
        adviceOn(amiss, 'Run `onrecord census`, and then `onrecord repair`.'),
      );
    }
    const { model, pending } = await coverage(views);
    if (model === null) return;
    if (pending === 0) yield ok(`Every conversation has its vectors, from ${model}.`);
    else yield warning(`Conversations with no vectors: ${pending}.`, 'Run `onrecord embed`.');
  } finally {
    await views.close();
  }
}
