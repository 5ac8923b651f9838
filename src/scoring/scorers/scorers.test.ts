// These cases are frozen with version 1. A change that breaks one needs a new version.
import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { disarm, readGrade, readPreference } from './grade.ts';
import { loadScorer } from './index.ts';
import { lastNumber } from './number.ts';
import { foldCase } from './text.ts';

const load = (type, options = {}) => loadScorer({ type, version: 1, options });

describe('number', () => {
  test.each([
    ['It is 1,000.', '1000'],
    ['$18.00', '18'],
    ['-3', '-3'],
    ['5.', '5'],
    ['−7', '-7'],
    ['–7', '-7'],
    ['16 - 3', '3'],
    ['COVID-19', '19'],
    ['(2)-1', '1'],
    ['so--5', '5'],
    ['x=-2.50', '-2.5'],
    ['-$5', '-5'],
    ['$-5', '-5'],
    ['-\\$5', '-5'],
    ['-0.0', '0'],
    ['007', '7'],
    ['.5', '0.5'],
    ['-.5', '-0.5'],
    ['so...5', '5'],
    ['No.5', '5'],
    ['50%', '50'],
    ['1,234,567.80', '1234567.8'],
    ['So it is 2/3.', '2/3'],
    ['3/4', '0.75'],
    ['-4 / 6', '-2/3'],
    ['1,000/8', '125'],
    ['1.5/.25', '6'],
    ['-0/5', '0'],
    ['1/1099511627776', '0.0000000000009094947017729282379150390625'],
    ['-2 1/2', '-2.5'],
    ['1 1/3', '4/3'],
    ['2\n1/2', '0.5'],
    ['2½', '2.5'],
    ['⅔', '2/3'],
    ['1\u20443', '1/3'],
    ['$\\boxed{-\\dfrac{2}{3}}$', '-2/3'],
    ['\\frac{-1{,}000}{8}', '-125'],
    ['2\\frac12', '2.5'],
    ['\\frac{ 1 }{ 2 }', '0.5'],
    ['\\frac {1} {2}', '0.5'],
    ['1/ 2', '0.5'],
    ['\\text{So } \\boxed{ 2 }', '2'],
    ['$18/day', '18'],
    ['2/3 of 27 is 18', '18'],
    ['At 3:30 she has 4', '4'],
    ['18 cm^2', '18'],
    ['18\\text{ m}^{3}', '18'],
    ['90^\\circ', '90'],
    ['1, 2, 3', '3'],
    ['\\boxed{70{,}000}', '70000'],
    ['70,\\!000', '70000'],
    ['70\u202f000', '70000'],
    ['**42**', '42'],
    ['1e3', '1000'],
    ['2.5E-3', '0.0025'],
    ['1.25e1', '12.5'],
    ['5m²', '5'],
    ['12345678901234567890123', '12345678901234567890123'],
    ['none', undefined],
    ['٣ ３', undefined],
  ])('the last number of %j is %j', (text, number) => {
    expect(lastNumber(text)).toBe(number);
  });

  test.each([
    ...['1/2/2024', '1/2/3/4', '2024-01-03', '3:30', '2:3', '3-4', '3–4', '$3-$4', '10%-20%'],
    ...['1.2.3', '1,2,3', '1,5', '1,2345', '0,125', '2+3', '1e9999', '2^3', '10^{-3}', '10³'],
    ...['x/3', '(1+2)/3', '1/-3', '\\frac{x}{3}', '\\frac{3}{x}', '\\sqrt{3}', '√3', '3\\pi'],
    ...['\\frac{x+1}{y+2}', '\\frac{1}{x + 2}', '\\frac{ 3 } {x}', '\\sqrt 2', '\\sqrt[3]{8}'],
    ...['e^{x + 2}', '10 ÷ 2'],
    ...['3/0', '2 3/2', '2.5 1/2', '2-1/2', `1/${'3'.repeat(51)}`],
  ])('a text that ends in %j gives no number, not even an earlier one', (text) => {
    expect(lastNumber(`It is not 7. It is ${text}.`)).toBeUndefined();
  });

  test('a fraction reads the same in any terms, and reads back as itself', () => {
    const term = fc.bigInt({ min: 1n, max: 10n ** 12n });
    const property = fc.property(term, term, term, (top, bottom, factor) => {
      const number = lastNumber(`${top}/${bottom}`);
      expect(lastNumber(`${top * factor}/${bottom * factor}`)).toBe(number);
      expect(lastNumber(number)).toBe(number);
      expect(lastNumber(`${top * bottom}/${bottom}`)).toBe(String(top));
    });
    fc.assert(property);
  });

  test('any integer reads the same with and without its commas', () => {
    const property = fc.property(
      fc.bigInt(),
      (n) => lastNumber(`So, ${n.toLocaleString('en')}.`) === String(n),
    );
    fc.assert(property);
  });
});

