import { basename } from 'node:path';
import { group } from 'd3-array';
import { compareText } from '../../../../shared/base/text';
import type { Agent } from '../../../../shared/model/agents';
import { trueHardware } from '../../../../shared/model/hardware';
import type { AgentRecord } from '../../store/manifest';
import { isOfWorkload, type Process } from './model';

const UNNAMED_HOST = 'unnamed';

function referencesOf({ tracks, counters }: Process): string[] {
  return [...new Set([...tracks, ...counters.map(({ track }) => track)].flatMap(({ stored }) => stored.agent ?? []))];
}

/** Finds the records that `Agent 4`, `GPU 0`, `CPU 1` and `Node 8` mean in one process. */
export function resolverOf(records: AgentRecord[], gpuReferences: string[]): (reference: string) => AgentRecord | undefined {
  const ofType = (type: string): AgentRecord[] =>
    records.filter((record) => record.type === type).toSorted((a, b) => a.nodeId - b.nodeId);
  const numbers = gpuReferences
    .filter((reference) => reference.startsWith('Agent '))
    .map((reference) => Number(reference.slice(6)));
  const matches = (id: 'logicalId' | 'nodeId'): number =>
    numbers.filter((number) => ofType('GPU').some((gpu) => gpu[id] === number)).length;
  // A CSV does not say which of the two numberings it uses. Logical is the default, unless it points at things that are no GPUs.
  const numbering = matches('nodeId') > matches('logicalId') ? 'nodeId' : 'logicalId';
  const isNoGpu = (reference: string): boolean => !ofType('GPU').some(({ nodeId }) => reference === `Node ${nodeId}`);
  const goesByIndex =
    records[0]?.mayGoByIndex && gpuReferences.some((reference) => reference.startsWith('Node ') && isNoGpu(reference));
  return (reference) => {
    const [type, number] = (goesByIndex ? reference.replace('Node', 'GPU') : reference).split(' ');
    if (type === 'Agent' || type === 'Node')
      return records.find((record) => record[type === 'Node' ? 'nodeId' : numbering] === Number(number));
    return ofType(type)[Number(number)];
  };
}

/** The capture's GPUs, and what each process means by its agent ids. */
export class Agents {
  private readonly byId = new Map<string, Described>();
  private readonly byProcess = new Map<
    Process,
    {
      records: AgentRecord[];
      gpus: Agent[];
      byRecord: Map<AgentRecord, Agent>;
      find(reference: string): AgentRecord | undefined;
      byReference: Map<string, Agent>;
    }
  >();

  constructor(processes: Process[]) {
    const severalHosts = new Set(processes.map(({ host }) => host)).size > 1;
    const lists = group(
      processes.filter(({ agents }) => agents.length && !agents[0].labelled && !agents[0].exported),
      ({ host }) => host,
    );
    for (const process of processes) {
      const records = process.agents.length || isOfWorkload(process) ? process.agents : sharedList(lists.get(process.host) ?? []);
      const { host } = process;
      const where = severalHosts ? `${host ?? UNNAMED_HOST} · ` : '';
      const described = records.filter(({ type }) => type === 'GPU').toSorted((a, b) => a.nodeId - b.nodeId);
      const gpus = described.map(({ nodeId, logicalId, name, product, hardware, labelled, exported }, index) => {
        // Each rank numbers the GPUs of its own host, which its file may not name.
        const owner = process.rank !== undefined && !host && !exported ? `rank ${process.rank}` : undefined;
        const ownId = exported?.id ?? (owner ? `rank-${process.rank}-${nodeId}` : nodeId);
        let label = `${where}GPU ${index} · ${name} · Agent ${logicalId}${logicalId === nodeId ? '' : ` (node ${nodeId})`}`;
        if (labelled || exported) label = [owner, `${where}GPU ${exported?.id ?? nodeId}`, name].filter(Boolean).join(' · ');
        if (exported?.label) label = exported.label.startsWith(where) ? exported.label : where + exported.label;
        const arch = name.toLowerCase();
        return this.add(process, {
          id: `${host ?? UNNAMED_HOST}/${ownId}`,
          host,
          nodeId: labelled || exported ? (exported?.nodeId ?? null) : nodeId,
          arch: arch || null,
          name: product || null,
          hardware: trueHardware(arch, product, hardware),
          label,
        });
      });
      const references = referencesOf(process);
      const { tracedGpu } = process;
      const find = tracedGpu ? (): AgentRecord => tracedGpu : resolverOf(records, references);
      const byReference = new Map<string, Agent>();
      for (const reference of references) {
        const undescribed = {
          id: `${host ?? UNNAMED_HOST}/${reference.replace(' ', '-').toLowerCase()}`,
          host,
          nodeId: null,
          arch: null,
          name: null,
          hardware: {},
          label: where + reference,
        };
        byReference.set(reference, gpus[described.indexOf(find(reference) as AgentRecord)] ?? this.add(process, undescribed));
      }
      // A curve can be a CPU's, so it makes no GPU of an agent that nothing describes.
      for (const reference of process.curves.flatMap(({ stored }) => stored.agent ?? [])) {
        const gpu = gpus[described.indexOf(find(reference) as AgentRecord)] as Agent | undefined;
        if (gpu) byReference.set(reference, gpu);
      }
      const byRecord = new Map(described.map((record, index) => [record, gpus[index]]));
      this.byProcess.set(process, { records, gpus: [...gpus, ...byReference.values()], byRecord, find, byReference });
    }
  }

