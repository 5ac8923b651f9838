import { expect, test } from 'vitest';
import { Phrases } from './phrases.ts';

function phrasesOf(...texts) {
  const phrases = new Phrases();
  for (const text of texts) phrases.add(text.split(' '));
  return phrases;
}

test('a phrase is found only as whole words in its order, and not if the background has it', () => {
  const phrases = phrasesOf('red kite', 'heron', 'heron');
  const isIn = (text, background) => phrases.isIn(text.split(' '), background);
  expect(['a red kite', 'red kite flies', 'red heron'].filter((text) => !isIn(text))).toEqual([]);
  expect(['kite red', 'red a kite', 'redkite', 're dkite'].filter((t) => isIn(t))).toEqual([]);
  expect(isIn('a red kite', phrasesOf('red kite'))).toBe(false);
  expect(isIn('a red kite and a heron', phrasesOf('red kite'))).toBe(true);
  expect(phrases.size).toBe(2);
});

// With numbers of 32 bits, about 9 of the others would be found.
test('of 200,000 phrases each is found, and none of as many others', () => {
  const keys = (from) => Array.from({ length: 200_000 }, (_, at) => `key${from + at}`);
  const phrases = new Phrases();
  for (const key of keys(0)) phrases.add([key]);
  expect(keys(0).every((key) => phrases.isIn([key]))).toBe(true);
  expect(phrases.isIn(keys(200_000))).toBe(false);
});
