// A caller may be plain JavaScript, where a slip in an option would otherwise go unnoticed: a key
// left unpinned, a secret not withheld, or everyone's records listed in place of one user's.
import { OnrecordError } from '../../contract/error.ts';

export const VERIFY_OPTIONS = ['key', 'policy', 'tsaRoots', 'rules', 'root', 'kinds'] as const;

/** `names` are all that `of` takes. */
export function requireKnown<Options extends object>(
  of: string,
  options: Options,
  names: readonly (keyof Options & string)[],
): void {
  const fix = `It takes an object with ${names.map((name) => `\`${name}\``).join(', ')}.`;
  if (!isPlain(options)) {
    throw new OnrecordError('BAD_ARGUMENT', `The options of ${of} are not a plain object.`, fix);
  }
  const stray = Object.keys(options).find((given) => !names.some((name) => name === given));
  if (stray !== undefined) {
    throw new OnrecordError('BAD_ARGUMENT', `\`${stray}\` is no option of ${of}.`, fix);
  }
}

export function requireTextLabels(labels: Readonly<Record<string, unknown>> = {}): void {
  if (!isPlain(labels)) {
    const fix = "Give them as in {user: '1042'}.";
    throw new OnrecordError('BAD_ARGUMENT', 'The labels are not a plain object.', fix);
  }
  for (const [name, value] of Object.entries(labels)) {
    if (typeof value !== 'string') {
      throw new OnrecordError('BAD_ARGUMENT', `The label "${name}" is not text.`, 'Give a string.');
    }
    // An empty one could not be named to `withdraw --label`.
    requireText(`labels.${name}`, value);
  }
}

/** It may be left out. `null` and '' are what a missing value often comes as. */
export function requireText(name: string, value: unknown): void {
  if (value === undefined || (typeof value === 'string' && value.trim() !== '')) return;
  const fix = 'If it came from a variable, check that it is set.';
  throw new OnrecordError('BAD_ARGUMENT', `\`${name}\` is empty, or is not a string.`, fix);
}

/** A Map, a URL or a promise has no keys, and so would pass for an object that asks for nothing. */
function isPlain(value: unknown): boolean {
  return Object.prototype.toString.call(value) === '[object Object]';
}
