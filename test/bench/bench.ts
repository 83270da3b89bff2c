// npm run bench -- [FOLDER] [--workloads DIR] [--only PART,PART] [--format NAME]... FOLDER holds a trace and its truth.json; without it, a trace of 10 million events is
// built. DIR holds rocprof-compute workloads, one in each folder.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { writeLargeTrace, type Truth } from '../builders/largeTrace';
import { benchAnalysis } from './analysis';
import { benchCommandLine } from './commandLine';
import { benchMatrix, benchWorkloads } from './counters';
import { benchFormats } from './formats';
import { printFinding } from './report';
import { benchWatching } from './watching';
import { benchWaves } from './waves';
import { benchWindow } from './window';

const { values, positionals } = parseArgs({
  options: { workloads: { type: 'string' }, only: { type: 'string' }, format: { type: 'string', multiple: true } },
  allowPositionals: true,
});
const fromCaller = (path: string): string => resolve(process.env.INIT_CWD ?? '.', path);
const work = mkdtempSync(join(tmpdir(), 'tracelane-bench-'));
try {
  const given = positionals.at(0);
  const folder = given ? fromCaller(given) : join(work, 'trace');
  const truth: Truth = given ? JSON.parse(readFileSync(join(folder, 'truth.json'), 'utf8')) : writeLargeTrace(folder, 10_000_000);
  console.log(
    `${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.version}, events ${JSON.stringify(truth.events)}\n`,
  );
  const parts = {
    command: benchCommandLine(folder, truth, join(work, 'cache')),
    analysis: benchAnalysis(folder, truth, join(work, 'cache')),
    window: benchWindow(folder, truth, join(work, 'home')),
    watching: benchWatching(join(work, 'home')),
    workloads: benchWorkloads(join(work, 'home'), values.workloads && fromCaller(values.workloads)),
    matrix: benchMatrix(join(work, 'home')),
    waves: benchWaves(join(work, 'waves')),
    formats: benchFormats(join(work, 'formats'), values.format),
  };
  for (const [name, findings] of Object.entries(parts)) {
    if (values.only && !values.only.split(',').includes(name)) continue;
    for await (const finding of findings) {
      printFinding(finding);
      if (finding.met === false) process.exitCode = 1;
    }
  }
} finally {
  rmSync(work, { recursive: true, force: true });
}
