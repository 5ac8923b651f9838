// The releases that count: those whose commit the owner ratified. The log's key alone makes none.
import { rootOf } from '../../assurance/desk/authority.ts';
import { releaseOf } from '../../assurance/desk/state.ts';
import { parseEnvelope } from '../../contract/envelope.ts';
import type { Reference } from '../../contract/fields.ts';
import { fitKind } from '../../contract/kind.ts';
import { type ReleaseBody, releaseKind } from '../../contract/kinds/release.ts';
import { refuseLaterVersion } from '../../contract/later-release.ts';
import { notesIn, provedInNotes } from '../bundle-note.ts';
import type { DeskReader } from '../desk/reader.ts';

export const RELEASE_NOTES = 'refs/notes/onrecord-releases';
export const RULES_NOTES = 'refs/notes/onrecord-rules';

export interface Release extends Reference {
  readonly body: ReleaseBody;
}

export interface Releases {
  /** The oldest first. */
  readonly releases: readonly Release[];
  /** Why some of the evidence does not count. Each is a sentence. */
  readonly ignored: readonly string[];
}

/** With a root, the Desk's must be that one. */
export async function releasesAtDesk(desk: DeskReader, root?: string): Promise<Releases> {
  const state = await desk.read();
  if (root !== undefined && rootOf(state.authority) !== root) {
    return { releases: [], ignored: ["The Desk's root is not the one that you pinned."] };
  }
  const releases: Release[] = [];
  const ignored: string[] = [];
  for await (const page of desk.archive.select({ type: releaseKind.type })) {
    for (const entry of page) {
      const { id, sha256 } = entry.line;
      const body = bodyOf(await desk.archive.read(entry));
      const ruling = body && releaseOf(state, body.commit)?.ruling;
      if (body && ruling?.act === body.ratification.act.id) releases.push({ id, sha256, body });
      else ignored.push(`The owner did not ratify the release ${id}.`);
    }
  }
  return { releases, ignored };
}

export async function releasesInNotes(folder: string, root: string): Promise<Releases> {
  const blobs = (await notesIn(folder, RELEASE_NOTES)).map(({ blob }) => blob);
  const { proved, ignored } = await provedInNotes(folder, blobs, root);
  const releases = proved.flatMap(({ id, sha256, bytes }) => {
    const body = bodyOf(bytes);
    return body ? [{ id, sha256, body }] : [];
  });
  return {
    releases: releases.sort((a, b) => a.body.number - b.body.number),
    ignored: blobs.length > 0 ? ignored : [`No notes are here. Fetch ${RELEASE_NOTES}.`],
  };
}

function bodyOf(bytes: Uint8Array): ReleaseBody | undefined {
  const record = parseEnvelope(bytes).value;
  if (record?.type !== releaseKind.type) return undefined;
  // If it were passed over, its commit would count as a bypass and its number be given again.
  refuseLaterVersion([releaseKind], record);
  return fitKind(releaseKind, record).value?.body;
}
