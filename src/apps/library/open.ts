import { locateArchive, openReader, openWriter } from '../../archive/open.ts';
import { OnrecordError } from '../../contract/error.ts';
import { BUILT_IN_KINDS } from '../../contract/kinds/index.ts';
import { anchorIfConfigured } from '../../exchange/anchoring/configured.ts';
import { configured } from '../../platform/configuration.ts';
import type { Environment } from '../../platform/home.ts';
import { createPreparer } from '../../producers/recorder/prepare.ts';
import { MIN_LENGTH } from '../../producers/screening/scan.ts';
import { OpenArchive } from './archive.ts';
import { registered } from './kind.ts';
import { throwMendable } from './mendable.ts';
import { requireKnown, requireText } from './options.ts';
import type { Archive, ArchiveOptions } from './types.ts';

const OPTIONS = ['location', 'readOnly', 'kinds', 'screening', 'env', 'onWarning'] as const;

/** Opens the archive at a location. On disk, a missing one is made, with its key. */
export async function openArchive(options?: string | ArchiveOptions): Promise<Archive>;
export async function openArchive(options: string | ArchiveOptions = {}, ...more: unknown[]) {
  if (more.length > 0) {
    const fix = 'Put the location among the options, as `location`.';
    throw new OnrecordError('BAD_ARGUMENT', 'openArchive takes one argument.', fix);
  }
  return open(typeof options === 'string' ? { location: options } : options).catch(throwMendable);
}

async function open(options: ArchiveOptions): Promise<Archive> {
  requireKnown('openArchive', options, OPTIONS);
  const { onWarning = emitWarning, kinds: ownKinds = [] } = options;
  const kinds = [...BUILT_IN_KINDS, ...registered(ownKinds).kinds];
  requireText('location', options.location);
  const env = await configured(options.env ?? process.env);
  const location = locateArchive(options.location, env, process.cwd());
  const setup = { kinds, ownKinds, env, onWarning };
  if (options.readOnly) {
    return new OpenArchive({ ...setup, reader: await openReader(location, env) });
  }

  const prepare = await preparerFor(options, env);
  const writer = await openWriter(location, {
    env,
    kinds,
    onWarning,
    companion: anchorIfConfigured,
    create: true,
    onCreated: ({ keyPath }) =>
      onWarning(`Made a new archive at ${location}. Back up its secret key, at ${keyPath}.`),
  });
  return new OpenArchive({ ...setup, reader: writer.reader, writing: { writer, prepare } });
}

function preparerFor({ screening = {} }: ArchiveOptions, env: Environment) {
  requireKnown('`screening`', screening, ['credentials', 'maskPersonal', 'secrets']);
  const { credentials, maskPersonal, secrets = [] } = screening;
  if (secrets.some((secret) => typeof secret !== 'string' || secret.trim().length < MIN_LENGTH)) {
    const cause = `A secret to screen for is missing, or shorter than ${MIN_LENGTH} characters.`;
    throw new OnrecordError('BAD_ARGUMENT', cause, 'Leave it out: it would match common words.');
  }
  const personal = maskPersonal ? 'mask' : 'ignore';
  return createPreparer({ env, screening: { credentials, personal }, secrets });
}

function emitWarning(text: string): void {
  process.emitWarning(text, 'onrecord');
}
