import { lastNumber } from '../../../scoring/scorers/number.ts';
import { quoted, RowProblem } from './fault.ts';

const ONLY_A_NUMBER = /^[-−+]?[$€£]? ?\d[\d.,'’ \u00a0\u202f]*[%€]?$/;
const WITH_A_POINT = /^\D*(?:\d+|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d*)?\D*$/;
const EITHER_WAY = /^\D*[1-9]\d{0,2}[.,]\d{3}\D*$/;
/** As accountants write -3. */
const MAY_BE_NEGATIVE = /^\([$€£]?[\d.,]+\)$|^[\d.,]+[-−]$/;
const GROUP_MARK = /(?<=\d)['’ \u00a0\u202f](?=\d{3}(?!\d))/g;

/** Whether a cell, such as `18.00`, can only have been written with a decimal point. */
export function showsAPoint(cell: string): boolean {
  const isPlain = ONLY_A_NUMBER.test(cell) && WITH_A_POINT.test(cell);
  return isPlain && /\.\d/.test(cell) && !EITHER_WAY.test(cell);
}

/**
 * A target for the `number` scorer, which finds no number in `1,5`. `decimal` is the dataset's
 * decimal mark if the task gives it, and `mayBeComma` says that the file hints at a comma.
 */
export function numberTarget(
  target: string,
  decimal: string | undefined,
  mayBeComma: boolean,
): string {
  if (MAY_BE_NEGATIVE.test(target)) {
    const fix = 'Write it with a leading minus if it is, and bare if it is not.';
    throw new RowProblem(`has the target ${quoted(target)}, which may be negative`, fix);
  }
  if (!ONLY_A_NUMBER.test(target)) {
    if (lastNumber(target) !== undefined) return target;
    throw new RowProblem(
      `has no number in its target ${quoted(target)}`,
      'Mend the row. For a time, a date, a range or a formula, choose the scorer exact or pattern.',
    );
  }
  const joined = target.replace(GROUP_MARK, '');
  const plain =
    decimal === ',' ? joined.replace(/\.(?=\d{3}(?!\d))/g, '').replace(',', '.') : joined;
  const isInDoubt = decimal === undefined && mayBeComma && EITHER_WAY.test(plain);
  if (WITH_A_POINT.test(plain) && !isInDoubt) return plain;
  throw new RowProblem(
    `has the target ${quoted(target)}, which can be read as more than one number`,
    'Set dataset.decimal to "," or ".", or write it as in 1234.5.',
  );
}
