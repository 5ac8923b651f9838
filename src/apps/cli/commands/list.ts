import type { Entry } from '../../../archive/entry.ts';
import { selectLabelled } from '../../../archive/labels.ts';
import { jsonLines } from '../../../archive/manifest.ts';
import type { ArchiveReader, Selection } from '../../../archive/reader.ts';
import { BUILT_IN_KINDS } from '../../../contract/kinds/index.ts';
import { withdrawalKind } from '../../../contract/kinds/withdrawal.ts';
import type { CommonOptions } from '../action.ts';
import { withReader } from '../archive-access.ts';
import { oneLine, stream, tell } from '../terminal.ts';

interface Options extends CommonOptions, Selection {
  readonly label?: Record<string, string>;
  readonly limit?: number;
}

const UNLISTED =
  'The log is public, so a model that is not built in is "unlisted" there. `onrecord show ID` names it.';
const WITHDRAWN =
  'A withdrawn record keeps its line, and is among the `targets` of a withdrawal. Its content is gone.';

export async function run(options: Options): Promise<void> {
  await withReader(options, async (reader) => {
    let listed = 0;
    const notes = new Set<string>();
    for await (const page of chosen(reader, options)) {
      const chunk = options.json ? jsonLines(page) : page.map(row).join('');
      if (!(await stream(chunk))) return;
      listed += page.length;
      if (typeof chunk !== 'string') continue;
      if (/[=,]unlisted\b/.test(chunk)) notes.add(UNLISTED);
      if (page.some(({ line }) => line.type === withdrawalKind.type)) notes.add(WITHDRAWN);
    }
    for (const note of notes) tell(note);
    if (listed === 0 && !options.json) {
      tell(reader.log.size === 0 ? 'The archive has no records yet.' : noMatch(options));
    }
  });
}

async function* chosen(reader: ArchiveReader, options: Options): AsyncGenerator<Entry[]> {
  const { type, day, label: labels, limit } = options;
  const matching = selectLabelled(reader, { type, day, labels });
  if (limit === undefined) return yield* matching;
  const { log } = reader;
  if ((type ?? day ?? labels) === undefined) return yield* log.pages(Math.max(0, log.size - limit));
  const newest: Entry[] = [];
  for await (const page of matching) {
    newest.push(...page);
    if (newest.length > 2 * limit) newest.splice(0, newest.length - limit);
  }
  yield newest.slice(-limit);
}

function noMatch({ type }: Selection): string {
  const types = BUILT_IN_KINDS.map((kind) => kind.type);
  const hint =
    type === undefined || types.includes(type)
      ? ''
      : ` The built-in types are ${types.join(', ')}.`;
  return `No record matches.${hint}`;
}

function row({ line }: Entry): string {
  const time = line.loggedAt.slice(0, 19).replace('T', ' ');
  const facts = Object.entries(line.summary)
    .filter(([, value]) => value !== null)
    .map(([name, value]) => `${name}=${Array.isArray(value) ? value.join() : value}`);
  return `${oneLine(`${line.id}  ${time}  ${line.type}  ${facts.join(' ')}`)}\n`;
}
