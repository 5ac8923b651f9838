import type { Transcript } from '../../contract/kinds/transcript.ts';
import type { Environment } from '../../platform/home.ts';
import { CREDENTIAL_RULE_SET, CREDENTIAL_RULES } from '../screening/credentials.ts';
import type { Finding } from '../screening/findings.ts';
import { scanWith } from '../screening/scan.ts';
import { Screen } from '../screening/screen.ts';
import { secretsIn, spellingsOf } from '../screening/secrets.ts';
import type { Capture } from './capture.ts';
import { type Filled, FOREIGN, filled } from './prepare/fields.ts';
import { withinLimit } from './prepare/limit.ts';
import { identify } from './prepare/model.ts';
import { withoutTokens } from './prepare/tokens.ts';

export interface Screening {
  /** Whether to replace what looks like a credential. The default is true. */
  readonly credentials?: boolean;
  /** What to do about likely personal data. The default is `ignore`. */
  readonly personal?: 'ignore' | 'report' | 'mask';
}

export interface PreparerOptions {
  /** The keys in its variables count among the `secrets`, unless the screen is off. */
  readonly env: Environment;
  readonly screening?: Screening | undefined;
  /** Exact texts, of 8 characters or more, that are replaced even when the screen is off. */
  readonly secrets?: readonly string[] | undefined;
}

export interface Prepared {
  /** It leaves room in a record for `revises`. */
  readonly body: Transcript;
  /** One for each rule that found something. */
  readonly findings: readonly Finding[];
  /** Whether a note stands for a value that nests too deeply to keep. */
  readonly isTooDeep: boolean;
}

/** `secrets` are those of this capture alone, such as the key that a call was made with. */
export type Preparer = (capture: Capture, secrets?: readonly string[]) => Prepared;

/** Makes the function that turns a capture into a body that is fit to become permanent. */
export async function createPreparer(options: PreparerOptions): Promise<Preparer> {
  const { credentials = true, personal = 'ignore' } = options.screening ?? {};
  const personalRules =
    personal === 'ignore' ? undefined : await import('../screening/personal.ts');
  const scan = scanWith([
    ...(credentials ? CREDENTIAL_RULES : []),
    ...(personalRules?.PERSONAL_RULES ?? []),
  ]);
  const ruleSets = [
    ...(credentials ? [CREDENTIAL_RULE_SET] : []),
    ...(personalRules && personal === 'mask' ? [personalRules.PERSONAL_RULE_SET] : []),
  ];
  const standing = spellingsOf([
    ...(options.secrets ?? []),
    ...(credentials ? secretsIn(options.env) : []),
  ]);

  return (capture, secrets = []) => {
    const known = secrets.length > 0 ? [...standing, ...spellingsOf(secrets)] : standing;
    const screen = new Screen({
      find: (text) => scan(text, known),
      byName: credentials,
      replace: personal === 'mask' ? ['credential', 'personal'] : ['credential'],
    });
    let isTooDeep = false;
    const whole = filled(capture, () => {
      isTooDeep = true;
    });
    const screened = screenFields(screen, whole, FIXED) as Filled;
    const unmapped = withoutTokens(screen, screened.unmapped);
    const { findings } = screen.tally;
    const model = identify(screened.model);
    const screening = screeningOf(ruleSets, findings);
    const body = withinLimit({ ...screened, unmapped, model, screening });
    return { body, findings, isTooDeep };
  };
}

/** Fields by name, through any lists between them. `true` marks one that is left as it is. */
interface Places {
  readonly [key: string]: Places | true;
}

const FIXED_IN_CONTENT: Places = { type: true, data: true, sha256: true };

/** Codes of ours, hashes, times and base64 media, which a marker would only break. */
const FIXED: Places = {
  startedAt: true,
  endedAt: true,
  finishReason: true,
  usage: true,
  error: { code: true },
  source: { format: true, file: { sha256: true } },
  messages: { role: true, content: { ...FIXED_IN_CONTENT, content: FIXED_IN_CONTENT } },
};

/** Whatever is not listed above is screened, so a field that the kind gains later is too. */
function screenFields(screen: Screen, value: unknown, fixed: Places | undefined): unknown {
  if (typeof value === 'string') return screen.text(value);
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) {
    return value.map((item, index) => screen.at(index, () => screenFields(screen, item, fixed)));
  }
  const fields: Record<string, unknown> = { ...value };
  const name = typeof fields.path === 'string' ? fields.path : '';
  for (const key of Object.keys(fields)) {
    const inner = fixed && Object.hasOwn(fixed, key) ? fixed[key] : undefined;
    if (inner === true) continue;
    const field = fields[key];
    fields[key] = screen.at(key, () =>
      FOREIGN.has(key) ? screen.value(field, name) : screenFields(screen, field, inner),
    );
  }
  return fields;
}

function screeningOf(ruleSets: string[], findings: readonly Finding[]): Transcript['screening'] {
  const replaced = findings
    .filter((finding) => finding.replaced)
    .map(({ rule, count }) => ({ rule, count }));
  if (ruleSets.length === 0 && replaced.length === 0) return null;
  return { rules: ruleSets.join(' ') || 'known-secrets', replaced };
}
