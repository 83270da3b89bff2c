import type { EventFields } from '../../../../shared/model/fields';
import type { TrackRecord } from '../../store/manifest';
import { safeArgument } from '../common/arguments';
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
import { numberOf, textOf, type SqlValue } from '../common/sqlite';
import { systemTrack } from '../common/systemSamples';

/** rocpd refers to agents by their absolute node id. */
export function agentOf(value: SqlValue): string {
  return `Node ${textOf(value)}`;
}

export function dispatchTrack(process: number, [agent, queue, stream]: SqlValue[]): TrackRecord {
  return kernelTrack(process, agentOf(agent), numberOf(queue), numberOf(stream));
}

/** One table of events. `r` is the record, and `{name}` stands for the real name of a rocpd table. */
export interface RecordTable {
  table: string;
  /** Whether only later schemas have it. */
  isOptional?: boolean;
  joins: string;
  where?: string;
  /** The start, the end and the thread, where they are not the record's own columns. */
  timing?: string;
  dispatch?: string;
  columns: string;
  read(
    values: SqlValue[],
    process: number,
    thread: number | undefined,
  ): { track: TrackRecord; name: string; fields?: EventFields };
}

const text = (alias: string, id: string): string =>
  `LEFT JOIN {string} ${alias} ON ${alias}.id = ${id} AND ${alias}.guid = r.guid`;

const callJoins = `${text('category', 'e.category_id')}
  LEFT JOIN (
    SELECT guid, event_id, json_group_array(json_array(position, name, coalesce(CAST(value AS TEXT), ''))) AS list
    FROM {arg} GROUP BY event_id, guid
  ) args ON args.event_id = r.event_id AND args.guid = r.guid`;
const message = "CASE WHEN json_valid(e.extdata) THEN json_extract(e.extdata, '$.message') END";

const readCall: RecordTable['read'] = ([category, pid, name, markerText, list], process, thread) => {
  const track =
    systemTrack(process, textOf(category), numberOf(pid), thread) ?? apiTrack(process, textOf(category), numberOf(pid), thread);
  const args = list === null ? undefined : (JSON.parse(textOf(list)) as [number, string, string][]);
  return {
    track,
    name: (track.kind === 'marker' && textOf(markerText)) || textOf(name),
    fields: args && {
      arguments: args.toSorted((a, b) => a[0] - b[0]).map(([, argument, value]) => safeArgument(argument, value)),
    },
  };
};

const allocationNames: Partial<Record<string, string>> = {
  'REAL ALLOC': 'ALLOCATE',
  'VIRTUAL ALLOC': 'VMEM_ALLOCATE',
  'VIRTUAL FREE': 'VMEM_FREE',
  'SCRATCH RECLAIM': 'ASYNC_RECLAIM',
};

export const recordTables: RecordTable[] = [
  {
    table: 'kernel_dispatch',
    joins: `LEFT JOIN {info_kernel_symbol} k ON k.id = r.kernel_id AND k.guid = r.guid ${text('renamed', 'r.region_name_id')}`,
    dispatch: 'r.dispatch_id',
    columns: `r.agent_id, r.queue_id, r.stream_id, coalesce(nullif(k.display_name, ''), k.kernel_name, 'kernel ' || r.kernel_id), renamed.string,
      r.group_segment_size, r.private_segment_size, k.arch_vgpr_count, k.accum_vgpr_count, k.sgpr_count,
      r.grid_size_x, r.grid_size_y, r.grid_size_z, r.workgroup_size_x, r.workgroup_size_y, r.workgroup_size_z`,
    read(values, process) {
      const [name, renamed] = values.slice(3, 5).map(textOf);
      const [ldsBytes, scratchBytes, vgprs, accumVgprs, sgprs, ...sizes] = values.slice(5).map(numberOf);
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
    joins: text('name', 'r.name_id'),
    columns: 'name.string, r.src_agent_id, r.dst_agent_id, r.size, r.stream_id',
    read([direction, source, destination, size, stream], process) {
      const agents = { source: agentOf(source), destination: agentOf(destination) };
      return {
        track: copyTrack(process, textOf(direction), agents),
        name: copyName(textOf(direction)),
        fields: { ...agents, bytes: numberOf(size), stream: numberOf(stream) },
      };
    },
  },
  {
    table: 'region',
    joins: `${text('name', 'r.name_id')} ${callJoins}`,
    columns: `category.string, r.pid, name.string, ${message}, args.list`,
    read: readCall,
  },
  {
    // Marks and calls of no length; a sample with a value is part of a series. The writer keeps no function name for them, only the category.
    table: 'sample',
    joins: `LEFT JOIN {track} t ON t.id = r.track_id AND t.guid = r.guid ${callJoins}`,
    timing: 'r.timestamp, r.timestamp, t.tid',
    where: `r.event_id IS NULL OR r.event_id NOT IN (SELECT event_id FROM {pmc_event} WHERE event_id IS NOT NULL)`,
    columns: `category.string, t.pid, category.string, ${message}, args.list`,
    read: readCall,
  },
  {
    // It times the submission on the host, not the graph's work.
    table: 'graph_launch',
    isOptional: true,
    joins: '',
    columns: 'r.pid, r.graph_exec_id, r.kernel_dispatch_count',
    read: ([pid, graph, kernels], process, thread) => ({
      track: graphLaunchTrack(process, numberOf(pid), thread),
      name: `graph ${textOf(graph)}`,
      fields: { arguments: [['Kernels', textOf(kernels)]] },
    }),
  },
  {
    table: 'hip_event',
    isOptional: true,
    joins: text('name', 'r.name_id'),
    columns: 'name.string, r.agent_id, r.stream_id',
    read: ([name, agent, stream], process) => ({
      track: hipEventTrack(process, agent === null ? undefined : agentOf(agent)),
      name: textOf(name),
      fields: { stream: numberOf(stream) },
    }),
  },
  {
    table: 'memory_allocate',
    joins: '',
    columns: 'r.level, r.type, r.agent_id, r.size, r.address',
    read([level, type, agent, size, address], process) {
      const name = allocationNames[`${textOf(level)} ${textOf(type)}`] ?? textOf(type);
      const bytes = numberOf(size) || undefined;
      const owner = agent === null ? undefined : agentOf(agent);
      if (level === 'SCRATCH') return { track: scratchTrack(process, owner), name, fields: { bytes } };
      const hex = typeof address === 'bigint' ? `0x${BigInt.asUintN(64, address).toString(16).padStart(16, '0')}` : undefined;
      return { track: allocationTrack(process), name, fields: { bytes, address: hex, agent: owner } };
    },
  },
];
