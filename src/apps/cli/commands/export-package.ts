import { resolve } from 'node:path';
import { Keyring } from '../../../archive/keyring.ts';
import { proveEntry } from '../../../archive/open.ts';
import { writeWhole } from '../../../exchange/export/write-whole.ts';
import { exportPackage } from '../../../exchange/typed-standards/export-package.ts';
import type { CommonOptions } from '../action.ts';
import { withReader } from '../archive-access.ts';
import { count, oneLine, plain, printJson, stream, tell } from '../terminal.ts';

export interface Options extends CommonOptions {
  readonly out?: string;
  readonly registryUrl?: string;
}

export async function run({ out, registryUrl, ...options }: Options, id: string): Promise<void> {
  let related = 0;
  const { text, ...exported } = await withReader(options, async (reader) => {
    const entry = await reader.find(id);
    const logKey = await new Keyring(process.env).require(reader.key);
    const made = await exportPackage(reader, entry, logKey, {
      registryUrl,
      prove: (last) => proveEntry(reader, last, process.env),
      onRelated: () => related++,
    });
    return { id: entry.id, ...made };
  });
  if (out === undefined) await stream(plain(text));
  else {
    await writeWhole(out, [text], id);
    if (options.json) return printJson({ path: resolve(out), ...exported, related });
    tell(`Wrote ${oneLine(out)}`);
  }
  const others = related > 0 ? `, and ${count(related, 'record')} that its checks need` : '';
  tell(
    `It holds the whole record${others}.`,
    'Give readers its signer by another route, for `verify --key`:',
    exported.signer,
  );
}
