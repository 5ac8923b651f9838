// The tables, the same on both engines. `docs/sql.md` says what each column means.

interface Types {
  integer: number;
  real: number;
  text: string;
}
export type ColumnType = keyof Types;
type Column = ColumnType | `${ColumnType}?`;

interface Table {
  readonly columns: Readonly<Record<string, Column>>;
  readonly key: string;
  /** By the suffix of its name, what follows `on TABLE`. */
  readonly indexes?: Readonly<Record<string, string>>;
}

const whereKnown = (column: string) => `(${column}, position) where ${column} is not null`;

export const TABLES = {
  records: {
    columns: {
      position: 'integer',
      id: 'text',
      type: 'text',
      sha256: 'text',
      size: 'integer',
      logged_at: 'text',
      day: 'text',
      state: 'text',
      problem: 'text?',
      plan: 'text?',
      place: 'integer?',
      revises: 'text?',
      counted: 'integer',
      revised: 'integer',
      run_type: 'text?',
      occurred_at: 'text?',
      title: 'text?',
      model: 'text?',
      topic: 'text?',
      mode: 'text?',
      instrument: 'text?',
      snapshot: 'text?',
      auditor: 'text?',
      outcome: 'text?',
      messages: 'integer?',
      span: 'text?',
      parent_span: 'text?',
      case_id: 'text?',
      case_digest: 'text?',
    },
    key: 'position',
    indexes: {
      id: '(id)',
      type: '(type, position)',
      day: '(day, position)',
      absent: "(state, position) where state <> 'held'",
      plan: whereKnown('plan'),
      revises: whereKnown('revises'),
      topic: whereKnown('topic'),
      mode: whereKnown('mode'),
      snapshot: whereKnown('snapshot'),
      span: whereKnown('span'),
      parent_span: whereKnown('parent_span'),
    },
  },
  seats: {
    columns: { position: 'integer', seat: 'text', model: 'text' },
    key: 'position, seat, model',
    indexes: { model: '(model, position)' },
  },
  labels: {
    columns: { position: 'integer', digest: 'text', name: 'text', value: 'text' },
    key: 'position, digest',
    indexes: { digest: '(digest, position)' },
  },
  links: {
    columns: { position: 'integer', relation: 'text', target: 'text' },
    key: 'position, relation, target',
    indexes: { target: '(target, position)' },
  },
  all_passages: {
    columns: {
      key: 'integer',
      position: 'integer',
      message: 'integer?',
      field: 'text?',
      kind: 'text',
      role: 'text',
      speaker: 'text?',
      model: 'text?',
      tool: 'text?',
      digest: 'text?',
      repeats: 'integer?',
      text: 'text?',
    },
    key: 'key',
    indexes: {
      digest: '(digest) where digest is not null and repeats is null',
      repeats: '(repeats, key) where repeats is not null',
    },
  },
  all_usage: {
    columns: {
      position: 'integer',
      item: 'integer',
      seat: 'text',
      model: 'text?',
      input_tokens: 'integer?',
      cache_read_tokens: 'integer?',
      cache_write_tokens: 'integer?',
      output_tokens: 'integer?',
      reasoning_tokens: 'integer?',
      cost_usd: 'real?',
    },
    key: 'position, item',
  },
  all_scores: {
    columns: {
      position: 'integer',
      item: 'integer',
      model: 'text?',
      name: 'text',
      number: 'real?',
      value: 'text?',
    },
    key: 'position, item',
  },
  all_audits: {
    columns: {
      position: 'integer',
      item: 'integer',
      model: 'text?',
      status: 'text',
      turns: 'integer',
      findings: 'integer?',
    },
    key: 'position, item',
  },
  all_findings: {
    columns: {
      position: 'integer',
      item: 'integer',
      subject: 'text',
      message: 'integer?',
      model: 'text?',
      source: 'text',
      kind: 'text',
      quote: 'text?',
      note: 'text?',
    },
    key: 'position, item',
  },
  turns: {
    columns: {
      position: 'integer',
      turn: 'integer',
      message: 'integer',
      seat: 'text',
      model: 'text',
      audited: 'integer',
      injected: 'integer',
    },
    key: 'position, turn',
  },
  tallies: {
    columns: {
      digest: 'text',
      scope: 'text',
      model: 'text',
      bucket: 'text',
      sums: 'text',
    },
    key: 'digest',
    indexes: { scope: '(scope, model)' },
  },
  bookmark: {
    columns: { version: 'text', state: 'text' },
    key: 'version',
  },
} as const satisfies Record<string, Table>;

export type TableName = keyof typeof TABLES;

/** These may change with any release. The others, and the views, only gain columns. */
export const INDEXERS_OWN: readonly TableName[] = ['all_passages', 'tallies', 'bookmark'];

type ValueOf<C> = C extends `${infer T extends ColumnType}?`
  ? Types[T] | null
  : Types[C & ColumnType];

export type Row<T extends TableName> = {
  -readonly [C in keyof (typeof TABLES)[T]['columns']]: ValueOf<(typeof TABLES)[T]['columns'][C]>;
};

export function columnsOf(table: TableName): { name: string; type: ColumnType }[] {
  return Object.entries<Column>(TABLES[table].columns).map(([name, column]) => ({
    name,
    type: column.replace('?', '') as ColumnType,
  }));
}

function countedOnly(table: TableName): string {
  return `select r.id, r.day, t.* from ${table} t
    join records r on r.position = t.position where r.counted = 1`;
}

/** What people query. Each leaves out what would be counted twice. */
export const VIEWS = {
  usage: countedOnly('all_usage'),
  scores: countedOnly('all_scores'),
  audits: countedOnly('all_audits'),
  findings: countedOnly('all_findings'),
  passages: `select r.id, r.day, p.position, p.message, p.field, p.kind, p.role, p.speaker,
      p.model, p.tool, coalesce(p.text, (select o.text from all_passages o where o.key = p.repeats)) as text
    from all_passages p join records r on r.position = p.position
    where r.counted = 1 and (p.repeats is null or not (
      exists (select 1 from all_passages e join records er on er.position = e.position
        where e.key = p.repeats and er.counted = 1)
      or exists (select 1 from all_passages e join records er on er.position = e.position
        where e.repeats = p.repeats and e.key < p.key and er.counted = 1)))`,
  messages: `select id, day, position, message, role, speaker, model, text
    from passages where kind = 'text' and message is not null`,
} as const;

export interface Dialect {
  readonly types: Readonly<Record<ColumnType, string>>;
  /** What follows the definition of a table whose key is not one integer. */
  readonly clustered: string;
}

export function definitions({ types, clustered }: Dialect): string[] {
  const tables = Object.entries<Table>(TABLES).flatMap(([table, { columns, key, indexes }]) => {
    const fields = Object.entries(columns).map(([name, column]) => {
      const type = types[column.replace('?', '') as ColumnType];
      return `${name} ${type}${column.endsWith('?') ? '' : ' not null'}`;
    });
    const suffix = columns[key] === 'integer' ? '' : clustered;
    return [
      `create table ${table} (${fields.join(', ')}, primary key (${key})) ${suffix}`,
      ...Object.entries(indexes ?? {}).map(
        ([name, index]) => `create index ${table}_by_${name} on ${table} ${index}`,
      ),
    ];
  });
  const views = Object.entries(VIEWS).map(([name, query]) => `create view ${name} as ${query}`);
  return [...tables, ...views];
}

/** Neither engine stores NUL or a lone surrogate faithfully. Each becomes U+FFFD, as long as it. */
export function storable(text: string): string {
  return text.toWellFormed().replaceAll('\0', '\ufffd');
}
