import { isFields } from '../../../contract/json.ts';
import type { Unmapped } from '../../../contract/kinds/transcript.ts';

/**
 * A place in someone else's JSON that remembers what was taken from it. A mapping takes what it
 * understands and `leftovers` gives all the rest, so that no field can be dropped by oversight.
 */
export class Cursor {
  readonly value: unknown;
  /** A JSON Pointer (RFC 6901). */
  readonly path: string;
  #children: Map<string, Cursor> | undefined;
  #taken = false;

  constructor(value: unknown, path = '') {
    this.value = value;
    this.path = path;
  }

  /** Any path can be followed. Where nothing is, the value is undefined. */
  at(...steps: readonly (string | number)[]): Cursor {
    return steps.reduce<Cursor>((cursor, step) => cursor.#child(String(step)), this);
  }

  /** Empty unless the value is a list. */
  items(): Cursor[] {
    return Array.isArray(this.value) ? this.value.map((_, index) => this.at(index)) : [];
  }

  take(): unknown {
    this.#taken = true;
    return this.value;
  }

  /** Takes the value if it is text. */
  text(): string | undefined {
    if (typeof this.value !== 'string') return undefined;
    this.#taken = true;
    return this.value;
  }

  /** Takes the value if it is one of these. */
  is(...expected: readonly unknown[]): boolean {
    const found = expected.includes(this.value);
    this.#taken ||= found;
    return found;
  }

  /** Takes every field of an object from which nothing has been taken yet. */
  takeRest(): Record<string, unknown> {
    if (!isFields(this.value)) return {};
    const rest = Object.keys(this.value).filter((name) => !this.#child(name).#isTouched());
    return Object.fromEntries(rest.map((name) => [name, this.#child(name).take()]));
  }

  /** What was not taken, in the largest pieces. Nulls and empty lists say nothing and are left. */
  leftovers(): Unmapped[] {
    const { path, value } = this;
    if (this.#taken || isEmpty(value)) return [];
    if (!this.#isTouched()) return [{ path, value }];
    return Object.keys(value as object).flatMap((name) => this.#child(name).leftovers());
  }

  #isTouched(): boolean {
    if (this.#taken) return this.value !== undefined;
    for (const child of this.#children?.values() ?? []) if (child.#isTouched()) return true;
    return false;
  }

  #child(name: string): Cursor {
    const known = this.#children?.get(name);
    if (known !== undefined) return known;
    const { value } = this;
    const path = `${this.path}/${name.replaceAll('~', '~0').replaceAll('/', '~1')}`;
    // Most of what a mapping asks for is absent, and there is nothing to remember of that.
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, name)) {
      return new Cursor(undefined, path);
    }
    const child = new Cursor(Reflect.get(value, name), path);
    this.#children ??= new Map();
    this.#children.set(name, child);
    return child;
  }
}

function isEmpty(value: unknown): boolean {
  if (value === undefined || value === null) return true;
  return typeof value === 'object' && Object.keys(value).length === 0;
}
