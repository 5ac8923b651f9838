// Parsers for the values of flags. Commander puts the flag and the value before each message.
import { InvalidArgumentError } from 'commander';

export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
  };
}

const DECIMAL = /^(\d+\.?\d*|\.\d+)(e-?\d{1,2})?$/i;

export function decimal(min: number, max: number): (text: string) => number {
  return (text) => {
    if (DECIMAL.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(
      `Give a number from ${min} to ${max}, with a point for decimals.`,
    );
  };
}

/** A fraction, or a percentage with its sign. */
export function share(text: string): number {
  const digits = text.replace(/%$/, '');
  const fraction = Number(digits) / (digits === text ? 1 : 100);
  if (DECIMAL.test(digits) && fraction > 0 && fraction <= 1) return fraction;
  throw new InvalidArgumentError('Give a share above 0 and up to 1, such as 0.05 or 5%.');
}

export function shareOrNone(text: string): number {
  return /^0+(\.0*)?%?$/.test(text) ? 0 : share(text);
}

/** Any number, or a percentage with its sign. */
export function threshold(text: string): number {
  const digits = text.replace(/%$/, '');
  if (DECIMAL.test(digits.replace(/^-/, ''))) return Number(digits) / (digits === text ? 1 : 100);
  throw new InvalidArgumentError('Give a number such as 0.8, or a percentage such as 80%.');
}

export function dollars(text: string): number {
  const amount = text.replace(/^\$/, '');
  if (DECIMAL.test(amount) && Number(amount) > 0 && Number(amount) < 1e9) return Number(amount);
  throw new InvalidArgumentError('Give an amount of US dollars above zero, such as 0.50.');
}

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
/** A week, well inside what a timer can hold. */
const MAX_DURATION_MS = 7 * 24 * 3_600_000;

/** In milliseconds. A bare number is seconds. */
export function duration(text: string): number {
  const [, amount, unit = 's'] = /^(\d+\.?\d*|\.\d+)(ms|s|m|h)?$/.exec(text.toLowerCase()) ?? [];
  const milliseconds = Math.round(Number(amount) * (UNIT_MS[unit] ?? 0));
  if (milliseconds > 0 && milliseconds <= MAX_DURATION_MS) return milliseconds;
  throw new InvalidArgumentError('Give a time of up to a week, such as 90s, 10m or 2h.');
}

export function day(text: string): string {
  if (text === 'today') return new Date().toISOString().slice(0, 10);
  // The round trip catches a day such as February 30, which `Date` would roll over.
  if (new Date(`${text}T00:00:00Z`).toJSON()?.slice(0, 10) === text) return text;
  throw new InvalidArgumentError('Give a day in UTC as YYYY-MM-DD, or "today".');
}

/** Adds one `KEY=VALUE` to those before it. */
export function label(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, key, value = ''] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (key === undefined) throw new InvalidArgumentError('Give KEY=VALUE, such as user=1042.');
  if (Object.hasOwn(earlier, key)) throw new InvalidArgumentError('Give each key only once.');
  return { ...earlier, [key]: nonEmpty(value) };
}

export function nonEmpty(text: string): string {
  if (text.trim() !== '') return text;
  throw new InvalidArgumentError('It is empty. If it came from a variable, check that it is set.');
}

/** Whoever writes `-` means standard output, and would not look for a file of that name. */
export function outPath(text: string): string {
  if (text !== '-') return nonEmpty(text);
  throw new InvalidArgumentError('It takes a path, and never stands for standard output.');
}

export function repeated(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, text];
}
