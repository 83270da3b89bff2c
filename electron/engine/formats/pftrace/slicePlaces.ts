// Which track a slice belongs on, by the categories of rocprofv3, rocprof-sys and Omnitrace.
import type { EventFields } from '../../../../shared/model/fields';
import type { TrackRecord } from '../../store/manifest';
import { safeArgument } from '../common/arguments';
import { operationTrack } from '../common/legacyTracks';
import { apiTrack, copyName, copyTrack, dimensions, kernelTrack } from '../common/rocprofTracks';
import { systemTrack } from '../common/systemSamples';
import type { TrackEvent } from './packets';

export type Notes = Map<string, TrackEvent['annotations'][number][1]>;

export interface Slice {
  category: string;
  name: string;
  notes: Notes;
  process: number;
  pid?: number;
  thread?: number;
  /** What the file calls its track. */
  trackName: string;
}

export interface SlicePlace {
  /** Equal for the slices of a process that share a track. */
  key: string;
  track(): TrackRecord;
  fields?: EventFields;
  shownName?: string;
  /** The number by which rocprof-sys's curves name its GPU. */
  gpuIndex?: number;
}

const bookkeeping = new Set('begin_ns end_ns delta_ns tid kind operation corr_id ancestor_id stream_ID'.split(' '));

export function numberIn(notes: Notes, ...names: string[]): number | undefined {
  const value = notes.get(names.find((name) => notes.has(name)) ?? '');
  return value === undefined || typeof value === 'string' ? undefined : Number(value);
}

/** `4` before ROCm 7, and then `Agent-4` or `GPU-0`. */
export function agentOf(value: unknown): string {
  const [, type = 'Agent', number] = /^(?:(GPU|CPU)|agent)?\W*(\d+)/i.exec(String(value)) ?? [];
  return `${type} ${number}`;
}

/** rocprofv3 writes a product, rocprof-sys `(8,8,1)`, and the converter `64 (x=8, y=8, z=1)`. */
function sizesIn(notes: Notes, name: string): string | undefined {
  const sides = /\((?:x=)?(\d+), ?(?:y=)?(\d+), ?(?:z=)?(\d+)\)$/.exec(String(notes.get(name)))?.slice(1);
  return dimensions(sides?.map(Number) ?? [numberIn(notes, name)]);
}

function kernelPlace({ process, notes }: Slice, agent: string, queue: number | undefined, stream?: number): SlicePlace {
  const fields = {
    grid: sizesIn(notes, 'grid_size'),
    workgroup: sizesIn(notes, 'workgroup_size'),
    ldsBytes: numberIn(notes, 'LDS_Block_Size', 'group_segment_size'),
    scratchBytes: numberIn(notes, 'Scratch_Size', 'private_segment_size'),
    vgprs: numberIn(notes, 'VGPR_Count'),
    accumVgprs: numberIn(notes, 'Accum_VGPR_Count'),
    sgprs: numberIn(notes, 'SGPR_Count'),
  };
  return { key: `${agent} ${queue} ${stream}`, track: () => kernelTrack(process, agent, queue, stream), fields };
}

function copyPlace({ process, name, notes }: Slice): SlicePlace {
  const agents = { source: agentOf(notes.get('src_agent')), destination: agentOf(notes.get('dst_agent')) };
  const namesAgents = notes.has('src_agent') && notes.has('dst_agent');
  const track = copyTrack(process, name, agents);
  return {
    key: `${name} ${agents.source} ${agents.destination}`,
    // Without them, the number in the track's name cannot be matched to the GPU of any kernel.
    track: () => (namesAgents ? track : { ...track, agent: undefined }),
    fields: { ...(namesAgents && agents), bytes: numberIn(notes, 'copy_bytes'), stream: numberIn(notes, 'stream_ID') },
    shownName: copyName(name),
  };
}

function gpuPlace(slice: Slice): SlicePlace | undefined {
  const { category, name, notes, process, trackName } = slice;
  if (category === 'kernel_dispatch') {
    // The versions that know streams count queues from 0 here, and from 1 everywhere else.
    const stream = numberIn(notes, 'stream_ID');
    const queue = (numberIn(notes, 'queue') ?? 0) + Number(stream !== undefined);
    return kernelPlace(slice, agentOf(notes.get('agent')), queue, stream);
  }
  if (category === 'memory_copy' || category === 'rocm_memory_copy') return copyPlace(slice);
  if (category !== 'rocm_kernel_dispatch' && category !== 'device_hip') return undefined;
  // `GPU Kernel Dispatch [0] Queue 1`, or `HIP Activity Device 1, Queue 0`.
  const [device = 0, queue] = trackName.match(/\d+/g)?.map(Number) ?? [];
  if (category === 'rocm_kernel_dispatch')
    return {
      ...kernelPlace(slice, notes.has('node_id') ? agentOf(notes.get('node_id')) : `GPU ${device}`, queue),
      gpuIndex: device,
    };
  const track = operationTrack(process, name, `Node ${device}`, queue);
  return { key: `${track.agent} ${track.label}`, track: () => track };
}

export function placeOfSlice(slice: Slice): SlicePlace {
  const onGpu = gpuPlace(slice);
  if (onGpu) return onGpu;
  const { category, notes, process, pid, thread, trackName } = slice;
  const listed = [...notes].filter(([key]) => !bookkeeping.has(key)).map(([key, value]) => safeArgument(key, String(value)));
  const fields = listed.length ? { arguments: listed } : undefined;
  const key = `${category} ${thread}`;
  // A track of sampled stacks is called `Thread 0 (S) 4100`, with the thread's own id last.
  const sampled = Number(/\(S\) (\d+)$/.exec(trackName)?.[1]) || undefined;
  if (category.endsWith('_api') || category === 'rocm_hip' || category === 'rocm_hsa')
    return { key, track: () => apiTrack(process, category, pid, thread), fields };
  const onHost = systemTrack(process, category, pid, sampled ?? thread);
  if (onHost) return { key: `${key} ${sampled}`, track: () => onHost, fields };
  const label = (thread === undefined && trackName) || category || 'events';
  return { key: `other ${label} ${thread}`, track: () => ({ process, kind: 'other', label, pid, thread }), fields };
}
