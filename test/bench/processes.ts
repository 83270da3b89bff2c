import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeShape } from '../builders/shapes';
import { timedCommand } from './commandLine';
import { seconds, type Measurement } from './measurement';
import { shownMs } from './window';

function againstOne(what: string, oneMs: number, manyMs: number): Measurement {
  const measured = `${(manyMs / oneMs).toFixed(1)} times (${seconds(manyMs)} against ${seconds(oneMs)})`;
  return { what: `1,024 processes: ${what}`, measured, target: 'at most twice one process', met: manyMs <= 2 * oneMs };
}

/** The same 10 million events, in one process and in many. */
export async function* benchProcesses(home: string): AsyncGenerator<Measurement> {
  const [folder, cache] = ['trace', 'cache'].map((name) => join(home, name));
  const runs = [];
  for (const processes of [1, 1024]) {
    const shown = await shownMs(join(home, 'window'), folder, writeShape(folder, 1e7, { processes }));
    await timedCommand(['summary', folder], cache);
    runs.push({ shown, analysed: (await timedCommand(['analyze', folder], cache)).ms });
    rmSync(home, { recursive: true });
  }
  const [one, many] = runs;
  yield againstOne('until all are shown', one.shown, many.shown);
  yield againstOne('analyze, on cached events', one.analysed, many.analysed);
}
