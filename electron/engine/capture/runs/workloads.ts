import { basename, dirname } from 'node:path';
import { group, groups } from 'd3-array';
import { compareText } from '../../../../shared/base/text';
import { evidenceOf } from './evidence';
import { joinSpans, overlap, type LoadedFile, type Process } from './model';

const holdsName = (prefix: string, pass: string | undefined): boolean => `_${prefix}_`.includes(`_${pass}_`);

/** A pass can leave its database or its markers beside its results, under a name that holds the pass's. */
export function passExtras(files: LoadedFile[]): Set<LoadedFile> {
  const extras = [...group(files, ({ fromPath }) => fromPath.folder).values()].flatMap((neighbours) => {
    const passes = neighbours.flatMap(({ fromPath: { workloadPass: pass } }) =>
      pass?.isOriginal && !pass.isJoined ? [pass.name] : [],
    );
    return neighbours.filter(
      ({ fromPath }) => !fromPath.workloadPass && !fromPath.pass && passes.some((name) => holdsName(fromPath.prefix, name)),
    );
  });
  return new Set(extras);
}

/** Gives each pass the kinds of event that only its extra files have. Their dispatches repeat its own. */
export function foldExtras(processes: Process[], extras: Process[]): void {
  for (const extra of extras) {
    const own = processes.find(
      ({ folder, pass }) => folder === extra.folder && !pass?.joined && holdsName(extra.prefix, pass?.name),
    );
    if (!own) {
      processes.push(extra);
      continue;
    }
    const kinds = new Set(own.tracks.map(({ stored }) => stored.kind));
    own.tracks.push(...extra.tracks.filter(({ stored }) => !kinds.has(stored.kind)));
  }
}

/**
 * Under MPI, rocprof-compute gives each rank a workload of its own, in a folder that has its number. Users number their experiments
 * too, so the folders are ranks only if those of one host ran at the same time, and those of several hosts begin at 0.
 */
function joinRanks(workloads: [folder: string, passes: Process[]][]): void {
  const numbered = workloads.filter(([folder, passes]) => /^\d{1,7}$/.test(basename(folder)) && passes.length);
  for (const [root, ranks] of group(numbered, ([folder]) => dirname(folder))) {
    const ranTogether = groups(ranks, ([, [first]]) => first.host).every(([, same]) => {
      const [span, ...others] = same.map(([, passes]) => joinSpans(passes.map(({ place }) => place)));
      return others.every((other) => span && other && overlap(span, other));
    });
    const isOneHost = new Set(ranks.map(([, [first]]) => first.host)).size === 1;
    if (ranks.length < 2 || !ranTogether || !(isOneHost || ranks.some(([folder]) => basename(folder) === '0'))) continue;
    const names = [...new Set(ranks.flatMap(([, passes]) => passes.map(({ pass }) => pass?.name)))];
    for (const [folder, passes] of ranks) {
      for (const process of passes) {
        process.pass = { ...process.pass, root, pass: names.indexOf(process.pass?.name) };
        process.pathRank = Number(basename(folder));
      }
    }
  }
}

/** Makes the result files of each workload the passes of one run, on the GPU that its `sysinfo.csv` describes. */
export function joinWorkloads(processes: Process[], files: LoadedFile[]): void {
  const systems = evidenceOf(files, 'system');
  const results = processes.flatMap((process) => {
    const pass = process.pass ? undefined : process.tracks.at(0)?.source.fromPath.workloadPass;
    return pass ? [{ process, pass }] : [];
  });
  const workloads: [string, Process[]][] = [];
  for (const [folder, members] of group(results, ({ process }) => process.folder)) {
    const system = systems.find((told) => told.folder === folder)?.evidence;
    const passes = members
      .filter(({ pass }) => system ?? pass.isNamedAsPass)
      .toSorted((a, b) => compareText(a.pass.order, b.pass.order));
    for (const [index, { process, pass }] of passes.entries()) {
      process.pass = { root: folder, pass: index, name: pass.name, joined: pass.isJoined };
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
    workloads.push([folder, passes.map(({ process }) => process)]);
  }
  joinRanks(workloads);
}
