import { median, sum } from 'd3-array';
import type { Truth } from '../builders/largeTrace';
import { timedCommand } from './commandLine';
import { memoryFinding, seconds, timeFinding, type Measurement, type Subject } from './measurement';

const REPEATS = 3;

/** The events are in the cache. Each run has a rule of its own, which fits no name, so that it finds no answer there and does it all. */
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
    const run = (rule: number) => timedCommand([...args, '--json', '--rule', `compute=${args[0]} ${rule}`], cache);
    while (runs.length < REPEATS) runs.push(await run(runs.length));
    const ms = median(runs, (one) => one.ms);
    yield {
      what: `${args[0]}, on cached events`,
      measured: `${seconds(ms)} (${runs.map((one) => seconds(one.ms)).join(', ')})`,
      target: `under ${seconds(mostMs)}, with the true total`,
      met: ms < mostMs && totalsOf(JSON.parse(runs[0].output)).every((total) => total === totalNs),
    };
    const again = await run(0);
    yield {
      what: `${args[0]} again`,
      measured: seconds(again.ms),
      target: `under ${seconds(Math.min(mostMs, 1000))}`,
      met: again.ms < Math.min(mostMs, 1000),
    };
    yield memoryFinding(`${args[0]}: engine`, Math.max(...runs.map(({ peakBytes }) => peakBytes)));
  }
}

/** The events are in the cache, and the answer is kept there. */
export async function* benchKeptAnalysis({ name, folder }: Subject, cache: string): AsyncGenerator<Measurement> {
  const first = await timedCommand(['analyze', folder, '--json'], cache);
  yield { what: `${name}: analyze`, measured: `${seconds(first.ms)} in ${Math.round(first.peakBytes / 1e6)} MB` };
  const again = await timedCommand(['analyze', folder, '--json'], cache);
  yield timeFinding(`${name}: analyze again`, again.output === first.output ? again.ms : NaN, 500);
}
