import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import yazl from 'yazl';
import { importFiles } from '../src/producers/importers/import-files.ts';
import { archiveLedger } from '../src/producers/importers/ledger.ts';
import { createPreparer } from '../src/producers/recorder/prepare.ts';
import { all, newArchive } from './archive.ts';
import { scratch } from './scratch.ts';

export const HEADER = {
  version: 2,
  status: 'success',
  eval: { task: 'sums', task_id: 'T', run_id: 'R', model: 'mockllm/model', config: {} },
  plan: { config: { temperature: 0.5 } },
};

/** One sample as Inspect logs it. */
export function inspectSample(id, fields = {}) {
  return {
    id,
    epoch: 1,
    input: 'One and one?',
    target: '2',
    messages: [
      { role: 'user', content: 'One and one?' },
      { role: 'assistant', content: 'Two.' },
    ],
    scores: { match: { value: 'I' } },
    ...fields,
  };
}

/** One line as lm-evaluation-harness logs it, where "B" is right. */
export function harnessLine(doc_id, reply, filter = 'strict') {
  const asked = { gen_args_0: { arg_0: `Question ${doc_id}?`, arg_1: { temperature: 0 } } };
  const scored = { filter, metrics: ['exact_match'], exact_match: Number(reply === 'B') };
  return JSON.stringify({ doc_id, target: 'B', arguments: asked, resps: [[reply]], ...scored });
}

export function saved(name, content, folder = scratch()) {
  const path = join(folder, name);
  writeFileSync(path, content);
  return path;
}

export function jsonLog(samples, header = HEADER) {
  return JSON.stringify({ ...header, samples }, null, 2);
}

/** `members` are pairs of a name and a value, text or bytes. */
export function zipOf(members, { compress = true, forceZip64Format = false } = {}) {
  const zip = new yazl.ZipFile();
  for (const [name, value] of members) {
    const isRaw = typeof value === 'string' || Buffer.isBuffer(value);
    const text = isRaw ? value : JSON.stringify(value);
    zip.addBuffer(Buffer.from(text), name, { compress, forceZip64Format });
  }
  zip.end({ forceZip64Format });
  return buffer(zip.outputStream);
}

export function memberOf(sample) {
  return [`samples/${sample.id}_epoch_${sample.epoch}.json`, sample];
}

/** An archive in memory. `run` imports paths into it, and `records` reads what it holds. */
export async function newImporter() {
  const archive = await newArchive();
  async function withWriter(use) {
    const writer = await archive.open();
    return use(writer).finally(() => writer.close());
  }

  async function run(paths, { screening, ...options } = {}) {
    const envelope = { runType: 'imported', producer: 'test' };
    return importFiles([paths].flat(), {
      prepare: await createPreparer({ env: {}, screening }),
      withLedger: (use) => withWriter((writer) => use(archiveLedger(writer, envelope))),
      ...options,
    });
  }

  const records = (type = 'transcript') =>
    withWriter(async ({ reader }) => {
      const entries = (await all(reader.select({ type }))).flat();
      return Promise.all(
        entries.map(async (entry) => ({
          ...JSON.parse(Buffer.from(await reader.read(entry))),
          sha256: entry.line.sha256,
        })),
      );
    });
  return { archive, run, records };
}
