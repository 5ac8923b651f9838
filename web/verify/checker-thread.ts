// The verifier, in a worker, so that no bundle can freeze the page.
import { type BundleInput, sourceOf } from '../../src/apps/library/browser/source.ts';
import { type VerifyOptions, verifierOf } from '../../src/apps/library/browser/verify.ts';
import { FILES, nameIn, relatedName } from '../../src/assurance/bundle-format.ts';
import { rootOfBundle } from '../../src/assurance/bundle-root.ts';
import type { BundleSource } from '../../src/assurance/bundle-source.ts';
import { needsIn } from '../../src/assurance/needs.ts';
import type { Verification } from '../../src/assurance/verdict.ts';
import { verify } from '../../src/assurance/verify.ts';
import { messageOf, OnrecordError } from '../../src/contract/error.ts';

export type Trust = Pick<VerifyOptions, 'key' | 'policy' | 'tsaRoots' | 'rules' | 'root'>;

export interface Checked {
  readonly verification: Verification;
  /** The very bytes that the verifier was given as the record. */
  readonly record: Uint8Array | undefined;
  /** The ids of the other records that it checked. Any other file is no evidence. */
  readonly related: readonly string[];
}

export type Question = { check: BundleInput; trust: Trust } | { read: string };
export type Answer = { value: unknown } | { failure: { message: string; fix?: string } };

let opened: BundleSource | undefined;

async function check(input: BundleInput, trust: Trust): Promise<Checked> {
  const verifier = await verifierOf(trust);
  const source = rootOfBundle(await sourceOf(input));
  const own = nameIn(source.files, FILES.record);
  const record = source.files.has(own) ? await source.read(own) : undefined;
  const read = async (name: string) => (name === own && record) || source.read(name);
  const verification = await verify({ files: source.files, read }, verifier);
  const { records } = await needsIn({ files: source.files, read });
  opened = source;
  return {
    verification,
    record,
    related: records.filter((id) => source.files.has(nameIn(source.files, relatedName(id)))),
  };
}

async function answer(question: Question): Promise<Answer> {
  try {
    if ('read' in question)
      return { value: await opened?.read(nameIn(opened.files, relatedName(question.read))) };
    return { value: await check(question.check, question.trust) };
  } catch (error) {
    const fix = error instanceof OnrecordError && { fix: error.fix };
    return { failure: { message: messageOf(error), ...fix } };
  }
}

addEventListener('message', async ({ data, ports: [port] }: MessageEvent<Question>) =>
  port?.postMessage(await answer(data)),
);
