import { resolve } from 'node:path';
import type * as z from 'zod/mini';
import type { Entry } from '../../archive/entry.ts';
import { selectLabelled } from '../../archive/labels.ts';
import { proveEntry } from '../../archive/open.ts';
import type { ArchiveReader } from '../../archive/reader.ts';
import type { ArchiveWriter } from '../../archive/writer.ts';
import { type Envelope, parseEnvelope } from '../../contract/envelope.ts';
import { messageOf, OnrecordError } from '../../contract/error.ts';
import type { Kind as RecordKind } from '../../contract/kind.ts';
import { transcriptKind } from '../../contract/kinds/transcript.ts';
import { fit } from '../../contract/shape.ts';
import { bundleFiles } from '../../exchange/build-bundle.ts';
import { Withholder } from '../../exchange/withholding/withholder.ts';
import { writeBundle } from '../../exchange/write-bundle.ts';
import { formatVerifierKey } from '../../log/note.ts';
import type { Environment } from '../../platform/home.ts';
import type { Preparer } from '../../producers/recorder/prepare.ts';
import { recordingMiddleware } from '../../producers/recorder/sdk/middleware.ts';
import type { Recording } from '../../producers/recorder/sdk/recording.ts';
import type { Kind } from './kind.ts';
import { throwMendable } from './mendable.ts';
import { requireKnown, requireText, requireTextLabels } from './options.ts';
import type {
  Archive,
  BundleOptions,
  ListOptions,
  MiddlewareOptions,
  SealOptions,
  TranscriptInput,
} from './types.ts';

const TRANSCRIPT_FIELDS = [
  'source',
  'messages',
  'model',
  'usage',
  'startedAt',
  'endedAt',
  'finishReason',
  'error',
  'costUsd',
  'tools',
  'settings',
  'labels',
  'targets',
  'scores',
] as const;

interface Setup {
  readonly reader: ArchiveReader;
  readonly writing?: { readonly writer: ArchiveWriter; readonly prepare: Preparer };
  /** The built-in ones, and those made from `ownKinds`. */
  readonly kinds: readonly RecordKind[];
  readonly ownKinds: readonly Kind[];
  readonly env: Environment;
  onWarning(text: string): void;
}

export class OpenArchive implements Archive {
  readonly location: string;
  readonly key: string;
  readonly #setup: Setup;
  readonly #recordings = new Set<Recording>();
  #closing: Promise<void> | undefined;

  constructor(setup: Setup) {
    this.#setup = setup;
    this.location = setup.reader.store.location;
    this.key = formatVerifierKey(setup.reader.key);
  }

