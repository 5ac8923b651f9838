// A first skeleton, guessed from a repository's folders and manifests. The owner still reads it.
import { basename, join } from 'node:path';
import { isPlainPath } from '../../assurance/desk/skeleton.ts';
import { OnrecordError } from '../../contract/error.ts';
import { Line, MAX_BLOCKS, MAX_PATHS } from '../../contract/kinds/desk/work.ts';
import { git, repositoryRoot } from '../../platform/git.ts';
import { readBounded } from '../../platform/user-file.ts';
import { commandLine } from './command-line.ts';
import type { SkeletonDraft } from './proposals.ts';

/** Folders whose own folders are each a part of the project. */
const CONTAINERS = ['packages', 'apps', 'crates', 'services', 'libs'];
const PROSE = /(\.(md|mdx|rst|txt|adoc|png|jpe?g|gif|svg)|(^|\/)(LICEN[CS]E|NOTICE))$/i;

const TESTS_BY_MANIFEST = [
  ['Cargo.toml', 'cargo test'],
  ['go.mod', 'go test ./...'],
  ['pyproject.toml', 'pytest'],
  ['setup.py', 'pytest'],
  ['pom.xml', 'mvn test'],
  ['gradlew', './gradlew test'],
] as const;

export async function scanRepository(folder: string): Promise<SkeletonDraft> {
  const root = await repositoryRoot(folder);
  const files = new Set(await workingFiles(root));
  if (files.size === 0) {
    throw new OnrecordError('BAD_ARGUMENT', `${root} has no files yet.`, 'Scan it once it has.');
  }
  const ofRoot = await testCommand(root, '', files);
  const taken = new Set<string>();
  const blocks = [];
  for (const [part, inside] of partsOf([...files].sort())) {
    const own =
      part === '' || part === '.' ? undefined : await testCommand(root, `${part}/`, files);
    const command = own ? `${commandLine(['cd', part])} && ${own}` : ofRoot;
    const isProse = inside.every((file) => PROSE.test(file));
    blocks.push({
      name: freeName(part, taken),
      paths: part === '' ? inside : [part],
      receipts: command === undefined || isProse ? [] : [{ kind: 'test', command }],
    });
  }
  return { project: basename(root), blocks };
}

/** What `git add --all` would take. A repository inside this one ends in a slash. */
export async function workingFiles(root: string): Promise<string[]> {
  const listed = await git(root, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  return listed.split('\0').filter(Boolean);
}

/** The files of each folder that is to be a block. Those in no such folder are under ''. */
function partsOf(files: readonly string[]): Map<string, string[]> {
  const parts = new Map<string, string[]>();
  for (const file of files) {
    const folders = file.split('/').slice(0, -1);
    const depth = CONTAINERS.includes(folders[0] ?? '') ? 2 : 1;
    const part = folders.length < depth ? '' : folders.slice(0, depth).join('/');
    const inside = parts.get(part) ?? [];
    inside.push(file.replace(/\/$/, ''));
    parts.set(part, inside);
  }
  const loose = parts.get('') ?? [];
  const canName = (path: string) => isPlainPath(path) && Line.safeParse(path).success;
  const fits = parts.size <= MAX_BLOCKS && loose.length <= MAX_PATHS;
  const isNameable = [...parts.keys(), ...loose].filter(Boolean).every(canName);
  return fits && isNameable ? parts : new Map([['.', [...files]]]);
}

function freeName(part: string, taken: Set<string>): string {
  const words = basename(part)
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  const plain = words?.join('-').slice(0, 50) ?? (part.length > 1 ? 'folder' : 'root');
  const base = /^[a-z]/.test(plain) ? plain : `folder-${plain}`;
  let name = base;
  for (let count = 2; taken.has(name); count++) name = `${base}-${count}`;
  taken.add(name);
  return name;
}

async function testCommand(root: string, prefix: string, files: ReadonlySet<string>) {
  const textOf = async (name: string) =>
    files.has(prefix + name)
      ? readBounded(join(root, prefix, name), name)
          .then(String)
          .catch(() => '')
      : '';
  if (/"test"\s*:\s*"(?!echo )/.test(await textOf('package.json'))) {
    if (files.has('pnpm-lock.yaml')) return 'pnpm test';
    return files.has('yarn.lock') ? 'yarn test' : 'npm test';
  }
  if (/^test:/m.test(await textOf('Makefile'))) return 'make test';
  return TESTS_BY_MANIFEST.find(([manifest]) => files.has(prefix + manifest))?.[1];
}
