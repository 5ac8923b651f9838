// The program of the recorder's thread. The build makes it a file of its own beside the others.
import { constants, getPriority, setPriority } from 'node:os';
import { parentPort, workerData } from 'node:worker_threads';
import { messageOf, OnrecordError } from '../../contract/error.ts';
import { openRecorder, type RecorderOptions } from '../../producers/recorder/recorder.ts';
import type { Answer, Question } from './threaded-recorder.ts';

/** Enough that a call seldom waits for a core, while a busy core still gives the seals a quarter. */
const NICER_BY = 5;

/** Only on Linux has a thread a priority of its own. Elsewhere the calls would give way too. */
function giveWayToCalls(): void {
  if (process.platform !== 'linux') return;
  try {
    setPriority(Math.min(getPriority() + NICER_BY, constants.priority.PRIORITY_LOW));
  } catch {
    // A sandbox may forbid it, which costs only speed.
  }
}

const send = (answer: Answer) => parentPort?.postMessage(answer);
// Only once it is open: Node's pool of threads, which may start here, would inherit the priority.
const opening = openRecorder(workerData as RecorderOptions, (notice) => send({ notice })).finally(
  giveWayToCalls,
);
// The failure is reported as the answer to the first question.
opening.catch(() => {});

parentPort?.on('message', async ({ id, method, argument }: Question) => {
  try {
    const recorder = await opening;
    send({ id, value: method === 'open' ? undefined : await recorder[method](argument as never) });
  } catch (error) {
    const mendable = error instanceof OnrecordError ? { code: error.code, fix: error.fix } : null;
    send({ id, failure: messageOf(error), mendable });
  }
});
