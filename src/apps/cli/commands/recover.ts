import { describeRemnant } from '../../../archive/withdrawal/erase.ts';
import { finishAll } from '../../../archive/withdrawal/finish.ts';
import { Spool, sealSpooled } from '../../../producers/recorder/spool.ts';
import { sealAbandoned } from '../../../producers/symposium/symposium.ts';
import type { CommonOptions } from '../action.ts';
import { locationOf, withWriter } from '../archive-access.ts';
import { count, oneLine, print, printJson, warn } from '../terminal.ts';

const COPY_REMAINS = 1;

export async function run(options: CommonOptions): Promise<number | undefined> {
  const spools = await Spool.allOf(locationOf(options), process.env, warn);
  const waiting = async () => (await Promise.all(spools.map((one) => one.names()))).flat().length;
  // A proxy that never reached its archive has not made it either.
  const create = (await waiting()) > 0;
  const done = await withWriter(options, { create }, async (writer) => {
    const { head, tree } = writer.reader.log.state;
    const debates = await sealAbandoned({ writer, onWarning: warn });
    const calls = await sealSpooled(writer, spools);
    await writer.publish();
    const erasure = await finishAll(writer);
    const erased = writer.erasedOnOpen + erasure.erased;
    return { published: head.size - tree.size, debates, calls, erased, remnants: erasure.remnants };
  });
  const left = await waiting();
  const lines = [
    ...done.debates.map((id) => `Sealed an interrupted debate as ${id}.`),
    ...(done.calls > 0 ? [`Sealed ${count(done.calls, 'spooled call')}.`] : []),
    ...(left > 0 ? [`Still in the spool: ${count(left, 'call')}.`] : []),
    ...(done.published > 0 ? [`Published ${count(done.published, 'record')}.`] : []),
    ...(done.erased > 0 ? [`Erased ${count(done.erased, 'withdrawn record')}.`] : []),
    ...done.remnants.map((remnant) => oneLine(describeRemnant(remnant))),
  ];
  if (options.json) printJson(done);
  else print(...(lines.length > 0 ? lines : ['Nothing was left undone.']));
  return done.remnants.length > 0 ? COPY_REMAINS : undefined;
}
