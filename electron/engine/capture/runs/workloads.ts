import { group } from 'd3-array';
import { compareText } from '../../../../shared/base/text';
import { evidenceOf } from './evidence';
import type { LoadedFile, Process } from './model';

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
