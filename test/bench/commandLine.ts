import { spawn } from 'node:child_process';
import { closeSync, createReadStream, openSync, readdirSync, readSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { isDeepStrictEqual } from 'node:util';
import Papa from 'papaparse';
import type { Truth } from '../builders/largeTrace';
import { projectFolder } from '../e2e/launch';
import { memoryFinding, seconds, type Measurement, type Subject } from './measurement';
import { watchCpu, watchMemory } from './memory';

export function timedCommand(args: string[], cache: string): ReturnType<typeof timedNode> {
  return timedNode([join(projectFolder, 'dist/cli.cjs'), ...args], cache);
}

export async function timedNode(
  args: string[],
  cache: string,
): Promise<{ ms: number; cpuMs: number; peakBytes: number; output: string }> {
  const startedAt = performance.now();
  const child = spawn(process.execPath, args, {
    env: { ...process.env, TRACELANE_CACHE_DIR: cache },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const peak = watchMemory(child.pid ?? NaN);
  const cpu = watchCpu(child.pid ?? NaN);
  const output = await text(child.stdout);
  return { ms: performance.now() - startedAt, cpuMs: cpu(), peakBytes: peak(), output };
}

/** papaparse in its fastest streaming mode, keeping nothing. */
async function baselineMs(files: string[]): Promise<number> {
  const startedAt = performance.now();
  for (const file of files)
    await new Promise((complete, error) => Papa.parse(createReadStream(file, 'utf8'), { chunk() {}, complete, error }));
  return performance.now() - startedAt;
}

function totalsOf({ events, startNs, endNs, kernels }: Truth): unknown {
  return { events, startNs, endNs, kernels: new Map(kernels.map(({ name, calls, totalNs }) => [name, [calls, totalNs]])) };
}

const bytesUnder = (folder: string): number =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' }).reduce(
    (total, name) => total + statSync(join(folder, name)).size,
    0,
  );

export function bytesAloneMs(files: string[]): number {
  const startedAt = performance.now();
  const buffer = Buffer.allocUnsafe(1 << 20);
  for (const path of files) {
    const file = openSync(path, 'r');
    while (readSync(file, buffer));
    closeSync(file);
  }
  return performance.now() - startedAt;
}

/** Leaves the capture in the cache. Returns the time of a cold open. `usualMs` is that of 10 million events, if this is the large trace. */
export async function* benchCommandLine(
  { folder, truth, name, limits }: Subject,
  cache: string,
  repeats: number,
  usualMs?: number,
): AsyncGenerator<Measurement, number> {
  const files = readdirSync(folder)
    .filter((file) => file.endsWith('.csv'))
    .map((file) => join(folder, file));
  const runs = [];
  while (runs.length < repeats) {
    rmSync(cache, { recursive: true, force: true });

    // The first reading only fills the page cache.
    bytesAloneMs(files);
    const bytesMs = bytesAloneMs(files);
    const baseline = usualMs ? NaN : await baselineMs(files);
    bytesAloneMs(files);
    const { ms, peakBytes, output } = await timedCommand(['summary', folder, '--json'], cache);
    const answer = JSON.parse(output);
    const isExact = isDeepStrictEqual(totalsOf(answer), totalsOf(truth)) && !answer.diagnostics.length;
    runs.push({ ms, peakBytes, bytesMs, baseline, isExact, ratio: ms / (usualMs ?? baseline) });
  }
  const { ms, bytesMs, baseline, ratio } = runs.toSorted((a, b) => a.ratio - b.ratio)[repeats >> 1];
  const most = usualMs ? 12 : limits.coldShare;
  const sourceBytes = bytesUnder(folder);
  if (!usualMs) yield { what: `${name}: baseline`, measured: `${seconds(baseline)} for ${Math.round(sourceBytes / 1e6)} MB` };
  yield {
    what: `${name}: cold open, to totals`,
    measured: `${ratio.toFixed(2)} (${seconds(ms)})${repeats > 1 ? ` of ${runs.map((run) => run.ratio.toFixed(2)).join(', ')}` : ''}`,
    target: `at most ${most} of ${usualMs ? '10 million' : 'the baseline'}`,
    met: ratio <= most,
  };
  const areExact = runs.every(({ isExact }) => isExact);
  yield { what: `${name}: totals`, measured: areExact ? 'equal' : 'differ', target: 'equal to truth.json', met: areExact };
  yield {
    what: `${name}: against reading the bytes alone`,
    measured: `${(ms / bytesMs).toFixed(0)} times (${seconds(bytesMs)})`,
  };
  yield memoryFinding(`${name}: engine and importers`, Math.max(...runs.map(({ peakBytes }) => peakBytes)), limits.bytes);
  const share = bytesUnder(cache) / sourceBytes;
  yield { what: `${name}: cache`, measured: `${share.toFixed(2)} of the CSV`, target: 'at most 0.35', met: share <= 0.35 };
  return ms;
}
