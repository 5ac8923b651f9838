import { OnrecordError } from '../../contract/error.ts';
import type { ExportFormat } from '../../exchange/export/text.ts';

/** The format that a file's name promises to whoever opens it, if it promises one. */
export function formatNamedBy(path = ''): ExportFormat | undefined {
  if (/\.csv$/i.test(path)) return 'csv';
  if (/\.(jsonl|ndjson)$/i.test(path)) return 'jsonl';
  if (!/\.(json|tsv|xlsx?|ods|parquet|gz|zip)$/i.test(path)) return undefined;
  const cause = `Runs are written as CSV or JSON Lines, and the name ${path} promises something else.`;
  throw new OnrecordError('BAD_ARGUMENT', cause, 'End the name in .jsonl or .csv.');
}
