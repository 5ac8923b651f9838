import { spawn } from 'node:child_process';
import {
  closeSync,
  ftruncateSync,
  openSync,
  readFileSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from 'vitest';
import { BIN, newUser, watch } from '../cli.ts';
import { scratch } from '../scratch.ts';

const HEAP_MB = 192;
/** Buffers lie outside the heap, so the process as a whole is held to a figure too. */
const PEAK_MB = 400;

export const many = (length, make) => Array.from({ length }, (_, at) => make(at));

/** A JSON list, as text. Tiny items are the worst that a limit on bytes lets through. */
export const listOf = (length, item) => `[${`${item},`.repeat(length - 1)}${item}]`;

/** A handler of requests whose reply never ends. */
export function pouring(text = 'x') {
  const chunk = Buffer.alloc(2 ** 20, text);
  return (_, response) => response.on('drain', () => response.write(chunk)).write(chunk);
}

/** A user whose processes die past a small heap. `expectCapHeld` checks those that have ended. */
export function cappedUser(variables = {}) {
  const peaks = join(scratch(), 'peaks');
  const probe = JSON.stringify(join(import.meta.dirname, 'peak.cjs'));
  const user = newUser({
    NODE_OPTIONS: `--max-old-space-size=${HEAP_MB} --require ${probe}`,
    ONRECORD_TEST_PEAK: peaks,
    ...variables,
  });

  function expectCapHeld() {
    const kilobytes = readFileSync(peaks, 'utf8').trim().split('\n').map(Number);
    expect(Math.max(...kilobytes) / 1024).toBeLessThan(PEAK_MB);
  }

  /** The command must end with `code`, say `why` with no stack trace, and stay under the cap. */
  async function expectRefused(args, why, code = 2) {
    const result = await user.run(...args);
    const said = result.stdout + result.stderr;
    expect(said).toMatch(why);
    expect(said).not.toMatch(/^\s+at .*:\d+/m);
    expect(result.code).toBe(code);
    expectCapHeld();
    return result;
  }

  /** A file that starts with `head`. At 64 GB, a command that read it all would time out. */
  function hugeFile(name, head = '', size = 2 ** 36) {
    const file = openSync(join(user.cwd, name), 'w');
    writeSync(file, head);
    ftruncateSync(file, size);
    closeSync(file);
    return name;
  }

  function file(name, content) {
    writeFileSync(join(user.cwd, name), content);
    return name;
  }

  /** A server that the cap had killed would leave no peak, so it must also end well. */
  async function expectOutlasted({ child, done }) {
    child.kill('SIGTERM');
    expect((await done).code).toBe(0);
    expectCapHeld();
  }

  /** What a program prints under the cap. It has a file of the build as `onrecord`. */
  async function printedBy(built, source) {
    const { cwd, env } = user;
    const from = JSON.stringify(pathToFileURL(join(BIN, '..', built)));
    const program = file('program.mjs', `import * as onrecord from ${from};\n${source}`);
    const { stdout, stderr } = await watch(spawn(process.execPath, [program], { cwd, env })).done;
    expect(stderr).toBe('');
    expectCapHeld();
    return stdout;
  }
  return { ...user, expectCapHeld, expectOutlasted, expectRefused, file, hugeFile, printedBy };
}
