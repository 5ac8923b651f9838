import { OnrecordError } from '../contract/error.ts';
import { FILES, REQUIRED_FILES } from './bundle-format.ts';
import { type BundleSource, notABundle } from './bundle-source.ts';
import { quotedPassage } from './wording.ts';

/** Alone, these make no bundle: people send them beside one. */
const SENT_ALONG: readonly string[] = [FILES.readme, FILES.key];

/** Steps into the one folder that holds everything, as after a bundle was unpacked and zipped. */
export function rootOfBundle(source: BundleSource): BundleSource {
  const folder = commonFolder([...source.files.keys()]);
  const root = folder === '' ? source : within(source, folder);
  if (REQUIRED_FILES.some((name) => !SENT_ALONG.includes(name) && root.files.has(name)))
    return root;
  throw notAtItsRoot([...source.files.keys()]);
}

/** It ends in a slash, or is empty. */
function commonFolder(names: readonly string[]): string {
  const parentOf = (path: string) => path.replace(/[^/]*\/?$/, '');
  let folder = parentOf(names[0] ?? '');
  for (const name of names) {
    while (!name.startsWith(folder)) folder = parentOf(folder);
  }
  return folder;
}

function within(source: BundleSource, folder: string): BundleSource {
  return {
    files: new Map([...source.files].map(([name, size]) => [name.slice(folder.length), size])),
    read: (name) => source.read(`${folder}${name}`),
  };
}

/** Mail and submission forms pack a bundle with other files, which no verdict would cover. */
function notAtItsRoot(names: readonly string[]): OnrecordError {
  const inner =
    names.find((name) => name.endsWith(`/${FILES.manifest}`))?.slice(0, -FILES.manifest.length) ??
    names.find((name) => /\.zip$/i.test(name));
  if (inner === undefined) {
    return notABundle(names.length === 0 ? 'it is empty' : `it has no ${FILES.manifest}`);
  }
  return new OnrecordError(
    'BAD_BUNDLE',
    `This is no bundle itself, but it holds ${quotedPassage(inner)}, which may be one.`,
    'Give that alone. If this is a zip, unpack it first.',
  );
}
