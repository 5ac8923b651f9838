// What the API is asked. A field that a route's path names comes from there, and others from the query.
import * as z from 'zod/mini';
import { LAYERS, REGISTERS, STATUSES } from '../../../contract/kinds/register/vocabulary.ts';
import { described } from './fields.ts';
import { State } from './records.ts';

const text = (description: string) => z.optional(described(z.string(), description));
const upTo = (most: number) => z.int().check(z.minimum(1), z.maximum(most));
const Day = described(z.iso.date(), 'A day in UTC, by when records were logged.');

export const Nothing = z.object({});

export const OneRecord = z.object({
  id: described(z.string(), 'An id, or at least its first four digits.'),
});

export const OneDay = z.object({ day: Day });

export const OneModel = z.object({
  model: described(z.string(), 'A registry key, or `provider/name`.'),
});

export const Reach = z.extend(OneRecord, {
  limit: z.optional(described(upTo(1000), 'For each relation or direction. By default 50.')),
});

export const Checking = z.extend(OneRecord, { key: text('A verifier key to pin.') });

export const Filter = z.object({
  type: text('A type of record.'),
  model: text('A model in any seat.'),
  day: z.optional(Day),
  plan: text('The id of a plan, for its runs.'),
  mode: text('`observation` or `treatment`.'),
  topic: text("A debate's motion, an eval's task or an analysis's question, in full."),
  snapshot: text("An instrument's snapshot."),
  label: z.optional(
    described(
      z.array(z.string().check(z.regex(/^[^=]+=/))).check(z.maxLength(32)),
      'Each as KEY=VALUE.',
    ),
  ),
  state: z.optional(State),
});
export type Filter = z.infer<typeof Filter>;

const PAGING = {
  cursor: text('The `next` of the page before. It stays good while records are added.'),
  limit: z.optional(described(upTo(1000), 'By default 50.')),
};

export const Listing = z.extend(Filter, {
  ...PAGING,
  order: z.optional(described(z.enum(['newest', 'oldest']), 'By default the newest come first.')),
});
export type Listing = z.infer<typeof Listing>;

export const Search = z.extend(Filter, {
  q: described(
    z.string().check(z.maxLength(2000)),
    'Words and "quoted phrases", all of which one passage must have.',
  ),
  ...PAGING,
});
export type Search = z.infer<typeof Search>;

export const Positions = z.object({
  at: described(z.array(z.int().check(z.minimum(0))).check(z.maxLength(200)), 'Places in the log.'),
});

export const Grouping = z.object({
  by: z.optional(
    described(
      z.array(z.enum(['model', 'day'])).check(z.maxLength(2)),
      'With neither, there is one row.',
    ),
  ),
  model: text('Only this model.'),
  day: z.optional(Day),
});
export type Grouping = z.infer<typeof Grouping>;

export const LayerFilter = z.object({ layer: z.optional(z.enum(LAYERS)) });
export type LayerFilter = z.infer<typeof LayerFilter>;

export const EntryFilter = z.extend(LayerFilter, {
  register: z.optional(z.enum(REGISTERS)),
  status: z.optional(described(z.enum(Object.values(STATUSES).flat()), 'As it stands now.')),
});
export type EntryFilter = z.infer<typeof EntryFilter>;

export const Onwards = z.object({
  from: z.optional(
    described(z.int().check(z.minimum(0), z.maximum(2 ** 30)), 'A place in the log to start at.'),
  ),
});
