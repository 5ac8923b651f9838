// Finds where withheld text is repeated word for word. It cannot find a paraphrase.
import { hash } from 'node:crypto';
import { eachPassage, wordsOf } from '../../archive/withdrawal/passages.ts';
import { OnrecordError } from '../../contract/error.ts';
import { Phrases } from './phrases.ts';

/** One for each word, at 8 bytes each. */
const MAX_PASSAGES = 2 ** 25;
/** Growing holds the old list beside the new, whose unwritten part takes no memory. */
const GROWTH = 8;
const MAX_PHRASES = 2 ** 21;
/** Any longer text has a passage, in any script. */
const MAX_PHRASE_LETTERS = 32;
/** A text shorter than this, such as `B` or `yes`, is repeated only by one that is all the same. */
const MIN_PHRASE_LETTERS = 4;
/** A run like this with a digit or an `@` is a key, an address or a number that names someone. */
const TOKEN = /[\p{L}\p{N}][\p{L}\p{N}@._+/-]{5,62}[\p{L}\p{N}]/gu;

export class Secrets {
  #passages = new Float64Array(MAX_PASSAGES / GROWTH ** 6);
  #count = 0;
  #isSorted = true;
  /** Short texts and tokens. */
  readonly #phrases = new Phrases();
  /** Each as one word. */
  readonly #wholes = new Phrases();

  add(text: string): void {
    if (text.trim() === '') return;
    const plain = unescaped(text);
    eachPassage(hash('sha256', text), (passage) => this.#addPassage(passage));
    const before = this.#count;
    eachPassage(plain, (passage) => this.#addPassage(passage));
    for (const [token] of plain.matchAll(TOKEN)) {
      if (/[\d@]/.test(token)) this.#addPhrase(wordsOf(token));
    }
    // Its length would not tell, since a maze or a drawing is long and has few letters.
    if (this.#count > before + 1) return;
    const words = wordsOf(plain);
    if (words.join('').length < MIN_PHRASE_LETTERS) this.#addShort(this.#wholes, [wholeOf(plain)]);
    else this.#addPhrase(words);
  }

  /** Whether it shares a passage, of about seven words, that the background does not have too. */
  hasPassageOf(text: string, background = NONE): boolean {
    let found = false;
    eachPassage(unescaped(text), (passage) => {
      found ||= this.#has(passage) && !background.#has(passage);
    });
    return found;
  }

  /** The same, or it holds all of a shorter secret, or a token of one. */
  isRepeatedIn(text: string, background = NONE): boolean {
    const plain = unescaped(text);
    if (plain.length <= 16 * MAX_PHRASE_LETTERS && this.#wholes.isIn([wholeOf(plain)])) return true;
    const isSame = this.hasPassageOf(hash('sha256', text), background);
    return isSame || this.hasPassageOf(text, background) || this.#hasPhraseOf(plain, background);
  }

  #hasPhraseOf(text: string, background: Secrets): boolean {
    return this.#phrases.size > 0 && this.#phrases.isIn(wordsOf(text), background.#phrases);
  }

  #addPhrase(words: readonly string[]): void {
    if (words.length === 0 || words.join('').length >= MAX_PHRASE_LETTERS) return;
    this.#addShort(this.#phrases, words);
  }

  #addShort(to: Phrases, words: readonly string[]): void {
    if (this.#phrases.size + this.#wholes.size === MAX_PHRASES) throw tooMany();
    to.add(words);
  }

  #addPassage(passage: number): void {
    if (this.#count === this.#passages.length) {
      if (this.#count === MAX_PASSAGES) throw tooMany();
      const larger = new Float64Array(GROWTH * this.#count);
      larger.set(this.#passages);
      this.#passages = larger;
    }
    this.#passages[this.#count++] = passage;
    this.#isSorted = false;
  }

  #has(passage: number): boolean {
    if (!this.#isSorted) this.#passages.subarray(0, this.#count).sort();
    this.#isSorted = true;
    let [low, high] = [0, this.#count];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.#passages[middle] as number) < passage) low = middle + 1;
      else high = middle;
    }
    return low < this.#count && this.#passages[low] === passage;
  }
}

const NONE: Secrets = new Secrets();

function wholeOf(text: string): string {
  return wordsOf(text).join(' ') || text.trim();
}

/** A tool's arguments and an auditor's reply are JSON inside a text, and quote with its escapes. */
function unescaped(text: string): string {
  return text.replace(/\\+(?:u([0-9a-fA-F]{4})|([nrt]))?/g, (_, code?: string) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : ' ',
  );
}

function tooMany(): OnrecordError {
  return new OnrecordError(
    'BUNDLE_TOO_LARGE',
    'There is too much chosen text to search the rest of the bundle for copies of it.',
    'Withhold `all`, which leaves no message to search.',
  );
}
