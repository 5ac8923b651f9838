import { BUILT_IN_KINDS } from '../contract/kinds/index.ts';
import { digestOf } from './indexing/passages.ts';
import { PROJECTIONS } from './kinds/index.ts';

/** Raise it with any change to a table, or to what a kind already puts into one. */
const SCHEMA_VERSION = 9;

const KINDS = [
  BUILT_IN_KINDS.map(({ type, versions }) => `${type} ${versions.length}`).sort(),
  PROJECTIONS.map(({ kind }) => kind.type).sort(),
];

/** Tables of another version rebuild. A new kind changes it: its records were indexed as unknown. */
export const TABLES_VERSION = `${SCHEMA_VERSION}.${digestOf(JSON.stringify(KINDS)).slice(0, 8)}`;
