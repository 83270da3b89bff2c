import { execFileSync } from 'node:child_process';
import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { sum } from 'd3-array';
import { formats, writeFormat } from '../builders/formats';
import { totalsOf } from '../builders/launches';
import { timedCommand } from './commandLine';
import { seconds, type Measurement } from './measurement';

/** In a process of its own, without the time to start it or to read the file. */
function bareParseMs(path: string): number {
  const program = `const text = require('node:fs').readFileSync(process.argv[1], 'utf8'), start = performance.now();
    JSON.parse(text); console.log(String(performance.now() - start)); process.exit()`;
  return Number(execFileSync(process.execPath, ['--max-old-space-size=4096', '-e', program, path]));
}

async function measure(format: string, events: number, home: string, withParse: boolean) {
  const folder = writeFormat(format, join(home, 'trace'), events / 2);
  const files = readdirSync(folder).map((name) => join(folder, name));
  const bytes = sum(files, (path) => statSync(path).size);
  const { ms, peakBytes, output } = await timedCommand(['summary', folder, '--json'], join(home, 'cache'));
  const parseMs = withParse && files[0].endsWith('.json') ? bareParseMs(files[0]) : undefined;
  rmSync(home, { recursive: true });
  const answer = JSON.parse(output);
  const totals = Object.fromEntries(answer.kernels.map(({ name, calls, totalNs }) => [name, [calls, totalNs]]));
  const isExact =
    isDeepStrictEqual(totals, totalsOf(events / 2)) && answer.events.hip === events / 2 && !answer.diagnostics.length;
  const measured = `${seconds(ms)} for ${Math.round(bytes / 1e6)} MB, in ${Math.round(peakBytes / 1e6)} MB`;
  return { ms, parseMs, measured, isSound: isExact && peakBytes < 1e9 };
}

export async function* benchFormats(home: string, only: string[] = formats): AsyncGenerator<Measurement> {
  for (const format of only) {
    const small = await measure(format, 1e6, home, true);
    yield { what: `${format}: 1 million events`, measured: small.measured, target: 'exact, under 1,000 MB', met: small.isSound };
    if (small.parseMs)
      yield {
        what: `${format}: speed against JSON.parse`,
        measured: `${(small.parseMs / small.ms).toFixed(2)} (it takes ${seconds(small.parseMs)})`,
        target: 'at least 0.33',
        met: small.ms <= 3 * small.parseMs,
      };
    const large = await measure(format, 1e7, home, false);
    yield {
      what: `${format}: 10 million events`,
      measured: `${large.measured}; ${(large.ms / small.ms).toFixed(1)} times`,
      target: 'exact, under 1,000 MB, at most 12 times as long',
      met: large.isSound && large.ms <= 12 * small.ms,
    };
  }
}
