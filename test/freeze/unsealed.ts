import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Spool } from '../../src/producers/recorder/spool.ts';
import { newArchive } from '../archive.ts';
import { debate, scripted } from '../debate.ts';
import { call, newPlace, runProxy, startUpstream } from '../proxy.ts';

/** It takes the place of the mark that names this host. */
const OWNER = { place: 'elsewhere', pid: 1, started: null };

/** What an outage or a crash leaves in a home, and an upgrade may come before its recovery. */
export async function writeUnsealed(out) {
  cpSync(await spooledCall(), join(out, 'other/spooled-call.json'));
  writeFileSync(join(out, 'other/debate-journal.jsonl'), await journalBeforeLastTurn());
}

async function spooledCall() {
  const place = newPlace();
  // A file stands in the way of the archive.
  writeFileSync(place.location, '');
  const proxy = await runProxy((await startUpstream()).origin, { place });
  await call(proxy.url, { headers: { 'onrecord-labels': 'user=ada' } });
  await proxy.close();
  const spool = new Spool(place.location, place.env, () => {});
  return join(spool.folder, ...(await spool.names()));
}

async function journalBeforeLastTurn() {
  const archive = await newArchive();
  const unsealed = join(archive.env.ONRECORD_HOME, 'unsealed');
  let text;
  const opposer = scripted('con', (n) => {
    const names = readdirSync(unsealed, { recursive: true });
    text = readFileSync(
      join(
        unsealed,
        names.find((name) => name.endsWith('.jsonl')),
      ),
      'utf8',
    );
    return `I agree in part, but tea fails for reason ${n}.`;
  });
  const { writer } = await debate({ archive, models: { opposer }, mode: 'treatment' });
  await writer.close();
  const [header, ...steps] = text.split('\n');
  return [JSON.stringify({ ...JSON.parse(header), owner: OWNER }), ...steps].join('\n');
}
