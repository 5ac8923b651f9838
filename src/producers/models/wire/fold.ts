import { isFields } from '../../../contract/json.ts';
import { parseJson } from '../../../platform/parse-json.ts';

/** An object that a stream builds up. It has no prototype, so any field's name is safe in it. */
export type Built = Record<string, unknown>;

export function built(from?: unknown): Built {
  return Object.assign(Object.create(null), isFields(from) ? from : {});
}

/** Later values win, but a null or empty one never erases what an earlier event said. */
export function overlay(target: Built, source: unknown): void {
  if (!isFields(source)) return;
  for (const [name, value] of Object.entries(source)) {
    if ((value !== null && value !== '') || !(name in target)) target[name] = value;
  }
}

/** Adds text to text and items to a list. */
export function append(target: Built, name: string, more: unknown): void {
  const before = target[name];
  if (typeof more === 'string' && typeof before === 'string') target[name] = before + more;
  else if (Array.isArray(more) && Array.isArray(before)) for (const item of more) before.push(item);
  else if (more !== null && more !== undefined)
    target[name] = Array.isArray(more) ? [...more] : more;
}

/** A tool's input comes as pieces of JSON. One that was cut short stays the text that it is. */
export function withJoinedJson({ partial_json: json, ...call }: Built, field: string): Built {
  if (typeof json !== 'string' || json === '') return call;
  return { ...call, [field]: parseJson(json) ?? json };
}

/** Things that events address by an index. The index is a key, so a huge one costs nothing. */
export class Slots<T> {
  readonly #slots = new Map<number, T>();
  readonly #make: () => T;

  constructor(make: () => T) {
    this.#make = make;
  }

  /** An absent index is 0, which Gemini leaves out. */
  at(index: unknown): T {
    const key = typeof index === 'number' ? index : 0;
    const slot = this.#slots.get(key) ?? this.#make();
    this.#slots.set(key, slot);
    return slot;
  }

  inOrder(): T[] {
    return [...this.#slots].sort(([a], [b]) => a - b).map(([, slot]) => slot);
  }
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}
