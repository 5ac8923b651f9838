import { damaged } from '../../archive/damage.ts';
import type { Entry } from '../../archive/entry.ts';
import { requireHeld } from '../../archive/holding.ts';
import type { ArchiveReader } from '../../archive/reader.ts';
import { type Envelope, parseEnvelope } from '../../contract/envelope.ts';
import { OnrecordError } from '../../contract/error.ts';
import { fitKind } from '../../contract/kind.ts';
import { BUILT_IN_KINDS } from '../../contract/kinds/index.ts';
import { planKind } from '../../contract/kinds/plan/plan.ts';
import { type Result, resultKind } from '../../contract/kinds/result.ts';
import { refuseLaterVersion } from '../../contract/later-release.ts';
import type { Parsed } from '../../contract/shape.ts';
import { UNKNOWN_USAGE, type Usage } from '../../contract/usage.ts';
import { readRun } from '../../scoring/measures.ts';
import { type Gist, gistOf, NO_GIST } from './gist.ts';
import {
  importedPlaces,
  ownPlace,
  type Place,
  type Places,
  plannedPlaces,
  unknownPlaces,
} from './places.ts';

/** How many records are fetched at once. */
const READ_AHEAD = 8;

type Absence = 'withdrawn' | 'never-made' | 'not-in-mirror';

export interface RunRow extends Place, Gist {
  readonly status: 'done' | 'failed' | Absence;
  /** As the result recorded them, by measure. Null where the run is unscored. */
  readonly scores: Readonly<Record<string, number | null>>;
  readonly usage: Usage;
  readonly costUsd: number | null;
  readonly record: string | null;
}

export interface ResultTable {
  readonly measures: readonly string[];
  /** One for each run, in the result's order. Records are read as the rows are taken. */
  readonly rows: AsyncIterable<RunRow>;
}

/** `id` is a result's, or the start of one. */
export async function openResultTable(reader: ArchiveReader, id: string): Promise<ResultTable> {
  const entry = await reader.find(id);
  if (entry.line.type !== resultKind.type) {
    const cause = `The record ${entry.id} is a ${entry.line.type}, and not a result.`;
    throw new OnrecordError(
      'BAD_ARGUMENT',
      cause,
      '`onrecord list --type result` shows the results.',
    );
  }
  const { body } = readable(
    entry,
    fitKind(resultKind, envelopeOf(entry, await reader.read(entry))),
  );
  const places = await placesIn(reader, body);
  return { measures: body.measures.map(({ name }) => name), rows: rowsOf(reader, body, places) };
}

async function placesIn(reader: ArchiveReader, { plan, imported }: Result): Promise<Places> {
  if (imported !== undefined) return importedPlaces(imported);
  const record = await recordOf(reader, plan?.id ?? null);
  const fitted = typeof record === 'string' ? undefined : fitKind(planKind, record).value;
  return fitted === undefined ? unknownPlaces : plannedPlaces(fitted.body);
}

async function* rowsOf(
  reader: ArchiveReader,
  result: Result,
  places: Places,
): AsyncGenerator<RunRow> {
  async function rowAt(place: number, id: string | null): Promise<RunRow> {
    const run = await recordOf(reader, id);
    const gist = typeof run === 'string' ? NO_GIST : gistOf(run);
    const reading = typeof run === 'string' ? undefined : readRun(run);
    const outcome = gist.error === null ? 'done' : 'failed';
    return {
      ...places(place),
      ...(result.imported && typeof run !== 'string' && ownPlace(run)),
      status: typeof run === 'string' ? run : outcome,
      ...gist,
      scores: Object.fromEntries(
        result.measures.map(({ name, values }) => [name, values[place] ?? null]),
      ),
      usage: reading?.usage ?? UNKNOWN_USAGE,
      costUsd: reading?.costUsd ?? null,
      record: id,
    };
  }

  for (let start = 0; start < result.runs.length; start += READ_AHEAD) {
    const ids = result.runs.slice(start, start + READ_AHEAD);
    yield* await Promise.all(ids.map((id, offset) => rowAt(start + offset, id)));
  }
}

async function recordOf(reader: ArchiveReader, id: string | null): Promise<Envelope | Absence> {
  if (id === null) return 'never-made';
  const entry = await reader.lookUp(id);
  if (entry === undefined)
    throw damaged(reader.store, `a result names ${id}, which is not in the log`);
  const holding = await reader.holding(entry);
  if (holding.state === 'withdrawn') return 'withdrawn';
  if (holding.state === 'unchosen') return 'not-in-mirror';
  return envelopeOf(entry, requireHeld(reader.store, entry, holding));
}

function envelopeOf(entry: Entry, bytes: Uint8Array): Envelope {
  const record = readable(entry, parseEnvelope(bytes));
  refuseLaterVersion(BUILT_IN_KINDS, record);
  return record;
}

function readable<T>({ id }: Entry, { value, problem }: Parsed<T>): T {
  if (problem === undefined) return value;
  const fix = 'It may have been made by a later release. `onrecord show` prints it as it is.';
  throw new OnrecordError('BAD_RECORD', `The record ${id} cannot be read: ${problem}.`, fix);
}
