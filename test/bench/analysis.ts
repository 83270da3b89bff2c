import { median, sum } from 'd3-array';
import type { Truth } from '../builders/largeTrace';
import { timedCommand } from './commandLine';
import { memoryFinding, seconds, type Measurement } from './measurement';

const REPEATS = 3;

/** The events are in the cache. Nothing that these commands work out is kept there, so each run does it all. */
export async function* benchAnalysis(folder: string, truth: Truth, cache: string): AsyncGenerator<Measurement> {
  await timedCommand(['summary', folder], cache);
  const totalNs = sum(truth.kernels, (kernel) => kernel.totalNs);
  const commands = [
    { args: ['analyze', folder], mostMs: 3000, totalsOf: ({ families }) => [sum(families, (family) => family.totalNs)] },
    // Spelt differently, the folder is opened a second time.
    { args: ['diff', folder, `${folder}/`], mostMs: 1000, totalsOf: ({ beforeNs, afterNs }) => [beforeNs, afterNs] },
  ];
  for (const { args, mostMs, totalsOf } of commands) {
    const runs = [];
    while (runs.length < REPEATS) runs.push(await timedCommand([...args, '--json'], cache));
    const ms = median(runs, (run) => run.ms);
    yield {
      what: `${args[0]}, on cached events`,
      measured: `${seconds(ms)} (${runs.map((run) => seconds(run.ms)).join(', ')})`,
      target: `under ${seconds(mostMs)}, with the true total`,
      met: ms < mostMs && totalsOf(JSON.parse(runs[0].output)).every((total) => total === totalNs),
    };
    yield memoryFinding(`${args[0]}: engine`, Math.max(...runs.map(({ peakBytes }) => peakBytes)));
  }
}
