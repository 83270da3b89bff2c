import { spawn } from 'node:child_process';
import { createReadStream, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { isDeepStrictEqual } from 'node:util';
import Papa from 'papaparse';
import type { Truth } from '../builders/largeTrace';
import { projectFolder } from '../e2e/launch';
import { watchMemory } from './memory';
import { memoryFinding, seconds, type Finding } from './report';

export async function timedCommand(args: string[], cache: string): Promise<{ ms: number; peakBytes: number; output: string }> {
  const startedAt = performance.now();
  const child = spawn(process.execPath, [join(projectFolder, 'dist/cli.cjs'), ...args], {
    env: { ...process.env, TRACELANE_CACHE_DIR: cache },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const peak = watchMemory(child.pid ?? NaN);
  const output = await text(child.stdout);
  return { ms: performance.now() - startedAt, peakBytes: peak(), output };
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

export async function* benchCommandLine(folder: string, truth: Truth, cache: string): AsyncGenerator<Finding> {
  const files = readdirSync(folder)
    .filter((name) => name.endsWith('.csv'))
    .map((name) => join(folder, name));
  // So that neither side pays for the disk.
  for (const file of files) await new Promise<void>((done) => createReadStream(file).on('close', done).resume());
  const baseline = await baselineMs(files);
  yield {
    what: 'Baseline: papaparse streams the files',
    measured: `${seconds(baseline)} for ${Math.round(bytesUnder(folder) / 1e6)} MB`,
  };

  for (const [name, most] of [
    ['Cold', 1],
    ['Second', 0.25],
  ] as const) {
    const { ms, peakBytes, output } = await timedCommand(['summary', folder, '--json'], cache);
    const answer = JSON.parse(output);
    const exact = isDeepStrictEqual(totalsOf(answer), totalsOf(truth)) && !answer.diagnostics.length;
    yield {
      what: `${name} summary`,
      measured: `${(ms / baseline).toFixed(2)} of the baseline (${seconds(ms)})`,
      target: `at most ${most}`,
      met: ms <= most * baseline,
    };
    yield { what: `${name} summary: totals`, measured: exact ? 'equal' : 'differ', target: 'equal to truth.json', met: exact };
    yield memoryFinding(`${name} summary: engine and importers`, peakBytes);
  }
  yield { what: 'Cache', measured: `${(bytesUnder(cache) / bytesUnder(folder)).toFixed(2)} of the CSV` };
}
