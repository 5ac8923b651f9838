import { overview } from '../../../projections/queries/accounting.ts';
import { adviceOn, problems } from '../../../projections/queries/problems.ts';
import { readModel } from '../../../projections/vectors/model.ts';
import { count, oneLine, print, printJson, warn } from '../terminal.ts';
import { describeStates } from '../views/accounts.ts';
import { type DatabaseOptions, withViews } from '../views-access.ts';

const SOME_UNREAD = 1;

export function run(options: DatabaseOptions): Promise<number | undefined> {
  return withViews(options, async (views) => {
    // Tables that cannot be read are what this command mends.
    const before = await views.database.read(readModel).catch(() => undefined);
    await views.rebuild();
    if (before && (await views.read(readModel)) === undefined) {
      warn(`The vectors were outdated too. \`onrecord embed ${before.name}\` makes them again.`);
    }
    const { records, states } = await overview(views);
    const amiss = await problems(views);
    const { engine, location: database } = views.database;
    if (options.json) {
      printJson({ records, states, problems: amiss.records, engine, database });
    } else {
      print(`Indexed ${count(records, 'record')}${describeStates(states)} in ${oneLine(database)}`);
      for (const { id, state, problem } of amiss.records) warn(`${id} is ${state}: ${problem}.`);
      if (amiss.total > 0) warn(adviceOn(amiss, '`onrecord census` names all that is damaged.'));
    }
    return amiss.total > 0 ? SOME_UNREAD : undefined;
  });
}
