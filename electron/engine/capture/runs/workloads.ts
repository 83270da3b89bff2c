import { group } from 'd3-array';
import { compareText } from '../../../../shared/base/text';
import { evidenceOf } from './evidence';
import type { LoadedFile, Process } from './model';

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

/** Makes the result files of each workload the passes of one run, on the GPU that its `sysinfo.csv` describes. */
export function joinWorkloads(processes: Process[], files: LoadedFile[]): void {
  const systems = evidenceOf(files, 'system');
  const results = processes.flatMap((process) => {
    const pass = process.pass ? undefined : process.tracks.at(0)?.source.fromPath.workloadPass;
    return pass ? [{ process, pass }] : [];
  });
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
  }
}
