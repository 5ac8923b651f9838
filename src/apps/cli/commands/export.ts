import { resolve } from 'node:path';
import { OnrecordError } from '../../../contract/error.ts';
import { type ExportFormat, exportResult, exportResultTo } from '../../../exchange/export/text.ts';
import { withReader } from '../archive-access.ts';
import { formatNamedBy } from '../runs-format.ts';
import { oneLine, plain, printJson, stream, tell } from '../terminal.ts';
import type { Options as PackageOptions } from './export-package.ts';

interface Options extends PackageOptions {
  readonly format?: ExportFormat | 'typed-standards';
}

export async function run(options: Options, id: string): Promise<void> {
  const { out, json, registryUrl } = options;
  const format = options.format ?? formatNamedBy(out) ?? (json ? 'jsonl' : 'csv');
  const isPackage = format === 'typed-standards';
  if (registryUrl !== undefined && !(isPackage && /^https:\/\/\S+$/.test(registryUrl))) {
    const cause = '--registry-url takes an https URL, and goes with --format typed-standards.';
    const fix =
      'Give it as in https://example.org/.well-known/typed-publisher.json, or leave it out.';
    throw new OnrecordError('BAD_ARGUMENT', cause, fix);
  }
  if (isPackage) return (await import('./export-package.ts')).run(options, id);
  await withReader(options, async (reader) => {
    if (out !== undefined) {
      await exportResultTo(reader, id, out, format);
      return json ? printJson({ path: resolve(out), format }) : tell(`Wrote ${oneLine(out)}`);
    }
    for await (const row of exportResult(reader, id, format)) {
      const shown = process.stdout.isTTY ? plain(row.replace(/\r\n$/, '\n')) : row;
      if (!(await stream(shown))) return;
    }
  });
}
