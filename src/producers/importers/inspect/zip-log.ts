import { type Fields, fieldsOf, listOf } from '../fields.ts';
import { type Damage, type Glance, type Input, type Item, isDamage } from '../importer.ts';
import { MAX_PIECES, MAX_VALUE_BYTES, TOO_LARGE, TOO_LONG, weightOf } from '../input/limits.ts';
import type { Log } from './log.ts';

const HEADER = 'header.json';
/** Written before any sample. It is all that a run which crashed has of a header. */
const START = '_journal/start.json';
const CONFIG_UPDATE = /^_journal\/config_updates\/.*\.json$/;
/** They hold nothing but what is in the samples and the header, or follows from it. */
const DERIVED = /^(_journal\/.*|summaries\.json|reductions\.json|.*\/)$/s;
/** A sample's id may hold a slash, so a sample in chunks is told by how its members' names end. */
const PIECE =
  /^(samples\/.*_epoch_\d+)\/(sample|metadata|skeleton|(?:messages|events|calls|attachments)\/(?:\d+|stats|uuids))\.json$/s;
const SAMPLE = /^samples\/.*\.json$/s;

export function isZipLog({ members }: Glance): boolean {
  return members.includes(HEADER) || members.includes(START);
}

export async function openZipLog(input: Input): Promise<Log> {
  const { members } = input.glance;
  const remarks: Log['remarks'][number][] = [];
  async function read(name: string): Promise<unknown> {
    const item = await input.member(name);
    if (!isDamage(item)) return item.value;
    remarks.push(item);
    return undefined;
  }

  let header = members.includes(HEADER) ? await read(HEADER) : undefined;
  if (header === undefined) {
    const updates = members.filter((name) => CONFIG_UPDATE.test(name));
    const config_updates = await Promise.all(updates.map(read));
    header = { status: 'started', ...fieldsOf(await read(START)), config_updates };
  }
  const strangers = members.filter(
    (name) => name !== HEADER && !SAMPLE.test(name) && !DERIVED.test(name),
  );
  if (strangers.length > 0) {
    const names = strangers.slice(0, 5).join(', ') + (strangers.length > 5 ? ' and more' : '');
    remarks.push({ notice: `These members are no samples, and are not sealed: ${names}.` });
  }
  return { header: fieldsOf(header), remarks, samples: () => readSamples(input) };
}

async function* readSamples(input: Input): AsyncGenerator<Item | Damage> {
  const { members } = input.glance;
  const chunked = new Map<string, string[]>();
  for (const name of members) {
    const [, folder, piece] = PIECE.exec(name) ?? [];
    if (folder !== undefined && piece !== undefined) {
      const pieces = chunked.get(folder) ?? [];
      pieces.push(piece);
      chunked.set(folder, pieces);
    } else if (SAMPLE.test(name)) {
      yield await input.member(name);
    }
  }
  const names = new Set(members);
  for (const [folder, pieces] of chunked) {
    if (!names.has(`${folder}.json`)) yield await joinChunks(input, folder, pieces);
  }
}

/** Puts a sample together from a shell and four sequences, each cut into chunks named by index. */
async function joinChunks(input: Input, folder: string, pieces: string[]): Promise<Item | Damage> {
  const position = `${folder}/sample.json`;
  const chunks = pieces.filter((piece) => /\d$/.test(piece) || piece === 'metadata');
  const size = chunks.reduce((sum, piece) => sum + input.sizeOf(`${folder}/${piece}.json`), 0);
  if (size > MAX_VALUE_BYTES) return { position, problem: TOO_LARGE };
  const read = new Map<string, unknown>();
  let weight = 0;
  for (const piece of ['sample', ...chunks]) {
    const item = await input.member(`${folder}/${piece}.json`);
    if (isDamage(item)) return item;
    weight += weightOf(item.value);
    if (weight > MAX_VALUE_BYTES) return { position, problem: TOO_LARGE };
    read.set(piece, item.value);
  }
  const sequence = (name: string) =>
    chunks
      .filter((piece) => piece.startsWith(`${name}/`))
      .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }))
      .flatMap((piece) => listOf(read.get(piece)));

  const { message_refs, ...shell }: Fields = fieldsOf(read.get('sample'));
  const pool = sequence('messages');
  const messages = messagesFrom(pool, listOf(message_refs));
  if (typeof messages === 'string') return { position, problem: messages };
  const value = {
    ...shell,
    messages,
    metadata: read.get('metadata'),
    events: sequence('events'),
    events_data: { messages: pool, calls: sequence('calls') },
    attachments: { ...sequence('attachments') },
  };
  return { position, value };
}

/** Gives the problem where the ranges, which may repeat, add up to more than a sample may hold. */
function messagesFrom(pool: readonly unknown[], ranges: readonly unknown[]): unknown[] | string {
  const slices: unknown[][] = [];
  let weight = 0;
  let count = 0;
  for (const range of ranges) {
    const slice = pool.slice(...listOf(range).slice(0, 2).map(Number));
    weight += weightOf(slice);
    count += slice.length;
    if (weight > MAX_VALUE_BYTES) return TOO_LARGE;
    if (count > MAX_PIECES) return TOO_LONG;
    slices.push(slice);
  }
  return slices.flat();
}
