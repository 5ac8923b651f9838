import {
  isFields,
  type JsonPath,
  JsonRefusal,
  MAX_JSON_DEPTH,
  walkJson,
} from '../../../contract/json.ts';
import { hasTooManyValues } from '../../../platform/json-values.ts';
import { syntaxFault } from '../../../platform/user-file.ts';
import type { Fields } from '../../importers/fields.ts';
import { MAX_VALUES, TOO_MANY } from '../../importers/input/limits.ts';
import { endOfString } from '../../importers/input/loose-json.ts';
import { checkRowCount, type Dataset, datasetFault, MAX_ROWS, type Row, rowFault } from './row.ts';

const TOKEN = /["[\]{}]|NaN|-?Infinity|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?/g;

/** The keys under which a document is known to keep its rows. */
const LISTS = ['data', 'rows', 'samples', 'examples', 'questions', 'items', 'records'];

const TOO_DEEP = `nests deeper than the limit of ${MAX_JSON_DEPTH} levels`;
const AN_OBJECT = 'Write each row as an object, such as {"input": "2 + 2?", "target": "4"}.';

/** JSON Lines, or one document that holds a list of rows. The content tells which. */
export function readJson(bytes: Buffer, label: string): Dataset {
  if (hasTooManyValues(bytes, MAX_VALUES)) throw datasetFault(label, TOO_MANY, 'Split it.');
  if (hasTooManyValues(bytes, MAX_ROWS)) countItems(bytes, label);
  const lines = linesOf(bytes);
  const first = parse(lines.next().value?.text ?? '', label);
  const second = lines.next().value?.text;
  const isLines =
    second === undefined
      ? isFields(first) && listIn(first) === undefined
      : first !== undefined || /^\s*\{\s*".*\n\{/.test(bytes.toString('utf8', 0, 1 << 20));
  const dataset = isLines ? readLines(bytes, label) : readDocument(bytes.toString(), label);
  const [only, another] = dataset.rows;
  if (only === undefined || another !== undefined || !isByColumn(only.fields)) return dataset;
  const fix =
    'Save it by rows, as pandas does with orient="records". If it is one row, give it an id.';
  throw datasetFault(label, 'seems to hold a table by its columns', fix);
}

/** As pandas saves a table by default, or as a Hugging Face dataset is sliced. */
function isByColumn(fields: Fields): boolean {
  const isColumn = (value: unknown): value is object =>
    Array.isArray(value) ||
    (isFields(value) && Object.keys(value).every((key) => /^\d+$/.test(key)));
  const columns = Object.values(fields);
  if (columns.length < 2 || !columns.every(isColumn)) return false;
  const lengths = new Set(columns.map((column) => Object.keys(column).length));
  return lengths.size === 1 && !lengths.has(1);
}

export function datasetOf(items: readonly unknown[], label: string): Dataset {
  checkRowCount(items.length, label);
  const rows: Row[] = [];
  const dataset = { label, unit: 'item', rows } as const;
  for (const [index, fields] of items.entries()) {
    if (!isFields(fields)) throw rowFault(dataset, index + 1, 'is not an object', AN_OBJECT);
    rows.push({ fields, number: index + 1 });
  }
  return dataset;
}

function readLines(bytes: Buffer, label: string): Dataset {
  let count = 0;
  if (bytes.length > MAX_ROWS) for (const _ of linesOf(bytes)) checkRowCount(++count, label);
  const rows: Row[] = [];
  const dataset = { label, unit: 'line', rows } as const;
  for (const { text, number } of linesOf(bytes)) {
    const fields = parse(text, label);
    if (fields === undefined) {
      throw rowFault(dataset, number, 'is not valid JSON', 'Put one whole object on each line.');
    }
    if (!isFields(fields)) throw rowFault(dataset, number, 'is not an object', AN_OBJECT);
    rows.push({ fields, number });
  }
  return dataset;
}

function readDocument(text: string, label: string): Dataset {
  const document = parse(text, label);
  if (document === undefined) {
    const fix = 'Write one list of objects, or one whole object on each line.';
    throw datasetFault(label, `is not valid JSON: ${syntaxFault(text)}`, fix);
  }
  return datasetOf(listIn(document) ?? [document], label);
}

/** Counts the rows of a document before it is parsed. Any other fault is left for the parser to name. */
function countItems(bytes: Buffer, label: string): void {
  const mayHoldRows = ([key, deeper]: JsonPath) =>
    key === undefined || (deeper === undefined && LISTS.includes(String(key)));
  function count(path: JsonPath): void {
    const index = path.at(-1);
    if (typeof index === 'number') checkRowCount(index + 1, label);
  }
  try {
    walkJson(bytes, count, mayHoldRows);
  } catch (error) {
    if (!(error instanceof SyntaxError || error instanceof JsonRefusal)) throw error;
  }
}

function listIn(document: unknown): unknown[] | undefined {
  const holders = isFields(document) ? LISTS.map((key) => document[key]) : [document];
  const lists = holders.filter(Array.isArray);
  return lists.length === 1 ? lists[0] : undefined;
}

/** Trimming also drops the byte-order marks inside files that were joined with `cat`. */
function* linesOf(bytes: Buffer): Generator<{ text: string; number: number }, undefined> {
  const lineEnd = bytes.includes('\n') ? 0x0a : 0x0d;
  for (let start = 0, number = 1; start < bytes.length; number++) {
    const found = bytes.indexOf(lineEnd, start);
    const end = found < 0 ? bytes.length : found;
    const text = bytes.toString('utf8', start, end).trim();
    if (text !== '') yield { text, number };
    start = end + 1;
  }
}

/** Undefined if it is not JSON. */
function parse(text: string, label: string): unknown {
  const exact = keepingDigits(text, label);
  try {
    return JSON.parse(exact);
  } catch {
    return undefined;
  }
}

/** Quotes each number that a float would spell another way. Python's `NaN` is a missing value. */
function keepingDigits(text: string, label: string): string {
  let written = '';
  let kept = 0;
  let depth = 0;
  TOKEN.lastIndex = 0;
  for (let match = TOKEN.exec(text); match !== null; match = TOKEN.exec(text)) {
    const [token] = match;
    if (token === '"') {
      TOKEN.lastIndex = endOfString(text, match.index);
      if (TOKEN.lastIndex < 0) break;
    } else if (token === '[' || token === '{') {
      if (++depth > MAX_JSON_DEPTH) throw datasetFault(label, TOO_DEEP, 'Flatten its rows.');
    } else if (token === ']' || token === '}') {
      depth--;
    } else if (!Number.isFinite(Number(token)) || String(Number(token)) !== token) {
      written += text.slice(kept, match.index) + (token === 'NaN' ? 'null' : `"${token}"`);
      kept = TOKEN.lastIndex;
    }
  }
  return written + text.slice(kept);
}
