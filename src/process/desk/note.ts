// The ratifications that travel with a repository, for a CI that cannot reach the Desk.
import { scopeOf } from '../../assurance/desk/receipt.ts';
import type { Envelope } from '../../contract/envelope.ts';
import { type Act, actKind } from '../../contract/kinds/desk/act.ts';
import { git } from '../../platform/git.ts';
import { notesIn, provedInNotes } from '../bundle-note.ts';
import { parseAct } from './chain.ts';
import type { Ratifications } from './coverage.ts';

export const NOTES_REF = 'refs/notes/onrecord';
/** A squash leaves a note behind on the old commit, so the latest notes on any are read too. */
const RECENT_NOTES = 20;
const NO_NOTES = `No notes are here. Write one with \`onrecord receipt note\`, and push and fetch ${NOTES_REF}.`;

/**
 * What the commit's own note and the latest others prove, under the newest skeleton among them.
 * Nothing counts while one of them cannot be read in full, since it may hold a newer skeleton.
 */
export async function ratificationsInNotes(
  folder: string,
  commit: string,
  root: string,
): Promise<Ratifications> {
  const blobs = await notesToRead(folder, commit);
  const { proved, ignored, undecided } = await provedInNotes(folder, blobs, root);
  const obstacles = await obstaclesAmong(folder, undecided);
  if (obstacles.length > 0) return { ...gather([]), ignored: [...ignored, ...obstacles] };
  const acts = proved.filter(({ type }) => type === actKind.type);
  return {
    ...gather(acts.map(({ id, bytes }) => parseAct(id, bytes))),
    ignored: blobs.length > 0 ? ignored : [NO_NOTES],
  };
}

/** Anyone can write such a note, so one that has been removed no longer stands in the way. */
async function obstaclesAmong(folder: string, blobs: ReadonlySet<string>): Promise<string[]> {
  const standing = blobs.size > 0 ? await notesIn(folder, NOTES_REF) : [];
  return standing
    .filter(({ blob }) => blobs.has(blob))
    .map(
      ({ commit }) =>
        `The note on ${commit} cannot be read in full, and may hold a newer skeleton. ` +
        'Install a later release of onrecord. If none wrote it, run ' +
        `\`git notes --ref=${NOTES_REF} remove ${commit}\`, and push that ref.`,
    );
}

async function notesToRead(folder: string, commit: string): Promise<string[]> {
  if ((await git(folder, ['for-each-ref', NOTES_REF])) === '') return [];
  const own = await git(folder, ['notes', `--ref=${NOTES_REF}`, 'list', commit]).catch(() => '');
  const log = ['log', `-${RECENT_NOTES}`, '--root', '--raw', '--no-abbrev', '--format=', NOTES_REF];
  const changes = (await git(folder, log)).matchAll(/^:\d+ \d+ \w+ (\w+) [AM]\t/gm);
  const recent = [...changes].slice(0, RECENT_NOTES).map(([, blob = '']) => blob);
  return [...new Set([own, ...recent])].filter(Boolean);
}

function gather(acts: readonly Envelope<Act>[]): Omit<Ratifications, 'ignored'> {
  const skeletons = acts.flatMap(({ id, body: { change, gesture } }) => {
    if (change.action !== 'ratify-skeleton' || gesture === null) return [];
    const { store_version, archive } = gesture.statement;
    return [{ act: id, version: store_version + 1, skeleton: change.facts.skeleton, archive }];
  });
  const [skeleton = null] = skeletons.sort((a, b) => b.version - a.version);
  const receipts = new Map<string, string>();
  for (const { id, body } of acts) {
    const candidate = body.change.action === 'ratify-receipt' && body.change.facts.candidate;
    // One SSH key can be the root of several Desks.
    if (candidate && body.gesture?.statement.archive === skeleton?.archive) {
      receipts.set(scopeOf(candidate), id);
    }
  }
  return { skeleton, receipts };
}
