import { execFile } from 'node:child_process';
import { OnrecordError } from '../contract/error.ts';
import { unconfigured } from './configuration.ts';
import type { Environment } from './home.ts';

export interface GitOptions {
  readonly env?: Environment;
  readonly input?: string;
  /** Ends git when it aborts. */
  readonly signal?: AbortSignal | undefined;
}

const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;

/** A hook sets the first three for its own repository. The last would let a ref swap a commit. */
const SETTLED = {
  GIT_DIR: undefined,
  GIT_WORK_TREE: undefined,
  GIT_INDEX_FILE: undefined,
  GIT_LITERAL_PATHSPECS: '1',
  GIT_NO_REPLACE_OBJECTS: '1',
};

/** What git prints, without its last newline. It rejects with git's own complaint. */
export function git(folder: string, args: readonly string[], options: GitOptions = {}) {
  const env = { ...unconfigured(process.env), ...SETTLED, ...options.env };
  const call = ['-C', folder, '-c', 'core.fsmonitor=false', ...args];
  return new Promise<string>((resolve, reject) => {
    const limits = { maxBuffer: MAX_OUTPUT_BYTES, signal: options.signal };
    const child = execFile('git', call, { env, ...limits }, (error, out, err) => {
      if (error === null) return resolve(out.replace(/\n$/, ''));
      const said = complaintIn(err) || `it exited with status ${error.code}`;
      const [cause, fix] =
        error.code === 'ENOENT'
          ? ['git is not installed.', 'Install it, and put it on the PATH.']
          : [`git ${args[0]} failed in ${folder}: ${said}`, 'Check the repository.'];
      reject(new OnrecordError('GIT_FAILED', cause, fix, { cause: error }));
    });
    child.stdin?.on('error', () => {}).end(options.input);
  });
}

/** Git's last line is often advice, or says only that a push failed. */
function complaintIn(stderr: string): string | undefined {
  const lines = stderr.split('\n').map((line) => line.trim());
  return lines.find((line) => /^(fatal:|! \[)/.test(line)) ?? lines.findLast(Boolean);
}

export function repositoryRoot(folder: string): Promise<string> {
  return git(folder, ['rev-parse', '--show-toplevel']);
}

/** The whole hash of the commit that a revision names. */
export async function resolveCommit(folder: string, revision: string): Promise<string> {
  await git(folder, ['rev-parse', '--git-dir']);
  const args = ['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`];
  return git(folder, args).catch(() => {
    const cause = `The repository at ${folder} has no commit "${revision.slice(0, 80)}".`;
    throw new OnrecordError('BAD_ARGUMENT', cause, 'Check the name, or fetch the commit first.');
  });
}

/** Null where the head is detached. */
export async function currentBranch(folder: string, options?: GitOptions): Promise<string | null> {
  return (await git(folder, ['branch', '--show-current'], options)) || null;
}

/** Null where there is no such ref. */
export function tipOf(folder: string, ref: string): Promise<string | null> {
  return git(folder, ['show-ref', '--verify', '--hash', ref]).catch(() => null);
}

/** A commit is its own ancestor. One that the repository lacks is nobody's. */
export function isAncestor(folder: string, earlier: string, later: string): Promise<boolean> {
  return git(folder, ['merge-base', '--is-ancestor', earlier, later]).then(
    () => true,
    () => false,
  );
}
