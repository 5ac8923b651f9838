import * as z from 'zod/mini';
import { Commit } from './envelope.ts';
import { Hex256, Token } from './fields.ts';
import { Sources } from './instrument.ts';

export const RULES_HEADING = { format: 'onrecord-rules', version: 1 } as const;

/** Which snapshot of each instrument was in force at each commit. It is generated from git. */
export const RulesHistory = z.object({
  format: z.literal(RULES_HEADING.format),
  version: z.literal(RULES_HEADING.version),
  /** Every snapshot ever committed, by its id. */
  snapshots: z.record(Hex256, z.object({ name: Token, sources: Sources })),
  /** Commits, grouped by what was in force at them: a snapshot's id for each instrument's name. */
  periods: z.array(z.object({ inForce: z.record(Token, Hex256), commits: z.array(Commit) })),
});
export type RulesHistory = z.infer<typeof RulesHistory>;
