// The rules history, from git. The build bakes it in, and a promotion seals it.
import * as z from 'zod/mini';
import { messageOf, OnrecordError } from '../../contract/error.ts';
import { Hex256, Token } from '../../contract/fields.ts';
import { Sources } from '../../contract/instrument.ts';
import { RULES_HEADING, type RulesHistory } from '../../contract/rules.ts';
import { git } from '../../platform/git.ts';

const Snapshot = z.object({ name: Token, snapshot: Hex256, sources: Sources });
export type Snapshot = z.infer<typeof Snapshot>;

/** One content that a file has had, with the commits that have it. An absent file is empty. */
export interface Version {
  readonly text: string;
  readonly commits: string[];
}

/** One snapshot a line. */
export function parseSnapshots(text: string): Snapshot[] {
  const lines = text.split('\n').filter((line) => line.trim() !== '');
  return lines.map((line) => Snapshot.parse(JSON.parse(line.trim())));
}

/** An instrument's last line is the one in force. */
export function inForce(snapshots: readonly Snapshot[]): Record<string, string> {
  return Object.fromEntries(snapshots.map(({ name, snapshot }) => [name, snapshot]));
}

export async function versionsOf(root: string, commit: string, path: string): Promise<Version[]> {
  const commits = (await git(root, ['rev-list', '--reverse', commit])).split('\n');
  const input = commits.map((one) => `${one}:${path}\n`).join('');
  const answers = await git(root, ['cat-file', '--batch-check=%(objectname)'], { input });

  const byBlob = new Map<string, string[]>();
  answers.split('\n').forEach((answer, at) => {
    const blob = answer.endsWith(' missing') ? '' : answer;
    if (!byBlob.has(blob)) byBlob.set(blob, []);
    byBlob.get(blob)?.push(commits[at] ?? '');
  });
  const versions: Version[] = [];
  for (const [blob, sharing] of byBlob) {
    versions.push({
      text: blob && (await git(root, ['cat-file', 'blob', blob])),
      commits: sharing,
    });
  }
  return versions;
}

/** `uncommitted` are known as snapshots, and are in force at no commit. */
export function historyOf(
  versions: readonly Version[],
  uncommitted: Snapshot[] = [],
): RulesHistory {
  const periods = versions.map(({ text, commits }) => ({ written: at(commits, text), commits }));
  const all = [...periods.flatMap(({ written }) => written), ...uncommitted];
  return {
    ...RULES_HEADING,
    snapshots: Object.fromEntries(all.map(({ snapshot, ...rest }) => [snapshot, rest])),
    periods: periods.map(({ written, commits }) => ({ inForce: inForce(written), commits })),
  };
}

function at([commit]: readonly string[], text: string): Snapshot[] {
  try {
    return parseSnapshots(text);
  } catch (error) {
    const why = error instanceof SyntaxError ? messageOf(error) : 'a line is not a snapshot';
    throw new OnrecordError(
      'BAD_FILE',
      `The file of snapshots cannot be read at the commit ${commit}: ${why}.`,
      'Each line must be {"name", "snapshot", "sources"}, in every commit that has the file.',
    );
  }
}
