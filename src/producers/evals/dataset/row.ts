import { createHash } from 'node:crypto';
import { OnrecordError } from '../../../contract/error.ts';
import { isFields } from '../../../contract/json.ts';
import type { Fields } from '../../importers/fields.ts';

export interface Row {
  readonly fields: Fields;
  /** Its line, or its place in a list from 1. */
  readonly number: number;
}

export interface Dataset {
  /** What a message calls it, as "the dataset data/math.csv". */
  readonly label: string;
  /** What a row's number counts. */
  readonly unit: 'line' | 'item';
  readonly rows: readonly Row[];
  /** Set where it was saved as spreadsheets do in countries that write 1,5 for one and a half. */
  readonly hasSemicolons?: boolean;
}

export const MAX_ROWS = 1_000_000;

/** `problem` is a predicate, as in "is empty". */
export function datasetFault(label: string, problem: string, fix: string): OnrecordError {
  return new OnrecordError('BAD_FILE', `T${label.slice(1)} ${problem}.`, fix);
}

export function rowFault(
  { label, unit }: Pick<Dataset, 'label' | 'unit'>,
  number: number,
  problem: string,
  fix: string,
): OnrecordError {
  const row = `${unit === 'line' ? 'Line' : 'Item'} ${number}`;
  return new OnrecordError('BAD_FILE', `${row} of ${label} ${problem}.`, fix);
}

/** Rows are counted before any is kept, since a million of them fill hundreds of megabytes. */
export function checkRowCount(count: number, label: string): void {
  if (count <= MAX_ROWS) return;
  throw datasetFault(label, 'has more than the limit of 1,000,000 rows', 'Split it.');
}

/** Names that differ only in letter case, spaces, hyphens or underscores have one key. */
export function keyOf(name: string): string {
  return name
    .normalize('NFC')
    .toLowerCase()
    .replace(/[\s_-]+/g, '');
}

/** Nothing, or only space. A zero and `false` are values. */
export function isBlank(value: unknown): boolean {
  return value === undefined || value === null || (typeof value === 'string' && !/\S/.test(value));
}

/** A field by its name, or by a path such as `answers.text[0]`. The very name comes first. */
export function valueAt(fields: Fields, name: string): unknown {
  const whole = member(fields, name);
  return whole === undefined ? stepsOf(name).reduce(member, fields) : whole;
}

export function stepsOf(name: string): string[] {
  return name.replace(/\[(\d+)\]/g, '.$1').split('.');
}

function member(holder: unknown, name: string): unknown {
  const value = unpacked(holder);
  if (Array.isArray(value)) return /^\d+$/.test(name) ? value[Number(name)] : undefined;
  if (!isFields(value)) return undefined;
  if (Object.hasOwn(value, name)) return value[name];
  const key = keyOf(name);
  const alike = Object.keys(value).filter((other) => keyOf(other) === key);
  return alike.length === 1 ? value[alike[0] as string] : undefined;
}

/** A CSV file holds a list or an object as JSON in a cell. */
export function unpacked(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*[[{]/.test(value)) return value;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

export function asText(value: unknown): string {
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}

/** The same for the same table in any format and encoding, and with its columns in any order. */
export function digestOf(rows: readonly Row[]): string {
  const digest = createHash('sha256');
  for (const { fields } of rows) {
    const cells = Object.entries(fields)
      .filter(([, value]) => !isBlank(value))
      .map(([name, value]) => framed(keyOf(name)) + framed(asText(value).trim()));
    digest.update(`${cells.sort().join('')}\n`);
  }
  return digest.digest('hex');
}

function framed(text: string): string {
  return `${text.length}:${text}`;
}
