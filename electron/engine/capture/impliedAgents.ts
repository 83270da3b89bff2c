import type { Agent } from '../../../shared/model/agents';
import type { LoadedFile } from './model';
import { evidenceOf, leadsOf } from './workloads';

/** The GPUs of a capture without results: those that its descriptions, logs or listings name, or else one of unknown kind. */
export function impliedAgents(files: LoadedFile[]): Agent[] {
  const gpu = (known: Partial<Agent>): Agent => ({
    id: 'unnamed/gpu',
    host: null,
    nodeId: null,
    arch: null,
    name: null,
    label: 'GPU · not described',
    hardware: {},
    ...known,
  });
  const logs = evidenceOf(files, 'log');
  const candidates = [
    leadsOf(files).flatMap(({ gpus }) => gpus),
    evidenceOf(files, 'system').map(({ evidence: { host, arch, model, hardware } }) =>
      gpu({ id: `${host ?? 'unnamed'}/gpu`, host: host ?? null, arch, name: model, hardware, label: `GPU · ${arch}` }),
    ),
    logs
      .flatMap(({ evidence }) => evidence.gpus)
      .map(({ nodeId, arch }) => gpu({ id: `unnamed/${nodeId}`, nodeId, arch, label: `Agent ${nodeId} · ${arch}` })),
    evidenceOf(files, 'definitions')
      .flatMap(({ evidence }) => evidence.gpus)
      .map(({ nodeId, arch }) => gpu({ id: `unnamed/gpu-${nodeId}`, arch, label: `GPU ${nodeId} · ${arch}` })),
    [...logs, ...evidenceOf(files, 'requests')].slice(0, 1).map(() => gpu({ name: logs[0]?.evidence.target ?? null })),
  ];
  return [...new Map(candidates.find((agents) => agents.length)?.map((agent) => [agent.id, agent])).values()];
}
