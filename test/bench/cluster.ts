import { execFile } from 'node:child_process';
import { readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { max, median } from 'd3-array';
import { Router } from '../../electron/engine/remote/router';
import { Axis, noFolds, TimeScale } from '../../shared/base/axis';
import { gridFor } from '../../shared/draw/lanes';
import { defaultTrackChoices, layOutTracks, Placement } from '../../shared/draw/trackLayout';
import { simulateJob, writeJob } from '../builders/job';
import { writeLargeTrace } from '../builders/largeTrace';
import { startSshServer } from '../builders/sshServer';
import { projectFolder } from '../e2e/launch';
import { timedCommand } from './commandLine';
import { memoryFinding, seconds, type Measurement, type Subject } from './measurement';

const WIDTH = 1630;
const HEIGHT = 700;
const REPEATS = 5;
const cli = join(projectFolder, 'dist/cli.cjs');

/** The bytes that the remote engine writes for the whole run, and for the largest of twenty ever closer views. */
async function viewportBytes(folder: string, work: string, wire: string): Promise<{ whole: number; most: number }> {
  const router = new Router({ distFolder: join(projectFolder, 'dist'), cacheFolder: join(work, 'local cache') });
  try {
    await router.request('open', { paths: [`cluster:${folder}`] });
    const run = (await router.request('settled', {})).newestRun!;
    const model = (await router.request('timeline', { run }))!;
    const lanes = new Placement(layOutTracks(model, defaultTrackChoices), 0, HEIGHT, 0).visibleLanes();
    // tee writes to its file after the pipe, so a small request comes between.
    const written = (): Promise<number> => router.request('facts', { file: null }).then(() => statSync(wire).size);
    const sizes: number[] = [];
    for (let halvings = 0; halvings < 20; halvings++) {
      const before = await written();
      const widthNs = model.spanNs / 2 ** halvings;
      const range = { fromNs: (model.spanNs - widthNs) / 2, toNs: (model.spanNs + widthNs) / 2 };
      await router.request('viewport', {
        run,
        grid: gridFor(new TimeScale(new Axis(), range, 0, WIDTH), 0.25),
        folds: noFolds,
        lanes,
        search: '',
      });
      sizes.push((await written()) - before);
    }
    return { whole: sizes[0], most: max(sizes)! };
  } finally {
    await router.dispose();
  }
}

async function* benchWire(usual: Subject, work: string): AsyncGenerator<Measurement> {
  const cluster = await startSshServer(join(work, 'ssh'));
  const wire = join(work, 'wire');
  const path = process.env.PATH;
  cluster.install(`${process.execPath} ${cli} "$@" | tee ${wire}`);
  process.env.PATH = cluster.env.PATH;
  try {
    const tenth = join(work, 'tenth');
    writeLargeTrace(tenth, 5 * Math.round(usual.truth.events.kernel / 10));
    const small = await viewportBytes(tenth, work, wire);
    const large = await viewportBytes(usual.folder, work, wire);
    for (const [what, key] of [
      ['the whole run', 'whole'],
      ['the largest of any zoom', 'most'],
    ] as const)
      yield {
        what: `ssh: viewport bytes, ${what}`,
        measured: `${(large[key] / small[key]).toFixed(2)} (${Math.round(large[key] / 1000)} kB against ${Math.round(small[key] / 1000)} kB)`,
        target: 'at most 1.25 for ten times the events',
        met: large[key] <= 1.25 * small[key],
      };
  } finally {
    process.env.PATH = path;
    await cluster.stop();
  }
}

async function shardedMs(folder: string, cache: string, count: number): Promise<{ ms: number; files: number }> {
  const cores = /^Cpus_allowed_list:\s*(.*)/m
    .exec(readFileSync('/proc/self/status', 'utf8'))![1]
    .split(',')
    .flatMap((part) => {
      const [first, last = first] = part.split('-').map(Number);
      return Array.from({ length: last - first + 1 }, (_, index) => String(first + index));
    });
  rmSync(cache, { recursive: true, force: true });
  const startedAt = performance.now();
  const replies = await Promise.all(
    Array.from({ length: count }, (_, index) =>
      promisify(execFile)(
        'taskset',
        ['-c', cores[index % cores.length], process.execPath, cli, 'index', folder, '--json', '--shard', `${index}/${count}`],
        {
          env: { ...process.env, TRACELANE_CACHE_DIR: cache },
        },
      ),
    ),
  );
  return {
    ms: performance.now() - startedAt,
    files: replies.reduce((total, { stdout }) => total + JSON.parse(stdout).imported, 0),
  };
}

async function* benchShards(work: string): AsyncGenerator<Measurement> {
  const folder = join(work, 'ranks');
  const cache = join(work, 'shared cache');
  for (let rank = 0; rank < 8; rank++) writeLargeTrace(join(folder, `node${rank}`), 2.5e6);
  const runs = [];
  while (runs.length < REPEATS) {
    const one = await shardedMs(folder, cache, 1);
    const two = await shardedMs(folder, cache, 2);
    // A single task also prepares the views. After shards, a closing pass does that.
    const closing = (await timedCommand(['index', folder], cache)).ms;
    runs.push({ one: one.ms, two: two.ms, closing, isWhole: one.files === two.files });
  }
  const spread = (ratios: number[]): string =>
    `${median(ratios)!.toFixed(2)} of ${ratios.map((one) => one.toFixed(2)).join(', ')}`;
  const reading = runs.map(({ one, two, closing }) => (one - closing) / two);
  yield {
    what: 'index: two shards against one, a core each',
    measured: `${spread(reading)} (${seconds(median(runs, ({ one }) => one)!)} alone)`,
    target: 'at least 1.6, with every file read',
    met: median(reading)! >= 1.6 && runs.every(({ isWhole }) => isWhole),
  };
  yield {
    what: 'index: the same with the closing pass',
    measured: spread(runs.map(({ one, two, closing }) => one / (two + closing))),
  };
  rmSync(folder, { recursive: true });
}

async function* benchRanks(work: string): AsyncGenerator<Measurement> {
  const job = simulateJob({ hosts: 32, ranksPerHost: 8, steps: 4000, slowRank: 137, drift: 2e-5 });
  const folder = writeJob(join(work, 'job'), job.ranks);
  const cache = join(work, 'job cache');
  const cold = await timedCommand(['ranks', folder, '--json'], cache);
  const { ms, peakBytes, output } = await timedCommand(['ranks', folder, '--json'], cache);
  const { slow, hosts } = JSON.parse(output);
  const misses = hosts
    .slice(1)
    .map(({ host, offsetNs, errorNs }) => ({ errorNs, ns: max(job.offsets[host], (ns) => Math.abs(Number(offsetNs) - ns))! }));
  yield {
    what: 'ranks: 256, with 4,000 collectives each',
    measured: `${seconds(ms)} cached, ${seconds(cold.ms)} cold`,
    target: 'rank 137 is named',
    met: slow.join() === '137',
  };
  yield {
    what: 'ranks: offsets of 32 drifting hosts',
    measured: `off by ${(max(misses, ({ ns }) => ns) / 1000).toFixed(0)} µs at most; stated ${(max(misses, ({ errorNs }) => errorNs) / 1000).toFixed(0)} µs`,
    target: 'each within its stated error',
    met: misses.every(({ ns, errorNs }) => ns <= errorNs),
  };
  yield memoryFinding('ranks: engine and importers', Math.max(peakBytes, cold.peakBytes));
}

export async function* benchCluster(usual: Subject, work: string): AsyncGenerator<Measurement> {
  yield* benchWire(usual, work);
  yield* benchShards(work);
  yield* benchRanks(work);
}
