import type { Agent } from '../../../../shared/model/agents';
import { trueHardware } from '../../../../shared/model/hardware';
import type { LogEvidence, SystemEvidence } from '../../store/evidence';
import { evidenceOf, leadsOf } from './evidence';
import type { LoadedFile } from './model';

const UNKNOWN_GPU: Agent = {
  id: 'unnamed/gpu',
  host: null,
  nodeId: null,
  arch: null,
  name: null,
  label: 'GPU · not described',
  hardware: {},
};

/** The GPUs that left no results, and are known only from a description, a log or a listing. */
export class ImpliedAgents {
  readonly all: Agent[] = [];
  private readonly files: LoadedFile[];
  private readonly ids: Set<string>;
  private readonly byDescription = new Map<string, Agent>();

  /** `recorded` are the GPUs of the results, whose ids are taken. */
  constructor(files: LoadedFile[], recorded: Agent[]) {
    this.files = files;
    this.ids = new Set(recorded.map(({ id }) => id));
  }

  ofSystem({ host, arch, model, hardware }: SystemEvidence): Agent {
    const described = { host: host ?? null, arch, name: model, hardware: trueHardware(arch, model, hardware) };
    return this.add({ ...described, id: `${host ?? 'unnamed'}/gpu`, label: `${model || 'GPU'} · ${arch}` });
  }

  /** None if the log names no GPU. */
  ofLog({ gpus, target, arch }: LogEvidence): Agent[] {
    const name = target ?? null;
    if (gpus.length)
      return gpus.map((gpu) =>
        this.add({ ...gpu, id: `unnamed/${gpu.nodeId}`, name, label: `Agent ${gpu.nodeId} · ${gpu.arch}` }),
      );
    return (target ?? arch)
      ? [this.add({ arch: arch ?? null, name, label: `${target ?? 'GPU'} · ${arch ?? 'not described'}` })]
      : [];
  }

  /** For a capture that has no other GPU: those of its descriptions, or else of its listings. */
  ofDescriptions(): Agent[] {
    const reported = leadsOf(this.files).flatMap(({ gpus }) => gpus.map((gpu) => this.add(gpu)));
    const systems = evidenceOf(this.files, 'system').map(({ evidence }) => this.ofSystem(evidence));
    if (reported.length || systems.length) return [...reported, ...systems];
    return evidenceOf(this.files, 'definitions')
      .flatMap(({ evidence }) => evidence.gpus)
      .map(({ nodeId, arch }) => this.add({ id: `unnamed/gpu-${nodeId}`, arch, label: `GPU ${nodeId} · ${arch}` }));
  }

  /** One that nothing describes, unless the description says more. Two that differ get different ids. */
  add(description: Partial<Agent>): Agent {
    const gpu = { ...UNKNOWN_GPU, ...description };
    const key = JSON.stringify([gpu.id, gpu.arch, gpu.name]);
    const known = this.byDescription.get(key);
    if (known) return known;
    if (this.ids.has(gpu.id)) gpu.id += `-${this.all.length + 1}`;
    this.ids.add(gpu.id);
    this.byDescription.set(key, gpu);
    this.all.push(gpu);
    return gpu;
  }
}
