import { describeChoice, type Request } from '../../../archive/mirror/choice.ts';
import { mirror } from '../../../archive/mirror/mirror.ts';
import type { Skipped } from '../../../archive/mirror/run.ts';
import type { ArchiveReader } from '../../../archive/reader.ts';
import { openStore } from '../../../archive/stores/open.ts';
import { describeRemnant } from '../../../archive/withdrawal/erase.ts';
import { OnrecordError } from '../../../contract/error.ts';
import { withRelated } from '../../../exchange/related-files.ts';
import type { CommonOptions } from '../action.ts';
import { locationOf, withReader } from '../archive-access.ts';
import { namedRecords } from '../named-records.ts';
import { count, oneLine, print, printJson, tell, warn } from '../terminal.ts';
import { stepProgress } from '../views/steps.ts';

interface Options extends CommonOptions, Pick<Request, 'add' | 'all'> {
  readonly to: string;
  readonly type?: string[];
  readonly day?: string[];
  readonly id?: string[];
  readonly idsFrom?: string[];
  readonly withRelated?: boolean;
}

const INCOMPLETE = 1;
/** Standard error names every one. */
const MAX_LISTED = 1000;

export async function run(options: Options, source?: string): Promise<number | undefined> {
  if (source !== undefined && options.archive !== undefined) {
    const fix = 'Give it once, and the destination with --to.';
    throw new OnrecordError('BAD_ARGUMENT', 'The source is named twice.', fix);
  }
  const from = source === undefined ? options : { archive: source };
  const store = await openStore(locationOf({ archive: options.to }), process.env);
  if (store.location === locationOf(from)) {
    const cause = `The source and the destination are both ${store.location}.`;
    throw new OnrecordError(
      'BAD_ARGUMENT',
      cause,
      'Name the source, as in `mirror SOURCE --to …`.',
    );
  }
  const show = stepProgress();
  const skipped: Skipped[] = [];
  const done = await withReader(from, (reader) =>
    mirror(reader, store, {
      ...requestOf(options, reader),
      onWarning: warn,
      onProgress: (step, at, total) => show(`Copying ${step}`, at, total),
      onSkipped: (one) => {
        warn(`The record ${one.id} was not copied: in the source, ${one.problem}.`);
        if (skipped.length < MAX_LISTED) skipped.push(one);
      },
    }),
  );

  const { size, copied, erased, missing, remnants, choice } = done;
  for (const remnant of remnants) warn(describeRemnant(remnant));
  if (done.isNew && choice === null) {
    tell('This mirror holds every record, restricted ones too. Keep it as private as its source.');
  }
  if (options.json) {
    const whole = choice === null;
    const selection = choice && { rules: choice.rules, picked: choice.picked.size };
    const counts = { size, copied, erased, missing };
    printJson({ mirror: store.location, whole, selection, ...counts, skipped, remnants });
  } else {
    const withdrawn = erased > 0 ? `, and withdrew ${erased.toLocaleString('en')}` : '';
    print(
      `Copied ${count(copied, 'record')} to ${oneLine(store.location)}${withdrawn}.`,
      `Its log has ${count(size, 'line')}, and it takes: ${describeChoice(choice)}.`,
    );
    if (missing > 0) print(`It lacks ${count(missing, 'record')}. Each run tries again.`);
  }
  return missing > 0 || remnants.length > 0 ? INCOMPLETE : undefined;
}

function requestOf(options: Options, source: ArchiveReader): Request {
  const { type, day, id, idsFrom, add, all } = options;
  const named = (id ?? idsFrom) && namedRecords(id, idsFrom);
  if (options.withRelated && !named) {
    const fix = 'Name the records with --id or --ids-from.';
    throw new OnrecordError('BAD_ARGUMENT', '--with-related was given with no id.', fix);
  }
  const types = type?.map((one) => ({ type: one.toLowerCase() })) ?? [{}];
  const days = day?.map((one) => ({ day: one })) ?? [{}];
  return {
    rules: (type ?? day) && types.flatMap((a) => days.map((b) => ({ ...a, ...b }))),
    ids: named && options.withRelated ? withRelated(source, named) : named,
    add,
    all,
  };
}
