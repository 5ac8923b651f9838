/**
 * Short runs of words. Each is kept as a number of 53 bits, outside the heap, since millions of
 * strings would fill it.
 */
export class Phrases {
  /** A hash table that is at most half full. 0 marks a free slot. */
  #slots = new Float64Array(16);
  #size = 0;
  #mostWords = 0;

  get size(): number {
    return this.#size;
  }

  add(words: readonly string[]): void {
    const phrase = words.reduce(followedBy, 0);
    if (this.#has(phrase)) return;
    this.#mostWords = Math.max(this.#mostWords, words.length);
    if (2 * ++this.#size > this.#slots.length) {
      const before = this.#slots;
      this.#slots = new Float64Array(2 * before.length);
      for (const one of before) if (one !== 0) this.#slots[this.#slotOf(one)] = one;
    }
    this.#slots[this.#slotOf(phrase)] = phrase;
  }

  /** Whether some run of these words is a phrase here, and is none in the background. */
  isIn(words: readonly string[], background = NONE): boolean {
    for (let start = 0; start < words.length; start++) {
      const end = Math.min(words.length, start + this.#mostWords);
      for (let at = start, phrase = 0; at < end; at++) {
        phrase = followedBy(phrase, words[at] as string);
        if (this.#has(phrase) && !background.#has(phrase)) return true;
      }
    }
    return false;
  }

  #has(phrase: number): boolean {
    return this.#slots[this.#slotOf(phrase)] === phrase;
  }

  /** Where it is, or else where it belongs. */
  #slotOf(phrase: number): number {
    const mask = this.#slots.length - 1;
    let slot = phrase & mask;
    while (this.#slots[slot] !== 0 && this.#slots[slot] !== phrase) slot = (slot + 1) & mask;
    return slot;
  }
}

const NONE: Phrases = new Phrases();

/** The number of a phrase with one more word. It is never 0. */
function followedBy(phrase: number, word: string): number {
  let high = (phrase / 2 ** 32) ^ word.length;
  let low = phrase | 0;
  for (let at = 0; at < word.length; at++) {
    high = Math.imul(high ^ word.charCodeAt(at), 0x85ebca6b);
    high ^= high >>> 13;
    low = Math.imul(low + high, 0xc2b2ae35);
    low ^= low >>> 16;
  }
  return ((high ^ low) >>> 11) * 2 ** 32 + (low >>> 0) + 1;
}