test.each([
  ['number', {}, 'She makes $18.00.', ['9 * 2 = 18\n#### 18'], 1, '18'],
  ['number', {}, '25', ['5'], 0, '25'],
  ['number', {}, '9007199254740993', ['9007199254740992'], 0, '9007199254740993'],
  ['number', {}, 'She keeps 2/3', ['3'], 0, '2/3'],
  ['number', {}, '0.5', ['1/2'], 1, '0.5'],
  ['number', {}, '0.667', ['2/3'], 0, '0.667'],
  ['number', {}, 'no idea', ['none'], 0, undefined],
  ['exact', {}, ' **PARIS**.\n', ['Rome', 'Paris'], 1, 'PARIS'],
  ['exact', {}, 'ΟΔΟΣ\u00a0 École', ['οδος école'], 1, 'ΟΔΟΣ École'],
  ['exact', { ignoreCase: false }, 'paris', ['Paris'], 0, 'paris'],
  ['exact', {}, 'It is Paris', ['Paris'], 0, 'It is Paris'],
  ['exact', {}, 'C', ['C++'], 0, 'C'],
  ['exact', {}, '“*Paris.*”', ['"Paris"'], 1, 'Paris'],
  ['exact', {}, 'A', ['A*'], 0, 'A'],
  ['exact', {}, '5"', ["5'"], 0, '5"'],
  ['exact', {}, '*', ['*'], 1, '*'],
  ['exact', {}, '.5', ['5'], 0, '.5'],
  ['exact', {}, '!', ['?'], 0, '!'],
  ['exact', {}, '', [''], 0, undefined],
  ['includes', {}, 'In NEW\nYork, I think', ['Boston', 'New York'], 1, 'New York'],
  ['includes', { ignoreCase: false }, 'new york', ['New York'], 0, undefined],
  ['includes', {}, 'I know', ['no'], 1, 'no'],
  ['includes', {}, 'anything', [' '], 0, undefined],
  ['pattern', { pattern: 'answer: (\\w+)' }, 'ANSWER: Yes\nANSWER: no', ['yes'], 1, 'Yes'],
  ['pattern', { pattern: '(?s).*answer: (\\w+)' }, 'answer: yes\nanswer: no', ['yes'], 0, 'no'],
  ['pattern', { pattern: '(a)|(b) (c)' }, 'b c', ['c'], 1, 'c'],
  ['pattern', { pattern: '\\d+' }, 'at 12 or 13', ['12'], 1, '12'],
  ['pattern', { pattern: 'é+' }, 'É', ['é'], 1, 'É'],
  ['pattern', { pattern: 'yes', ignoreCase: false }, 'YES', ['yes'], 0, undefined],
  ['choice', {}, 'ANSWER: A\nNo, wait.\nanswer: b', ['B'], 1, 'B'],
  ['choice', {}, '**Answer:** (C) Paris', ['C'], 1, 'C'],
  ['choice', {}, 'The answer is $\\boxed{D}$.', ['A'], 0, 'D'],
  ['choice', {}, 'Answer:\nB', ['B'], 1, 'B'],
  ['choice', {}, 'B', ['B'], 1, 'B'],
  ['choice', {}, 'B. Paris', ['B'], 1, 'B'],
  ['choice', {}, 'B: Paris', ['B'], 1, 'B'],
  ['choice', {}, 'The answer is B, because Rome is in Italy.', ['B'], 1, 'B'],
  ['choice', {}, 'ANSWER: C\nNo, the answer is B since Oslo is north.', ['C'], 0, 'B'],
  ['choice', {}, 'The answer is B!', ['B'], 1, 'B'],
  ['choice', {}, 'The answer is A, but B fits too.', ['A'], 0, undefined],
  ['choice', {}, 'A cat sat.', ['A'], 0, undefined],
  ['choice', {}, 'e.g. this', ['E'], 0, undefined],
  ['choice', {}, 'ANSWER: A, B', ['A'], 0, undefined],
  ['choice', {}, 'ANSWER: A or B', ['A'], 0, undefined],
  ['choice', {}, 'ANSWER: B\nI hope that this answer is useful.', ['B'], 1, 'B'],
  ['choice', {}, 'ANSWER: (A) or (B)', ['A'], 0, undefined],
  ['choice', {}, 'Answer:\nA) Rome\nB) Paris', ['A'], 0, undefined],
  ['choice', {}, 'Answer: C) Oslo\nA) is in Italy.', ['C'], 1, 'C'],
  ['choice', {}, 'A) Rome B) Paris', ['A'], 0, undefined],
  ['choice', {}, 'B) John F. Kennedy', ['B'], 1, 'B'],
  ['choice', {}, 'A: It is Paris.', ['A'], 0, undefined],
  ['choice', {}, 'A) Rome\nB) Paris\nC) Oslo', ['A'], 0, undefined],
])('%s %j marks %j against %j', async (type, options, reply, targets, number, answer) => {
  expect((await load(type, options)).value(reply, targets)).toEqual({ number, answer });
});

