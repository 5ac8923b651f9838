import type { BundleInput } from '../../src/apps/library/browser/source.ts';
import type { Verification } from '../../src/assurance/verdict.ts';
import type { Answer, Checked, Question, Trust } from './checker-thread.ts';

export type { BundleInput, Trust };

/** Set by the build, for the one file: the worker's script itself. A served page names its URL. */
declare const CHECKER_SCRIPT: string | undefined;

export interface CheckedBundle {
  readonly verification: Verification;
  readonly record: Uint8Array | undefined;
  /** Whether the person gave a key, be it the log's or not. */
  readonly hasPin: boolean;
  /** Whether the check covered another record, which `read` then gives. */
  has(id: string): boolean;
  read(id: string): Promise<Uint8Array | undefined>;
}

let scriptUrl: string | undefined;

function startWorker(): Worker {
  if (CHECKER_SCRIPT === undefined) {
    const named = document.querySelector('meta[name=checker]') as HTMLMetaElement;
    return new Worker(named.content, { type: 'module' });
  }
  scriptUrl ??= URL.createObjectURL(new Blob([CHECKER_SCRIPT], { type: 'text/javascript' }));
  // A page that was opened from disk can start no module.
  return new Worker(scriptUrl);
}

/** Checks a bundle in a worker of its own, which holds it open until `signal` ends. */
export async function checkBundle(
  input: BundleInput,
  trust: Trust,
  signal: AbortSignal,
): Promise<CheckedBundle> {
  signal.throwIfAborted();
  const worker = startWorker();
  signal.addEventListener('abort', () => worker.terminate());

  const ask = <T>(question: Question) =>
    new Promise<T>((resolve, reject) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = ({ data }: MessageEvent<Answer>) => {
        port1.close();
        if ('value' in data) resolve(data.value as T);
        else reject(Object.assign(new Error(), data.failure));
      };
      worker.onerror = () => reject(new Error('The verifier could not be run in this browser.'));
      worker.postMessage(question, [port2]);
    });

  const { verification, record, related } = await ask<Checked>({ check: input, trust });
  const ids = new Set(related);
  return {
    verification,
    record,
    hasPin: trust.key !== undefined,
    has: (id) => ids.has(id),
    read: async (id) => (ids.has(id) ? ask({ read: id }) : undefined),
  };
}
