// This release will meet what later ones write, in archives that both use.
import { expect, test } from 'vitest';
import { trustedRules } from '../src/assurance/trust.ts';
import { bundleFiles } from '../src/exchange/build-bundle.ts';
import { exportResult } from '../src/exchange/export/text.ts';
import { verifyEvidence } from '../src/exchange/fork-evidence.ts';
import { releasesAtDesk } from '../src/process/release/releases.ts';
import { selectSources } from '../src/producers/analyzer/sources.ts';
import { adviceOn, problems } from '../src/projections/queries/problems.ts';
import { all, KINDS, newArchive, note } from './archive.ts';
import { bundleOf, check } from './bundle.ts';
import { newDesk } from './desk.ts';
import { newQuiz } from './plan.ts';
import { releaseDraft } from './release.ts';
import { newViews, transcript } from './views.ts';
import { readerOf } from './withdrawal.ts';

const LATER_KINDS = KINDS.map((kind) => ({
  ...kind,
  versions: [...kind.versions, ...kind.versions],
}));
const NEEDS_LATER = /of version 2, which needs a later release/;

async function sealLater(archive, draft) {
  const writer = await archive.open({ kinds: LATER_KINDS });
  const { entry } = await writer.seal(draft);
  await writer.close();
  return entry;
}

test('the tables say that they leave a later version out', async () => {
  const { archive, views, seal } = await newViews();
  const { id } = await sealLater(archive, transcript(['Hello.']));
  await seal(transcript(['Hello.']), note('Of a type that is not known.'));
  expect((await problems(views)).records).toEqual([
    { id, state: 'unreadable', problem: expect.stringMatching(NEEDS_LATER) },
  ]);
  const amiss = await problems(views);
  expect(adviceOn(amiss, 'Repair.')).toBe('Install a later release of onrecord.');
  expect(adviceOn({ ...amiss, total: 2 }, 'Repair.')).toMatch(/^Install .* Repair\.$/);
  expect(adviceOn({ ...amiss, later: 0 }, 'Repair.')).toBe('Repair.');
});

test('a later transcript is not taken for one in which nothing was said', async () => {
  const archive = await newArchive();
  await sealLater(archive, transcript(['Hello.']));
  await expect(selectSources(await readerOf(archive.store), {})).rejects.toThrow(NEEDS_LATER);
});

test('a later run gets no row with blanks, and a later result no bundle without its runs', async () => {
  const quiz = await newQuiz(() => 'right', { cases: 1 });
  const { result } = await quiz.run();
  const run = await sealLater(quiz, transcript(['Hello.']));
  const draft = { ...result, id: undefined };
  const later = await sealLater(quiz, draft);
  await quiz.withWriter(async (writer) => {
    const { entry } = await writer.seal({ ...draft, body: { ...result.body, runs: [run.id] } });
    await expect(all(exportResult(writer.reader, entry.id, 'csv'))).rejects.toThrow(NEEDS_LATER);
  });
  const reader = await readerOf(quiz.store);
  await expect(all(bundleFiles(reader, later))).rejects.toThrow(NEEDS_LATER);
});

test('a later version of a kind that stands alone is bundled, and is partial', async () => {
  const archive = await newArchive();
  const entry = await sealLater(archive, transcript(['Hello.']));
  const files = await bundleOf({ writer: await archive.open(), entry, env: archive.env });
  expect((await check(files)).verdict).toBe('partial');
});

test('a later release record is neither counted nor passed over', async () => {
  const office = await newDesk({ skeleton: null });
  await sealLater(office, await releaseDraft(office));
  await expect(releasesAtDesk(office.desk)).rejects.toThrow(NEEDS_LATER);
});

test('a later rules history, and later evidence of a fork, ask for a later release', async () => {
  const refusal = expect.objectContaining({ code: 'UNKNOWN_FORMAT' });
  expect(() => trustedRules({ format: 'onrecord-rules', version: 2 }, 'It')).toThrow(refusal);
  const evidence = { format: 'onrecord-fork', version: 2 };
  await expect(verifyEvidence(evidence, 'It')).rejects.toEqual(refusal);
});