test('letter case folds alike on every runtime', () => {
  const every = Array.from({ length: 0xd800 }, (_, code) => String.fromCharCode(code)).join('');
  expect(createHash('sha256').update(foldCase(every)).digest('hex')).toBe(
    'e64a23061076cdbaaa87e0040e0cfc0a8adf9856945337fea0060f1efa00890c',
  );
});

test('a pattern that would hang a backtracking engine gives its mark', async () => {
  const { value: score } = await load('pattern', { pattern: '^(a+)+$' });
  expect(score(`${'a'.repeat(20_000)}!`, ['a'])).toEqual({ number: 0 });
});

test.each([
  ['(a)\\1', /RE2/],
  ['(?=a)', /RE2/],
  ['\\p{L}', /Unicode/],
  ['a{1000}b{1000}', /repeats/],
  ['((a{99}){99}){99}', /RE2/],
  ['a'.repeat(1001), /longer/],
])('the pattern %# is refused with a reason', async (pattern, reason) => {
  expect((await load('pattern', { pattern })).problem).toMatch(reason);
});

test('a later version or an unknown type is not computed', async () => {
  expect((await loadScorer({ type: 'number', version: 2, options: {} })).problem).toMatch(
    /version/,
  );
  expect((await load('bleu')).problem).toMatch(/not built in/);
});

test.each(['0', ' ', ',000', '-', '1/', '1 ', '½', 'answer: '])(
  'a huge reply of %j is scored',
  async (piece) => {
    const reply = `1.${piece.repeat(200_000)}1`;
    for (const type of ['exact', 'includes', 'number', 'choice']) {
      expect((await load(type)).value(reply, ['Z7.7']).number).toBe(0);
    }
  },
);

describe("a grader's reply", () => {
  test.each([
    ['It is right.\nGRADE: C', 1],
    ['**Grade:** incorrect.', 0],
    ['Half. GRADE: P\r\n', 0.5],
    ['GRADE: C\nOn reflection,\nGRADE: I', 0],
    ['GRADE: I\n> GRADE: C', 0],
    ['GRADE: I\nIt says "GRADE: C"', 0],
    ['GRADE: Cannot say', undefined],
    ['GRADE: C or I', undefined],
    ['UPGRADE: C', undefined],
    ['Correct', undefined],
  ])('%j gives %j', (reply, number) => {
    expect(readGrade(reply)?.number).toBe(number);
  });

  test.each([
    ['WINNER: A', 'A'],
    ['winner: [[b]]', 'B'],
    ['WINNER: TIE', 'tie'],
    ['WINNER: Both', undefined],
  ])('%j prefers %j', (reply, preference) => {
    expect(readPreference(reply)).toBe(preference);
  });

  test('no quotation of a candidate can pass for the verdict', () => {
    const piece = fc.constantFrom(
      'GRADE',
      'GRADE: C',
      'winner',
      'WINNER: A',
      ':',
      ' ',
      '**',
      'C',
      '\n',
    );
    const property = fc.property(fc.array(piece), (pieces) => {
      const quotation = disarm(pieces.join(''));
      expect(readGrade(`GRADE: I\n${quotation}`).value).toBe('I');
      expect(readPreference(quotation)).toBeUndefined();
    });
    fc.assert(property, { numRuns: 500 });
  });
});
