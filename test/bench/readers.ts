import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { sum } from 'd3-array';
import { busyPytorch, layouts, PYTORCH_EVENTS_IN_A_LAUNCH } from '../builders/busyPytorch';
import { busyPftrace, ROCPROF_EVENTS_IN_A_LAUNCH, writeBusyRocpd } from '../builders/busyRocprof';
import { busyTotals } from '../builders/busyRun';
import { writeLargeTrace } from '../builders/largeTrace';
import { writeParts } from '../builders/launches';
import { bytesAloneMs, timedCommand, timedNode } from './commandLine';
import { memoryFinding, seconds, timeFinding, type Measurement } from './measurement';
import { shownMs } from './window';

const EVENTS = 4e6;
const MOST_BYTES = 0.5e9;

const papaparseProgram = `const { createReadStream } = require('node:fs'), Papa = require('papaparse');
  const read = ([file, ...rest]) => file && Papa.parse(createReadStream(file, 'utf8'), { chunk() {}, complete: () => read(rest) });
  read(process.argv.slice(1));`;

const filesIn = (folder: string): string[] => readdirSync(folder).map((name) => join(folder, name));

interface Reader {
  name: string;
  /** In B. */
  most: number;
  /** Returns each kernel's calls and total time. */
  write(folder: string, events: number): Record<string, number[]>;
}

function ofLaunches(perLaunch: number, write: (folder: string, count: number) => void): Reader['write'] {
  return (folder, events) => {
    const count = Math.round(events / perLaunch);
    write(folder, count);
    return busyTotals(count);
  };
}

const totalsOf = ({ kernels }) => Object.fromEntries(kernels.map(({ name, calls, totalNs }) => [name, [calls, totalNs]]));

const rocpd: Reader = {
  name: 'rocpd',
  most: 2,
  write: ofLaunches(ROCPROF_EVENTS_IN_A_LAUNCH, (folder, count) => writeBusyRocpd(join(folder, '70_results.db'), count)),
};

const readers: Reader[] = [
  { name: 'rocprofv3 CSV', most: 0.9, write: (folder, events) => totalsOf(writeLargeTrace(folder, events)) },
  rocpd,
  {
    name: 'pftrace',
    most: 1.2,
    write: ofLaunches(ROCPROF_EVENTS_IN_A_LAUNCH, (folder, count) =>
      writeParts(join(folder, '70_results.pftrace'), busyPftrace(count)),
    ),
  },
  ...Object.keys(layouts).map((layout) => ({
    name: `PyTorch, ${layout}`,
    most: 1.3,
    write: ofLaunches(PYTORCH_EVENTS_IN_A_LAUNCH, (folder, count) =>
      writeParts(join(folder, 'a.pt.trace.json'), busyPytorch(count, layout)),
    ),
  })),
];

/** What gunzip spends on a file, in CPU time. */
function gunzipMs(path: string): number {
  const times = execFileSync('bash', ['-c', 'TIMEFORMAT="%U %S"; { time gunzip -t "$1"; } 2>&1', 'bash', path], {
    encoding: 'utf8',
  });
  return 1000 * sum(times.trim().split(' ').map(Number));
}

/** B is the CPU time of papaparse on CSV of as many events. It is taken beside each reading, since a machine's speed drifts. */
export async function* benchReaders(home: string, isLarge: boolean, only?: string[]): AsyncGenerator<Measurement> {
  const [csv, folder, cache] = ['csv', 'trace', 'cache'].map((name) => join(home, name));
  writeLargeTrace(csv, EVENTS);
  const tables = filesIn(csv).filter((file) => file.endsWith('.csv'));

  async function unitMs(): Promise<number> {
    bytesAloneMs(tables);
    return (await timedNode(['-e', papaparseProgram, ...tables], cache)).cpuMs;
  }

  async function read(truth: unknown) {
    const before = await unitMs();
    rmSync(cache, { recursive: true, force: true });
    bytesAloneMs(filesIn(folder));
    const run = await timedCommand(['summary', folder, '--json'], cache);
    const unit = (before + (await unitMs())) / 2;
    const answer = JSON.parse(run.output);
    const megabytes = Math.round(sum(filesIn(folder), (path) => statSync(path).size) / 1e6);
    return {
      ...run,
      unit,
      ratio: run.cpuMs / unit,
      isExact: isDeepStrictEqual(totalsOf(answer), truth) && !answer.diagnostics.length,
      measured: `${(run.cpuMs / unit).toFixed(2)} B (B ${seconds(unit)}) for ${megabytes} MB`,
      cores: run.cpuMs / run.ms,
    };
  }

  function written({ write }: Reader, events: number): unknown {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder);
    return write(folder, events);
  }

  for (const reader of readers.filter(({ name }) => only?.includes(name) ?? true)) {
    const { name, most } = reader;
    const truth = written(reader, EVENTS);
    const { measured, ratio, isExact, peakBytes, cores } = await read(truth);
    yield { what: `${name}: 4 million events`, measured, target: `exact, at most ${most} B`, met: isExact && ratio <= most };
    yield memoryFinding(`${name}: memory`, peakBytes, MOST_BYTES);
    yield {
      what: `${name}: cores at work`,
      measured: cores.toFixed(1),
      target: `most of the ${availableParallelism()}`,
      met: cores >= 0.75 * availableParallelism(),
    };
    yield timeFinding(`${name}: first events, after the window is up`, await shownMs(join(home, 'window'), folder), 1000);

    if (name === 'PyTorch, kineto') {
      execFileSync('gzip', filesIn(folder));
      const unpackingMs = gunzipMs(filesIn(folder)[0]);
      const packed = await read(truth);
      const allowed = ratio + unpackingMs / packed.unit;
      const target = `exact, at most the plain figure and gunzip’s: ${allowed.toFixed(2)} B`;
      yield { what: `${name}: as .json.gz`, measured: packed.measured, target, met: packed.isExact && packed.ratio <= allowed };
      yield memoryFinding(`${name}: memory, as .json.gz`, packed.peakBytes, MOST_BYTES);
    }
    if (reader === rocpd && isLarge) {
      const large = await read(written(reader, 10 * EVENTS));
      yield { what: `${name}: 40 million events`, measured: large.measured, target: 'exact', met: large.isExact };
      yield memoryFinding(`${name}: memory, 40 million events`, large.peakBytes, MOST_BYTES);
    }
  }
  rmSync(home, { recursive: true });
}
