import type { ExportFormat } from '../../exchange/export/text.ts';

/** The format that a file's name promises to whoever opens it, if it promises one. */
export function formatNamedBy(path = ''): ExportFormat | undefined {
  if (/\.csv$/i.test(path)) return 'csv';
  return /\.(jsonl?|ndjson)$/i.test(path) ? 'jsonl' : undefined;
}
