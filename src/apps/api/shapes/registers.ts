import * as z from 'zod/mini';
import { RecordId } from '../../../contract/fields.ts';
import { described, listOf, MaybeText } from './fields.ts';

const Words = described(
  MaybeText,
  'Null where this copy lacks the record, or a later release wrote it.',
);

export const RegisterEntry = z.object({
  id: RecordId,
  register: z.string(),
  layer: z.string(),
  status: described(z.string(), "As it stands now, by the log's lines."),
  loggedAt: z.string(),
  changedAt: z.string(),
  title: Words,
  fields: described(z.record(z.string(), z.string()), "A review's text is only in its record."),
  cites: listOf(RecordId),
  changes: described(
    listOf(
      z.object({
        id: RecordId,
        status: z.string(),
        loggedAt: z.string(),
        note: Words,
        cites: listOf(RecordId),
      }),
    ),
    "The oldest first. A review's answer is the note of a change to `answered`.",
  ),
  strays: described(listOf(RecordId), 'Changes that do not follow on, and count for nothing.'),
});
export type RegisterEntry = z.infer<typeof RegisterEntry>;

export const RegisterEntryList = z.object({ items: listOf(RegisterEntry) });
export type RegisterEntryList = z.infer<typeof RegisterEntryList>;

export const LayerHistory = z.object({
  layer: z.string(),
  events: listOf(
    z.object({
      id: RecordId,
      entry: RecordId,
      register: z.string(),
      opens: z.boolean(),
      status: z.string(),
      loggedAt: z.string(),
      title: Words,
      note: MaybeText,
    }),
  ),
});
export type LayerHistory = z.infer<typeof LayerHistory>;

export const LayerHistoryList = z.object({ items: listOf(LayerHistory) });
export type LayerHistoryList = z.infer<typeof LayerHistoryList>;
