import { CsvError, type Options, parse } from 'csv-parse/sync';
import {
  checkRowCount,
  type Dataset,
  datasetFault,
  isBlank,
  keyOf,
  MAX_ROWS,
  type Row,
  rowFault,
  stepsOf,
} from './row.ts';

const DELIMITERS = [',', ';', '\t', '|'];

/** How far down the header may stand, below a title and notes. */
const HEADER_REACH = 30;

/** Each row gets a field for every column, however few cells it has. */
const MAX_CELLS = 10_000_000;

const RAGGED: Options = { record_delimiter: ['\r\n', '\n', '\r'], relax_column_count: true };

const UNCLOSED = 'has a quote that does not close with its cell';
const QUOTING = 'Put double quotes around such a cell, and write each quote inside it twice.';

interface Header {
  readonly delimiter: string;
  /** How many records stand above it. */
  readonly skipped: number;
  readonly names: readonly string[];
  /** A wanted name that stands in it twice. */
  readonly repeated?: string | undefined;
}

/** The header is the row, and the delimiter the one, that gives the most of the `wanted` fields. */
export function readCsv(bytes: Buffer, label: string, wanted: readonly string[]): Dataset {
  const header = findHeader(bytes, wanted);
  const mostRows = Math.min(MAX_ROWS, MAX_CELLS / header.names.length);
  if (hasMoreLines(bytes, mostRows)) readRecords(bytes, label, header, () => undefined);
  const blankRow = Object.fromEntries(header.names.filter(Boolean).map((name) => [name, '']));
  return readRecords(bytes, label, header, (cells, number) => {
    const fields = { ...blankRow };
    cells.forEach((cell, at) => {
      const name = header.names[at];
      if (name) fields[name] = cell.replace(/\r\n?/g, '\n').trim();
    });
    return { fields, number };
  });
}

/** A file of no more lines has no more rows, and needs no count of its own. */
function hasMoreLines(bytes: Buffer, most: number): boolean {
  const lineEnd = bytes.includes('\n') ? 0x0a : 0x0d;
  let at = 0;
  for (let lines = 0; at >= 0 && lines < most; lines++) at = bytes.indexOf(lineEnd, at + 1);
  return at >= 0;
}

/** Undefined for a row that is only to be counted. */
type RowMaker = (cells: readonly string[], line: number) => Row | undefined;

function readRecords(bytes: Buffer, label: string, header: Header, rowOf: RowMaker): Dataset {
  // Trimming lets space stand around a quoted cell, but it is slow and would swallow tabs.
  const trim = header.delimiter !== '\t' && bytes.includes(`${header.delimiter} "`);
  try {
    return readTable(bytes, label, header, rowOf, { trim });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    // People write 5" nails in a bare cell, though RFC 4180 does not allow it.
    return readTable(bytes, label, header, rowOf, { relax_quotes: true });
  }
}

function readTable(
  bytes: Buffer,
  label: string,
  header: Header,
  rowOf: RowMaker,
  options: Options,
): Dataset {
  const { delimiter, skipped, names, repeated } = header;
  const rows: Row[] = [];
  const dataset = { label, unit: 'line', rows, hasSemicolons: delimiter === ';' } as const;
  const keys = names.map(keyOf);
  let line = 1;
  let seen = 0;
  let count = 0;

  function take(cells: readonly string[]): void {
    // A quote that was left open has run on to the next one, and taken the rows between with it.
    if (options.relax_quotes && cells.some((cell) => /^"[^"\r\n]*[\r\n]/.test(cell))) {
      throw rowFault(dataset, line, UNCLOSED, QUOTING);
    }
    if (seen++ < skipped || cells.every(isBlank)) return;
    if (repeated !== undefined) {
      throw rowFault(dataset, line, `names the column "${repeated}" twice`, 'Rename one.');
    }
    if (isHeader(cells, keys)) return;
    if (!cells.slice(names.length).every(isBlank)) {
      const problem = `has ${cells.length} cells, and the header has ${names.length}`;
      throw rowFault(dataset, line, problem, `A cell may hold the separator. ${QUOTING}`);
    }
    checkRowCount(++count, label);
    if (count * names.length > MAX_CELLS) {
      const fix = 'Split it, or remove the columns that the task does not use.';
      throw datasetFault(label, 'has more than the limit of 10,000,000 cells', fix);
    }
    const row = rowOf(cells, line);
    if (row !== undefined) rows.push(row);
  }

  try {
    parse(bytes, {
      ...RAGGED,
      ...options,
      delimiter,
      on_record(cells: string[]) {
        take(cells);
        line += cells.reduce((sum, cell) => sum + (cell.match(/\r\n?|\n/g)?.length ?? 0), 1);
        return null;
      },
    });
  } catch (error) {
    const isLastTry = error instanceof CsvError && options.relax_quotes;
    throw isLastTry ? rowFault(dataset, line, UNCLOSED, QUOTING) : error;
  }
  return dataset;
}

/** It stands again in the middle of files that were joined. */
function isHeader(cells: readonly string[], keys: readonly string[]): boolean {
  return keys.every((key, at) => keyOf(cells[at]?.slice(0, key.length + 64) ?? '') === key);
}

function findHeader(bytes: Buffer, wanted: readonly string[]): Header {
  const wantedKeys = new Set(wanted.flatMap((name) => [name, stepsOf(name)[0] ?? '']).map(keyOf));
  const start = bytes.subarray(0, 1 << 18);
  const declared = /^"?sep=(.)/i.exec(start.toString('utf8', 0, 16))?.[1];
  const lenient = { ...RAGGED, relax_quotes: true, skip_records_with_error: true };
  const candidates = (declared === undefined ? DELIMITERS : [declared]).flatMap((delimiter) =>
    parse(start, { ...lenient, delimiter, to: HEADER_REACH }).map((cells, skipped) => {
      const names = cells.map((cell) => cell.trim().replace(/^"(.*)"$/, '$1'));
      const found = names.map(keyOf).filter((key) => wantedKeys.has(key));
      const repeated = found.find((key, at) => found.indexOf(key) < at);
      const isNames = names.every((name) => name.length < 60);
      const width = isNames ? names.filter((name) => name !== '').length : 0;
      return { delimiter, skipped, names, repeated, hits: new Set(found).size, width };
    }),
  );
  const [best] = candidates.sort(
    (a, b) =>
      b.hits - a.hits ||
      Number(b.width > 1) - Number(a.width > 1) ||
      a.skipped - b.skipped ||
      b.width - a.width,
  );
  return best ?? { delimiter: ',', skipped: 0, names: [] };
}
