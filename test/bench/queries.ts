import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { dependencies } from '../../package.json';
import { projectFolder } from '../e2e/launch';
import { timedNode } from './commandLine';
import { memoryFinding, timeFinding, type Measurement, type Subject } from './measurement';

export async function* benchQueries({ name, folder, limits }: Subject, cache: string): AsyncGenerator<Measurement> {
  // Bundled as the engine is, and where it finds the native packages.
  const outfile = join(projectFolder, 'node_modules/.cache/timeQueries.cjs');
  buildSync({
    entryPoints: [join(import.meta.dirname, 'timeQueries.ts')],
    bundle: true,
    platform: 'node',
    external: Object.keys(dependencies),
    outfile,
  });
  const { output, peakBytes } = await timedNode([outfile, folder, projectFolder], cache);
  const { reopenMs, overviewMs, viewMs, statisticsMs, searchMs } = JSON.parse(output);
  yield timeFinding(`${name}: reopen, to the engine’s picture`, reopenMs, limits.reopenMs);
  yield timeFinding(`${name}: the Overview’s answer, on reopening`, overviewMs, 500);
  yield timeFinding(`${name}: viewport reply, 95th percentile`, viewMs, limits.viewMs);
  yield timeFinding(`${name}: range statistics`, statisticsMs, limits.queryMs);
  yield timeFinding(`${name}: search`, searchMs, limits.queryMs);
  yield memoryFinding(`${name}: the engine meanwhile`, peakBytes, limits.bytes);
}
