import type { EventFields } from '../../../../shared/model/fields';
import type { SqlValue } from '../../codecs/sqliteRow';
import type { TrackRecord } from '../../store/manifest';
import {
  allocationTrack,
  apiTrack,
  copyName,
  copyTrack,
  dimensions,
  graphLaunchTrack,
  hipEventTrack,
  kernelTrack,
  scratchTrack,
} from '../common/rocprofTracks';
import { numberOf, textOf } from '../common/sqlite';
import { systemTrack } from '../common/systemSamples';
import type { Meaning } from './eventIndex';
import { TableNames } from './tableNames';

/** rocpd refers to agents by their absolute node id. */
export function agentOf(value: SqlValue): string {
  return `Node ${textOf(value)}`;
}

function dispatchTrack(process: number, [agent, queue, stream]: SqlValue[]): TrackRecord {
  return kernelTrack(process, agentOf(agent), numberOf(queue), numberOf(stream));
}

/** What a record refers to. */
export interface Referred {
  process: number;
  /** Gives a thread's own id for the number by which records name it. */
  threadOf(row: SqlValue | undefined): number | undefined;
  thread: number | undefined;
  event: Meaning;
  set: TableNames;
}

/** All of a record but its times and its ids. */
export interface Described {
  track: TrackRecord;
  name: string;
  fields?: EventFields;
}

/** One table of events. */
export interface RecordTable {
  table: string;
  /** Whether only later schemas have it. */
  isOptional?: boolean;
  /** Whether its records are calls, whose fields are their arguments. */
  isOfCalls?: boolean;
  /** The column of its one time, if it has no start and end. */
  time?: string;
  /** Those whose values `read` gets. */
  columns: string;
  read(values: SqlValue[], referred: Referred): Described;
}

function describeCall(name: string, pid: SqlValue, thread: number | undefined, { process, event }: Referred): Described {
  const place = [process, event.category, numberOf(pid), thread] as const;
  const track = systemTrack(...place) ?? apiTrack(...place);
  return { track, name: (track.kind === 'marker' && event.message) || name };
}

const SYMBOL_COLUMNS = "coalesce(nullif(display_name, ''), kernel_name), arch_vgpr_count, accum_vgpr_count, sgpr_count";

const allocationNames: Partial<Record<string, string>> = {
  'REAL ALLOC': 'ALLOCATE',
  'VIRTUAL ALLOC': 'VMEM_ALLOCATE',
  'VIRTUAL FREE': 'VMEM_FREE',
  'SCRATCH RECLAIM': 'ASYNC_RECLAIM',
};

export const recordTables: RecordTable[] = [
  {
    table: 'kernel_dispatch',
    columns: `agent_id queue_id stream_id kernel_id region_name_id group_segment_size private_segment_size
      grid_size_x grid_size_y grid_size_z workgroup_size_x workgroup_size_y workgroup_size_z`,
    read(values, { process, set }) {
      const [symbol, ...registers] = set.lookUp('info_kernel_symbol', SYMBOL_COLUMNS, values[3]);
      const [vgprs, accumVgprs, sgprs] = registers.map(numberOf);
      const name = textOf(symbol ?? `kernel ${values[3]}`);
      const renamed = set.stringOf(values[4]);
      const [ldsBytes, scratchBytes, ...sizes] = values.slice(5).map(numberOf);
      const grid = dimensions(sizes.slice(0, 3));
      const workgroup = dimensions(sizes.slice(3));
      const renamedTo = renamed && renamed !== name ? renamed : undefined;
      return {
        track: dispatchTrack(process, values),
        name: renamedTo ?? name,
        fields: { grid, workgroup, ldsBytes, scratchBytes, vgprs, accumVgprs, sgprs, renamedTo, symbol: renamedTo && name },
      };
    },
  },
  {
    table: 'memory_copy',
    columns: 'name_id src_agent_id dst_agent_id size stream_id',
    read([name, source, destination, size, stream], { process, set }) {
      const direction = set.stringOf(name);
      const agents = { source: agentOf(source), destination: agentOf(destination) };
      return {
        track: copyTrack(process, direction, agents),
        name: copyName(direction),
        fields: { ...agents, bytes: numberOf(size), stream: numberOf(stream) },
      };
    },
  },
  {
    table: 'region',
    isOfCalls: true,
    columns: 'name_id pid',
    read: ([name, pid], referred) => describeCall(referred.set.stringOf(name), pid, referred.thread, referred),
  },
  {
    // Marks and calls of no length; a sample with a value is part of a series. The writer keeps no function name for them, only the category.
    table: 'sample',
    isOfCalls: true,
    time: 'timestamp',
    columns: 'track_id',
    read([track], referred) {
      const [pid = null, thread] = referred.set.lookUp('track', 'pid, tid', track);
      return describeCall(referred.event.category, pid, referred.threadOf(thread), referred);
    },
  },
  {
    // It times the submission on the host, not the graph's work.
    table: 'graph_launch',
    isOptional: true,
    columns: 'pid graph_exec_id kernel_dispatch_count',
    read: ([pid, graph, kernels], { process, thread }) => ({
      track: graphLaunchTrack(process, numberOf(pid), thread),
      name: `graph ${textOf(graph)}`,
      fields: { arguments: [['Kernels', textOf(kernels)]] },
    }),
  },
  {
    table: 'hip_event',
    isOptional: true,
    columns: 'name_id agent_id stream_id',
    read: ([name, agent, stream], { process, set }) => ({
      track: hipEventTrack(process, agent === null ? undefined : agentOf(agent)),
      name: set.stringOf(name),
      fields: { stream: numberOf(stream) },
    }),
  },
  {
    table: 'memory_allocate',
    columns: 'level type agent_id size address',
    read([level, type, agent, size, address], { process }) {
      const name = allocationNames[`${textOf(level)} ${textOf(type)}`] ?? textOf(type);
      const bytes = numberOf(size) || undefined;
      const owner = agent === null ? undefined : agentOf(agent);
      if (level === 'SCRATCH') return { track: scratchTrack(process, owner), name, fields: { bytes } };
      const hex = typeof address === 'bigint' ? `0x${BigInt.asUintN(64, address).toString(16).padStart(16, '0')}` : undefined;
      return { track: allocationTrack(process), name, fields: { bytes, address: hex, agent: owner } };
    },
  },
];

export const dispatchTable = recordTables[0];
