// The architecture model is plain data, so that pages can import it. Paths start at the repository's root.

export type ResponsibilityId =
  'producer' | 'contract' | 'archive' | 'assurance' | 'projection' | 'application' | 'process';

/** What fails when a promise is broken: a test by its title, or an import rule by its name. */
export interface Enforcer {
  readonly kind: 'test' | 'import-rule';
  readonly file: string;
  readonly name: string;
}

export interface Promised {
  readonly promise: string;
  readonly enforcers: readonly Enforcer[];
}

/** A part is `limited` where a user would otherwise expect more of it than has been shown. */
type Part = {
  readonly name: string;
  readonly does: string;
  readonly sources: readonly string[];
} & ({ readonly status: 'built' } | { readonly status: 'limited'; readonly limit: string });

export interface Responsibility {
  readonly id: ResponsibilityId;
  readonly name: string;
  /** A few words that complete its name. */
  readonly does: string;
  readonly takes: string;
  readonly gives: string;
  readonly establishes: string;
  readonly doesNotEstablish: string;
  readonly parts: readonly Part[];
  /** What would fail if it stopped doing its job. */
  readonly wouldFail: readonly Enforcer[];
}

export function testIn(file: string, name: string): Enforcer {
  return { kind: 'test', file, name };
}

export function importRule(name: string): Enforcer {
  return { kind: 'import-rule', file: '.dependency-cruiser.cjs', name };
}
