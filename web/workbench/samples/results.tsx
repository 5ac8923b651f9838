import { useMemo } from 'preact/hooks';
import { OnrecordError } from '../../../src/contract/error.ts';
import { fitKind } from '../../../src/contract/kind.ts';
import { armNames } from '../../../src/contract/kinds/plan/arm-names.ts';
import { planKind } from '../../../src/contract/kinds/plan/plan.ts';
import { resultKind } from '../../../src/contract/kinds/result.ts';
import { api } from '../../api.ts';
import { SERVED } from '../../record/served.ts';
import { useAddress } from '../../ui/address.ts';
import { Choice } from '../../ui/choice.tsx';
import { useLoading } from '../../ui/loading.ts';
import { Loaded } from '../../ui/states.tsx';
import { Bench } from '../bench.tsx';
import { Instruments } from '../instruments.tsx';
import { readRecord } from '../reading.ts';
import { type Side, Sides } from '../sides.tsx';
import { casesOf, type Source } from './cases.ts';
import { pairCases } from './pairing.ts';
import { Pairs } from './pairs.tsx';
import './samples.css';

const FROM_THE_TOP = { page: undefined, case: undefined };

export function TwoResults() {
  const forget = (side: Side) => ({
    ...FROM_THE_TOP,
    [`${side}Arm`]: undefined,
    [`${side}Measure`]: undefined,
    by: undefined,
  });
  return (
    <Bench lead="Find the cases on which two results part, and read what each model said.">
      <Sides type="result" forget={forget}>
        {(a, b) => <Fetched a={a} b={b} />}
      </Sides>
    </Bench>
  );
}

function Fetched({ a, b }: Record<Side, string>) {
  const loading = useLoading(
    (signal) => {
      const first = readSource(a, signal);
      return Promise.all([first, a === b ? first : readSource(b, signal)]);
    },
    [a, b],
  );
  return (
    <Loaded loading={loading} what="both results">
      {([first, second]) => <Compared a={first} b={second} />}
    </Loaded>
  );
}

async function readSource(id: string, signal: AbortSignal): Promise<Source> {
  const [record, runs] = await Promise.all([readRecord(id, signal), api.cases(id, signal)]);
  const refusal = (cause: string) =>
    new OnrecordError('BAD_ARGUMENT', `${id.slice(0, 8)} ${cause}.`, 'Choose another result.');
  const result = record.type === 'result' ? fitKind(resultKind, record).value?.body : undefined;
  if (!result) throw refusal('is not a result that this page can read');
  const cited = result.plan && (await SERVED.read(result.plan.id));
  const plan = cited ? fitKind(planKind, cited).value : undefined;
  if (!plan && !result.imported) throw refusal('has a plan that is not here, and so no cases');
  return { id: record.id, result, plan, runs };
}

function Compared({ a, b }: Record<Side, Source>) {
  const { query, change } = useAddress();
  const isOneResult = a.id === b.id;
  const shared = a.result.measures.findIndex(({ name }) => measureNamed(b, name) >= 0);
  const first = useArm('a', a, { arm: 0, measure: shared });
  const second = useArm('b', b, {
    arm: Number(isOneResult),
    measure: measureNamed(b, first.measure),
  });
  const byId = query.by === 'id';
  const pairs = useMemo(
    () => pairCases(first.cases, second.cases, { isOneResult, byId }),
    [first.cases, second.cases, byId],
  );

  return (
    <>
      <div class="bench-pair">
        {first.controls}
        {second.controls}
      </div>
      {!isOneResult && <Instruments a={a.plan} b={b.plan} />}
      <h2>Case by case</h2>
      <p class="quiet measure">
        {isOneResult
          ? 'Both sides are of one result, which says what the case of each run was.'
          : 'Two cases are paired if they ask the same and expect the same, wherever they stand.'}{' '}
        The figures are as sealed and served. They rank nothing.
        {first.measure !== second.measure && <b> The two measures have different names.</b>}
      </p>
      {!isOneResult && (
        <label class="tick small">
          <input
            type="checkbox"
            checked={byId}
            onChange={() => change({ ...FROM_THE_TOP, by: byId ? undefined : 'id' })}
          />
          The prompt was reworded, so pair the rest by their ids
        </label>
      )}
      <Pairs pairs={pairs} />
    </>
  );
}

function measureNamed({ result }: Source, name: string | undefined): number {
  return result.measures.findIndex((measure) => measure.name === name);
}

/** The arm and the measure that the address names for a side, or else the usual ones. */
function useArm(side: Side, source: Source, usual: { arm: number; measure: number }) {
  const { query, change } = useAddress();
  const { result, plan } = source;
  const arms = plan ? armNames(plan.body) : (result.imported?.arms.map(({ label }) => label) ?? []);
  const arm = [Number(query[`${side}Arm`]), usual.arm].find((place) => place in arms) ?? 0;
  const offered = [...result.measures.keys()].filter(
    (place) => plan?.body.measures[place]?.arms.includes(arm) ?? true,
  );
  const wanted = [Number(query[`${side}Measure`]), usual.measure];
  const measure = wanted.find((place) => offered.includes(place)) ?? offered[0] ?? -1;
  const cases = useMemo(() => casesOf(source, arm, measure), [source, arm, measure]);

  const name = side.toUpperCase();
  const controls = (
    <div class="row bench-arm">
      <Choice
        label={`Arm of ${name}`}
        options={arms}
        chosen={arm}
        onChoose={(place) => change({ ...FROM_THE_TOP, [`${side}Arm`]: place })}
      />
      {offered.length === 0 ? (
        <p class="quiet">Nothing was measured.</p>
      ) : (
        <Choice
          label={`Measure of ${name}`}
          options={offered.map((place) => result.measures[place]?.name ?? '')}
          chosen={offered.indexOf(measure)}
          onChoose={(place) => change({ page: undefined, [`${side}Measure`]: offered[place] })}
        />
      )}
    </div>
  );
  return { cases, measure: result.measures[measure]?.name, controls };
}
