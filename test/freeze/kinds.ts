import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { relatedName } from '../../src/assurance/bundle-format.ts';
import { BUILT_IN_KINDS } from '../../src/contract/kinds/index.ts';
import { writeBundle } from '../../src/exchange/write-bundle.ts';
import { altered, bundleOf } from '../bundle.ts';
import { everyKind } from '../every-kind.ts';

const VERDICTS = { unknown: 'partial', later: 'unresolved', miscounted: 'fail' };

/** A bundle of every kind and of every verdict, and their archive. */
export async function writeKinds(out) {
  const keep = (path, files) => writeBundle(files, join(out, path));
  const { archive, ids, honestCopy } = await everyKind();
  const writer = await archive.open();
  const filesOf = async (id, withhold?) => {
    const entry = await writer.reader.find(id);
    return bundleOf({ writer, entry, env: archive.env, kinds: BUILT_IN_KINDS, withhold });
  };
  for (const [name, id] of Object.entries(ids)) {
    await keep(`${VERDICTS[name] ?? 'pass'}/${name}.zip`, await filesOf(id));
  }
  await keep('partial/withheld-debate.zip', await filesOf(ids.debate, ['turn:2']));
  await keep('partial/withheld-result.zip', await filesOf(ids.result, ['all']));
  const chat = await filesOf(ids.transcript);
  const changed = String(chat.get('record.json')).replace('sunny', 'rainy');
  await keep('fail/changed.zip', altered(chat, { 'record.json': changed }));
  const answer = await filesOf(ids.answer);
  await keep(
    'unresolved/incomplete.zip',
    altered(answer, { [relatedName(ids.review)]: undefined }),
  );
  await writer.close();
  cpSync(honestCopy, join(out, 'archive'), { recursive: true });
}
