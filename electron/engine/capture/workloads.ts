import { basename, dirname } from 'node:path';
import { group } from 'd3-array';
import { compareText } from '../../../shared/base/text';
import { COMPUTE_FORMAT } from '../readers/compute/reader';
import type { Evidence } from '../store/evidence';
import type { ReportLead } from '../store/report';
import type { LoadedFile, Process } from './model';

const PASS_FILE = /^(timestamps|(results_)?(pmc_perf.*|SQC?_.*))$/i;

/** A file's evidence, and the folder that it tells about. */
export interface Told<Kind extends Evidence = Evidence> {
  source: LoadedFile;
  evidence: Kind;
  folder: string;
}

export function toldFolder(path: string): string {
  const folder = dirname(path);
  return basename(folder) === 'perfmon' ? dirname(folder) : folder;
}

/** Whether it is named just as rocprof-compute names the file of a pass. */
export function isPassFileName(path: string): boolean {
  return /^(timestamps|(results_)?(pmc_perf(_\d+)?|(pmc_perf_)?SQC?_[A-Z_]+))\.csv(\.gz)?$/.test(basename(path));
}

export function evidenceOf<Type extends Evidence['type']>(
  files: LoadedFile[],
  type: Type,
): Told<Extract<Evidence, { type: Type }>>[] {
  return files.flatMap((source) => {
    const { evidence } = source.segment.manifest;
    return evidence?.type === type
      ? [{ source, evidence: evidence as Extract<Evidence, { type: Type }>, folder: toldFolder(source.file.path) }]
      : [];
  });
}

export function leadsOf(files: LoadedFile[]): ReportLead[] {
  return files.flatMap(({ segment: { manifest } }) =>
    manifest.report && 'lead' in manifest.report ? [manifest.report.lead] : [],
  );
}

export function stemOf(path: string): string {
  return basename(path).replace(/\.\w+(\.gz)?$/, '');
}

/** Makes the result files of each workload the passes of one run, on the GPU that its `sysinfo.csv` describes. */
export function joinWorkloads(processes: Process[], files: LoadedFile[]): void {
  const systems = evidenceOf(files, 'system');
  const results = processes.filter(({ tracks, pass }) => !pass && tracks[0]?.source.segment.manifest.format === COMPUTE_FORMAT);
  for (const [folder, members] of group(results, (process) => process.folder)) {
    const system = systems.find((told) => told.folder === folder)?.evidence;
    const named = members
      .map((process) => ({ process, stem: stemOf(process.tracks[0].source.standsFor ?? process.tracks[0].source.file.path) }))
      .filter(({ stem }) => system ?? PASS_FILE.test(stem));
    // The joined file goes last: its times can be means over passes, at which nothing ran.
    const rank = (stem: string): number => (/^pmc_perf$/i.test(stem) ? 2 : Number(!/^timestamps$/i.test(stem)));
    for (const [index, { process, stem }] of named
      .toSorted((a, b) => rank(a.stem) - rank(b.stem) || compareText(a.stem, b.stem))
      .entries()) {
      process.pass = { root: folder, pass: index, name: stem.replace(/^results_/, ''), joined: rank(stem) === 2 };
      if (!system) continue;
      const labels = new Set(process.tracks.map(({ stored }) => Number(stored.agent?.split(' ')[1])));
      process.host = system.host ?? null;
      process.agents = [...labels].map((id) => ({
        process: 0,
        nodeId: id,
        logicalId: id,
        type: 'GPU',
        name: system.arch,
        product: system.model,
        hardware: system.hardware,
        labelled: true,
      }));
    }
  }
}
