import { NEEDS_LATER } from '../../contract/later-release.ts';
import type { Views } from '../views.ts';

export interface Problems {
  readonly total: number;
  /** Those of them that a later release wrote. They are sound, and no repair would help. */
  readonly later: number;
  /** The first few. */
  readonly records: { readonly id: string; readonly state: string; readonly problem: string }[];
}

const SHOWN = 20;

/** The records that should be in the tables, and whose content is not. */
export function problems(views: Views): Promise<Problems> {
  const amiss =
    "from records where state <> 'held' and (state = 'damaged' or state = 'unreadable')";
  return views.read(async (sql) => {
    const [counted] = await sql.all<{ total: number; later: number }>(
      `select count(*) as total, count(case when problem like ? then 1 end) as later ${amiss}`,
      [`%${NEEDS_LATER}`],
    );
    return {
      total: counted?.total ?? 0,
      later: counted?.later ?? 0,
      records: await sql.all(`select id, state, problem ${amiss} order by position limit ?`, [
        SHOWN,
      ]),
    };
  });
}

/** What to do about them, where `forDamage` is the sentence for those that are not sound. */
export function adviceOn({ total, later }: Problems, forDamage: string): string {
  const install = later > 0 ? ['Install a later release of onrecord.'] : [];
  return [...install, ...(total > later ? [forDamage] : [])].join(' ');
}