  async seal<Body>(kind: Kind<Body>, body: Body, options?: SealOptions) {
    if (this.#setup.ownKinds.includes(kind)) return this.#seal('library', kind.type, body, options);
    const cause = 'The archive was not opened with this kind.';
    throw new OnrecordError('UNKNOWN_TYPE', cause, 'Give it to openArchive, among `kinds`.');
  }

  async sealTranscript(transcript: TranscriptInput, options?: SealOptions) {
    requireKnown('a transcript', transcript, TRANSCRIPT_FIELDS);
    requireTextLabels(transcript.labels);
    const { prepare } = this.#writing();
    let body: unknown;
    try {
      body = prepare(transcript).body;
    } catch (cause) {
      // Every other capture is ours, and typed. This one may come from plain JavaScript.
      if (!(cause instanceof TypeError)) throw cause;
      const message = 'The transcript was refused: one of its fields has the wrong type.';
      throw new OnrecordError('BAD_RECORD', message, 'See `TranscriptInput`.', { cause });
    }
    return this.#seal('library', transcriptKind.type, body, options);
  }

  middleware(options: MiddlewareOptions = {}): ReturnType<Archive['middleware']> {
    requireKnown('middleware', options, ['labels', 'strict', 'onError']);
    const { labels, strict = false, onError } = options;
    requireTextLabels(labels);
    const { prepare } = this.#writing();
    const warn = (error: unknown) =>
      this.#setup.onWarning(`A model call was not recorded: ${messageOf(error)}`);
    return recordingMiddleware({
      seal: (capture, secrets) =>
        this.#seal('middleware', transcriptKind.type, prepare(capture, secrets).body),
      labels,
      strict,
      onError: onError ?? warn,
      open: this.#recordings,
    });
  }

  async read<Body>(id: string, own?: Kind<Body>) {
    const reader = this.#reader();
    const entry = await reader.find(id).catch(throwMendable);
    const bytes = await reader.read(entry).catch(throwMendable);
    const { value: record, problem = own && record && misfit(own, record) } = parseEnvelope(bytes);
    if (problem === undefined) return { line: entry.line, bytes, record: record as Envelope<Body> };
    const cause = `The record ${entry.id} is not what was asked for: ${problem}.`;
    throw new OnrecordError('BAD_RECORD', cause, 'Read it with no kind to see what it is.');
  }

  async *list(selection: ListOptions = {}) {
    requireKnown('list', selection, ['type', 'day', 'labels']);
    requireTextLabels(selection.labels);
    const reader = this.#reader();
    if (selection.day !== undefined && !/^\d{4}-\d\d-\d\d$/.test(selection.day)) {
      throw new OnrecordError('BAD_ARGUMENT', 'That is not a day.', 'Give it as YYYY-MM-DD.');
    }
    try {
      await reader.log.follow();
      for await (const page of selectLabelled(reader, selection)) {
        for (const entry of page) yield entry.line;
      }
    } catch (error) {
      throwMendable(error);
    }
  }

  async bundle(id: string, path: string, options: BundleOptions = {}): Promise<void> {
    requireKnown('bundle', options, ['withhold']);
    const { withhold } = options;
    const reader = this.#reader();
    try {
      const withholder = withhold === undefined ? undefined : new Withholder(withhold);
      const entry = await reader.find(id);
      if (!reader.isPublished(entry)) await this.#setup.writing?.writer.publish();
      const prove = (last: Entry) => proveEntry(reader, last, this.#setup.env);
      await writeBundle(
        bundleFiles(reader, entry, { ...this.#setup, prove, withholder }),
        resolve(path),
      );
    } catch (error) {
      throwMendable(error);
    }
  }

  close(): Promise<void> {
    this.#closing ??= this.#close().catch(throwMendable);
    return this.#closing;
  }

  async #close(): Promise<void> {
    const { reader, writing } = this.#setup;
    // Each hands its record to the writer at once, and the writer waits for all that it was handed.
    for (const recording of this.#recordings) void recording.cancel();
    await (writing ? writing.writer.close() : reader.close());
  }

  async #seal(producer: string, type: string, body: unknown, options: SealOptions = {}) {
    requireKnown('a seal', options, ['idempotencyKey']);
    const { writer } = this.#writing();
    const { idempotencyKey: name } = options;
    requireText('idempotencyKey', name);
    const id = name === undefined ? undefined : writer.deriveId('library', type, name);
    const { entry, created } = await writer
      .seal({ id, type, runType: 'recorded', producer, body })
      .catch(throwMendable);
    return { id: entry.id, created };
  }

  #reader(): ArchiveReader {
    if (this.#closing === undefined) return this.#setup.reader;
    throw new OnrecordError('ARCHIVE_CLOSED', 'The archive is closed.', 'Open it again.');
  }

  #writing(): NonNullable<Setup['writing']> {
    if (this.#setup.writing !== undefined) return this.#setup.writing;
    const cause = 'The archive was opened only to be read.';
    throw new OnrecordError('ARCHIVE_READ_ONLY', cause, 'Open it without `readOnly`.');
  }
}

function misfit(own: Kind, record: Envelope): string | undefined {
  if (record.type !== own.type) return `its type is "${record.type}"`;
  return fit(own.body as z.ZodMiniType, record.body, 'body').problem;
}
