import { describe, expect, test } from 'vitest';
import { newQuiz, quiz } from '../../../test/plan.ts';
import { runsRoot } from '../../contract/kinds/result.ts';
import { nodeCrypto } from '../../platform/crypto.ts';

const numberOf = (body) => Number(body.messages[0].content.split(' ')[1]);
const runsAmong = (lines) => lines.filter((line) => line.type === 'transcript');

/** A sitting that is interrupted when the server is asked question `at`. */
async function interrupted(at, shape) {
  const controller = new AbortController();
  const plan = await newQuiz((body) => {
    if (numberOf(body) !== at || controller.signal.aborted) return 'right';
    controller.abort();
    return { hang: true };
  }, shape);
  return { ...plan, first: await plan.run({ concurrency: 1, signal: controller.signal }) };
}

describe('a plan', () => {
  test('is logged first, then each run once, then a result that commits to them', async () => {
    const script = (body) => (body.model === 'a' || numberOf(body) === 0 ? 'right' : 'wrong');
    const { run, lines } = await newQuiz(script, { names: ['a', 'b'], epochs: 2 });
    const { result } = await run();

    const logged = await lines();
    expect(logged.map((line) => line.type)).toEqual([
      'plan',
      ...Array(16).fill('transcript'),
      'result',
    ]);
    const runs = runsAmong(logged).sort((a, b) => a.summary.place - b.summary.place);
    expect(result.body.runs).toEqual(runs.map((line) => line.id));
    expect(result.body.root).toBe(
      runsRoot(
        nodeCrypto.sha256,
        runs.map((line) => line.sha256),
      ),
    );
    expect(result.body.statistics.map((one) => one.mean)).toEqual([1, 0.25]);
    expect(result.body.differences).toMatchObject([{ mean: 0.75, cases: 4 }]);
    expect(result.body.totals.costUsd).toBe(0.08);
  });

  test('resumes with no sealed run repeated, even under a later commit', async () => {
    const { first, run, server, proposal } = await interrupted(2);
    expect(first).toMatchObject({ result: undefined, sealed: 2, stop: { reason: 'interrupted' } });

    const instrument = { ...proposal.instrument, commit: 'later' };
    const second = await run({ proposal: { ...proposal, instrument } });
    expect(second.plan.id).toBe(first.plan.id);
    expect(server.requests.map(({ body }) => numberOf(body)).sort()).toEqual([0, 1, 2, 2, 3]);
    expect(second.result.body.statistics).toMatchObject([{ scored: 4, mean: 1 }]);
    expect(second.result.body.totals.costUsd).toBe(0.02);
  });

  test('that is finished makes no call, unless it is run again as a plan that names it', async () => {
    const { run, server } = await newQuiz(() => 'right');
    const first = await run();
    expect(await run()).toMatchObject({ wasFinished: true, result: { id: first.result.id } });
    expect(server.requests).toHaveLength(4);

    const second = await run({ again: true });
    expect(second.plan.body.repeats).toEqual(first.result.body.plan);
    expect(second.plan.body.tests).toEqual(first.plan.body.tests);
    expect((await run()).result.id).toBe(second.result.id);
    expect(server.requests).toHaveLength(8);
  });

  test('that has no result cannot be left behind by running it again', async () => {
    const { first, run } = await interrupted(2);
    expect((await run({ again: true })).plan.id).toBe(first.plan.id);
  });

  test('is concluded with no call, and with the rest never made', async () => {
    const { run, server } = await interrupted(1);
    const { body } = (await run({ conclude: true })).result;
    expect(body.runs.map(Boolean)).toEqual([true, false, false, false]);
    expect(body.stopReason).toBe('concluded');
    expect(body.statistics).toMatchObject([{ mean: 1, unscored: 3, lowest: 0.25, highest: 1 }]);
    expect((await run()).wasFinished).toBe(true);
    expect(server.requests).toHaveLength(2);
  });

  test('is not concluded while another sitting makes its runs', async () => {
    let attempt;
    const { run } = await newQuiz(async () => {
      attempt ??= run({ conclude: true }).catch((error) => error);
      await attempt;
      return 'right';
    });
    const { result } = await run();
    expect(await attempt).toMatchObject({ code: 'BUSY' });
    expect(result.body.stopReason).toBeNull();
  });

  test('that was never begun cannot be concluded', async () => {
    const { run, lines } = await newQuiz(() => 'right');
    await expect(run({ conclude: true })).rejects.toMatchObject({ code: 'NO_RECORD' });
    expect(await lines()).toEqual([]);
  });

  test('that two sittings race for has each record once', async () => {
    const { run, lines } = await newQuiz(() => 'right', { cases: 30 });
    const [one, other] = await Promise.all([run(), run()]);
    expect(one.result).toEqual(other.result);
    expect(await lines()).toHaveLength(32);
  });
});

describe('a run', () => {
  test('whose call fails is sealed unscored, and the failure is reported', async () => {
    const { run } = await newQuiz((body) => (numberOf(body) < 2 ? { status: 400 } : 'right'));
    const { result, troubles } = await run();
    expect(result.body.measures[0].values).toEqual([null, null, 1, 1]);
    expect(troubles).toMatchObject([{ calls: 2, failure: { code: 'bad-request' } }]);
  });

  test.for([
    [401, 'bad-credentials'],
    [402, 'quota-spent'],
    [400, 'bad-request', '`temperature` is deprecated for this model.'],
  ])('that meets a %i is not sealed, and stops the plan', async ([status, code, error]) => {
    let isMended = false;
    const { run, server } = await newQuiz(() => (isMended ? 'right' : { status, error }), {
      cases: 50,
    });
    expect(await run({ concurrency: 2 })).toMatchObject({ sealed: 0, stop: { failure: { code } } });
    expect(server.requests.length).toBeLessThanOrEqual(2);
    isMended = true;
    expect((await run()).result.body.statistics).toMatchObject([{ scored: 50 }]);
  });

  test('that passes its time limit is sealed unscored', async () => {
    const { run } = await newQuiz(() => ({ hang: true }), { timeLimitMs: 20 });
    expect((await run()).result.body.statistics).toMatchObject([{ unscored: 4 }]);
  });

  test('is given the records that it needs, once they are sealed', async () => {
    const { run } = await newQuiz(() => 'right', { names: ['a', 'b'] });
    const given = [];
    const performer = {
      needs: (slot) => (slot.arm === 1 ? [slot.case * 2] : []),
      perform(one) {
        given.push(
          ...one.needed.map(({ record }) => [one.planned.place, record.body.planned.place]),
        );
        return quiz().perform(one);
      },
    };
    await run({ performer });
    expect(given.sort()).toEqual([0, 2, 4, 6].map((place) => [place + 1, place]));
  });

  test('whose performer throws ends the sitting with that error, and no result', async () => {
    const { run, lines } = await newQuiz(() => 'right');
    const performer = { perform: () => Promise.reject(new Error('Broken.')) };
    await expect(run({ performer })).rejects.toThrow('Broken.');
    expect(await lines()).toHaveLength(1);
  });
});