  /** Every GPU that the processes describe or refer to, by host and node. */
  of(processes: Process[]): Agent[] {
    const gpus = new Set(processes.flatMap((process) => this.byProcess.get(process)?.gpus ?? []));
    return [...gpus].toSorted((a, b) => compareText(a.id, b.id));
  }

  get all(): Agent[] {
    return this.of([...this.byProcess.keys()]);
  }

  gpu(process: Process, reference: string | undefined): Agent | undefined {
    return reference === undefined ? undefined : this.byProcess.get(process)?.byReference.get(reference);
  }

  /** Its own agent list, or the one that it borrows. */
  recordsOf(process: Process): AgentRecord[] {
    return this.byProcess.get(process)?.records ?? [];
  }

  /** Any agent in words, CPUs too. */
  describe(process: Process, reference: string): string {
    const record = this.byProcess.get(process)?.find(/^\d+$/.test(reference) ? `Agent ${reference}` : reference);
    // An export numbers its GPUs anew, and its events' details keep the profiler's numbers.
    if (!record || record.exported) return reference;
    return this.byProcess.get(process)?.byRecord.get(record)?.label ?? `${record.type} · Agent ${record.logicalId}`;
  }

  /** Captures from two machines can give their GPUs the same id. The later one then gets what tells it apart. */
  private add(process: Process, agent: Agent): Agent {
    const first = this.byId.get(agent.id);
    const difference = first && differenceOf(first, { process, agent });
    const id = difference ? `${agent.id}-${difference}` : agent.id;
    const known = this.byId.get(id) ?? { process, agent: { ...agent, id } };
    this.byId.set(id, known);
    return known.agent;
  }
}

/** A GPU, and the first process that has it. */
interface Described {
  process: Process;
  agent: Agent;
}

/** Nothing if they can be the same GPU. */
function differenceOf(first: Described, { process, agent }: Described): string | undefined {
  if (process.waveTraces && agent.name !== first.agent.name && first.agent.name) return agent.name ?? 'other';
  if (agent.arch && first.agent.arch && agent.arch !== first.agent.arch) return agent.arch;
  const isOtherWorkload = [first.process, process].some(isOfWorkload) && first.process.folder !== process.folder;
  return isOtherWorkload && agent.host === null ? basename(process.folder) : undefined;
}

/** A process without an agent list borrows its host's, but only if all of those agree: a scheduler can show each rank other GPUs. */
function sharedList(described: Process[]): AgentRecord[] {
  const lists = new Set(
    described.map(({ agents }) => agents.map(({ nodeId, logicalId, name }) => `${nodeId} ${logicalId} ${name}`).join()),
  );
  return lists.size === 1 ? described[0].agents : [];
}
