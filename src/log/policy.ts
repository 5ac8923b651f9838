// Which logs and witnesses a person trusts: c2sp.org/tlog-policy.
import { equalBytes } from './bytes.ts';
import { parseWitnessKey } from './cosignature.ts';
import type { Sha256 } from './crypto.ts';
import { LogError } from './error.ts';
import { parseVerifierKey, type TypedKey, type VerifierKey } from './note.ts';

export interface Policy {
  /** Empty where the policy leaves the log open. */
  readonly logs: readonly VerifierKey[];
  readonly witnesses: readonly Witness[];
  /** Null for `quorum none`. */
  readonly quorum: Member | null;
}

export interface Witness {
  /** Its name in the policy, which need not be its key's. */
  readonly name: string;
  readonly key: TypedKey;
  readonly url: string | undefined;
}

interface Group {
  readonly name: string;
  readonly threshold: number;
  readonly members: readonly Member[];
}

export type Member = Witness | Group;

/** Of logs, of witnesses and of groups. The standard asks for 32. */
const MAX_OF_EACH = 256;
/** More than a group of every witness and group has, so a line that is cut here is refused anyway. */
const MAX_WORDS = 3 * MAX_OF_EACH;
// biome-ignore lint/suspicious/noControlCharactersInRegex: the standard forbids exactly these
const FORBIDDEN = /[\x00-\x08\x0b-\x1f\x7f]/;

/** Keywords may be in any case. Names are opaque, as the standard says. */
export function parsePolicy(sha256: Sha256, text: string): Policy {
  const draft = new Draft(sha256);
  let number = 0;
  for (const [line] of text.matchAll(/[^\n]*\n?/g)) {
    number++;
    try {
      draft.read(line);
    } catch (error) {
      if (!(error instanceof LogError)) throw error;
      throw new LogError(`on line ${number}, ${error.message}`);
    }
  }
  const { logs, witnesses, quorum } = draft;
  if (quorum === undefined) throw new LogError('it has no quorum line');
  return { logs, witnesses, quorum };
}

class Draft {
  readonly logs: VerifierKey[] = [];
  readonly witnesses: Witness[] = [];
  quorum: Member | null | undefined;
  readonly #sha256: Sha256;
  readonly #named = new Map<string, Member>();
  readonly #grouped = new Set<Member>();

  constructor(sha256: Sha256) {
    this.#sha256 = sha256;
  }

  read(line: string): void {
    if (FORBIDDEN.test(line)) throw new LogError('there is a control character');
    const [keyword, ...items] = line.split(/[ \t\n]+/, MAX_WORDS).filter(Boolean);
    if (keyword === undefined || keyword.startsWith('#')) return;
    // Before anything that could quote it.
    if (line.includes('PRIVATE+KEY+'))
      throw new LogError('there is a private key, to be kept secret');
    const word = keyword.toLowerCase();
    if (word === 'log') this.#log(items);
    else if (word === 'witness') this.#witness(items);
    else if (word === 'group') this.#group(items);
    else if (word === 'quorum') this.#quorum(items);
    else throw new LogError('the first word is not log, witness, group or quorum');
  }

  #log([vkey, _url, extra]: string[]): void {
    if (vkey === undefined || extra !== undefined) throw notOfForm('log KEY [URL]');
    const key = parseVerifierKey(this.#sha256, vkey);
    if (this.logs.some(({ publicKey }) => equalBytes(publicKey, key.publicKey))) {
      throw new LogError("the key is an earlier log's");
    }
    if (this.logs.push(key) > MAX_OF_EACH) throw tooMany('logs');
  }

  #witness([name, vkey, url, extra]: string[]): void {
    if (name === undefined || vkey === undefined || extra !== undefined) {
      throw notOfForm('witness NAME KEY [URL]');
    }
    const key = parseWitnessKey(this.#sha256, vkey);
    // An Ed25519 cosignature does not cover the key's name, so a second name would be a free vote.
    const twin = this.witnesses.find((other) => equalBytes(other.key.publicKey, key.publicKey));
    if (twin) throw new LogError(`the key is that of ${quote(twin.name)}, and a key counts once`);
    const witness = { name, key, url };
    this.#define(witness);
    if (this.witnesses.push(witness) > MAX_OF_EACH) throw tooMany('witnesses');
  }

  #group([name, rule, ...names]: string[]): void {
    if (name === undefined || rule === undefined || names.length === 0) {
      throw notOfForm('group NAME any|all|NUMBER MEMBER…');
    }
    const members = names.map((each) => this.#enlist(each));
    this.#define({ name, threshold: thresholdOf(rule, members.length), members });
    if (this.#named.size - this.witnesses.length > MAX_OF_EACH) throw tooMany('groups');
  }

  #quorum([name, extra]: string[]): void {
    if (name === undefined || extra !== undefined) throw notOfForm('quorum NAME');
    if (this.quorum !== undefined) throw new LogError('there is a second quorum');
    const isNone = name.toLowerCase() === 'none' && !this.#named.has(name);
    this.quorum = isNone ? null : this.#find(name);
  }

  #define(member: Member): void {
    const { name } = member;
    if (name === 'none') throw new LogError('the name "none" is reserved');
    if (this.#named.has(name)) throw new LogError(`the name ${quote(name)} is taken`);
    this.#named.set(name, member);
  }

  #enlist(name: string): Member {
    const member = this.#find(name);
    if (this.#grouped.has(member)) {
      throw new LogError(`${quote(name)} is already in a group, and may count only once`);
    }
    this.#grouped.add(member);
    return member;
  }

  #find(name: string): Member {
    const member = this.#named.get(name);
    if (member !== undefined) return member;
    throw new LogError(`${quote(name)} is not a witness or group of an earlier line`);
  }
}

function thresholdOf(rule: string, members: number): number {
  if (rule.toLowerCase() === 'any') return 1;
  if (rule.toLowerCase() === 'all') return members;
  const threshold = /^\d+$/.test(rule) ? Number(rule) : 0;
  if (threshold >= 1 && threshold <= members) return threshold;
  throw new LogError(`the threshold is not any, all, or a number from 1 to ${members}`);
}

function notOfForm(form: string): LogError {
  return new LogError(`the form is not \`${form}\`, with any comment on a line of its own`);
}

function tooMany(what: string): LogError {
  return new LogError(`the limit of ${MAX_OF_EACH} ${what} is passed`);
}

function quote(name: string): string {
  return JSON.stringify(name.slice(0, 80));
}
