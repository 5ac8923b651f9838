import { randomUUID } from 'node:crypto';
import { createReadStream, fstatSync } from 'node:fs';
import { chmod, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { OnrecordError } from '../../contract/error.ts';
import { linkTarget } from '../../platform/link-target.ts';
import { systemCode, unlessAbsent } from '../../platform/system-error.ts';

/** The whole heading, since a column that somebody has added cannot be exported again. */
const CSV_RUNS = new RegExp(
  '^case,epoch,model,status,input,target,reply,' +
    '((score|answer)_[^,\r\n]*,|"(score|answer)_([^"]|"")*",)*' +
    'error,input_tokens,cache_read_tokens,cache_write_tokens,output_tokens,reasoning_tokens,' +
    'cost_usd,record\r?\n',
);
const JSON_RUNS = /^\{"case":.*?,"epoch":\w+,"model":.*?,"status":/;
const HEAD_BYTES = 64 * 1024;

/** Runs can be exported again. Any other file may be the only copy of something. */
export async function requireReplaceable(path: string): Promise<void> {
  const existing = await stat(path).catch(() => undefined);
  if (existing?.isDirectory()) {
    throw new OnrecordError('BAD_ARGUMENT', `${path} is a folder.`, 'Give --out a file in it.');
  }
  if (existing === undefined && (await unlessAbsent(stat(dirname(path)))) === undefined) {
    const cause = `The file ${path} cannot be written: there is no such folder.`;
    throw new OnrecordError('BAD_FILE', cause, 'Make it, or give --out another name.');
  }
  if (!existing?.isFile() || existing.size === 0 || (await isStandardOutput(path))) return;
  const head = await text(createReadStream(path, { end: HEAD_BYTES }));
  if (CSV_RUNS.test(head) || JSON_RUNS.test(head)) return;
  const cause = `--out would replace ${path}, which is not an earlier export of runs.`;
  throw new OnrecordError('BAD_ARGUMENT', cause, 'Give another name, or remove that file.');
}

/** Writes the export of `id`. An earlier one at `path` is replaced only once the new is whole. */
export async function writeWhole(
  path: string,
  pieces: Iterable<string> | AsyncIterable<string>,
  id: string,
): Promise<void> {
  if (await isStandardOutput(path)) return writeOut(pieces);
  await requireReplaceable(path);
  const existing = await stat(path).catch(() => undefined);
  // A pipe or a device must be written to, and never replaced.
  if (existing && !existing.isFile()) return writeFile(path, pieces);
  // A link must stay one, and a private file must stay private.
  const target = await linkTarget(path);
  const partial = `${target}.${randomUUID().slice(0, 8)}.partial`;
  try {
    await writeFile(partial, pieces, { flag: 'wx', mode: existing?.mode });
    // The umask has had its say in the mode above.
    if (existing) await chmod(partial, existing.mode);
    await rename(partial, target);
  } catch (error) {
    await rm(partial, { force: true });
    if (systemCode(error) !== 'ENOENT') throw error;
    const cause = `The file ${path} cannot be written: there is no such folder.`;
    throw new OnrecordError('BAD_FILE', cause, `Make it, and run \`onrecord export ${id}\`.`);
  }
}

/** Opened by its name, it would lose what a shell appends to, and a socket cannot be opened. */
async function isStandardOutput(path: string): Promise<boolean> {
  const named = await stat(path, { bigint: true }).catch(() => undefined);
  if (!named?.ino) return false;
  const { dev, ino } = fstatSync(1, { bigint: true });
  return named.dev === dev && named.ino === ino;
}

async function writeOut(pieces: Iterable<string> | AsyncIterable<string>): Promise<void> {
  await pipeline(pieces, process.stdout, { end: false }).catch((error) => {
    if (systemCode(error) !== 'EPIPE') throw error;
  });
}
