import type { Problem } from '../../../../shared/model/diagnostics';
import type { EventKind } from '../../../../shared/model/events';
import type { SampleFields, TrackRecord } from '../../store/manifest';

// How rocprofv3's records map to tracks and names. All of its formats use this, so that one run reads alike from each.

const apiFamilies: Partial<Record<string, { kind: EventKind; label: string }>> = {
  HIP: { kind: 'hip', label: 'HIP' },
  HSA: { kind: 'hsa', label: 'HSA' },
  MARKER: { kind: 'marker', label: 'markers' },
  RCCL: { kind: 'rccl', label: 'RCCL' },
  ROCDECODE: { kind: 'other', label: 'rocDecode' },
  ROCJPEG: { kind: 'other', label: 'rocJPEG' },
};

export function apiTrack(process: number, domain: string, pid: number | undefined, thread: number | undefined): TrackRecord {
  // rocprof-sys puts `rocm_` before each domain.
  const [family] = domain
    .trim()
    .toUpperCase()
    .replace(/^ROCM_/, '')
    .split('_');
  const { kind, label } = apiFamilies[family] ?? { kind: 'other', label: family.toLowerCase() || 'calls' };
  return { process, kind, label, pid, thread };
}

const callLabels: Partial<Record<EventKind, string>> = {
  hip: 'HIP',
  hsa: 'HSA',
  marker: 'markers',
  rccl: 'RCCL',
  cpu: 'operators',
};

export function callTrack(process: number, kind: EventKind, pid: number | undefined, thread: number | undefined): TrackRecord {
  return { process, kind, label: callLabels[kind] ?? 'calls', pid, thread };
}

export function fillTrack(process: number, agent: string | undefined): TrackRecord {
  return { process, kind: 'other', label: 'fills', agent, role: 'fill' };
}

export const MEMORY_CURVE = { section: '', name: 'memory in use', unit: 'B', isOwn: true } as const;

export function sampleFields(instruction: string, line: string, wasIssued: boolean, reason: string): SampleFields {
  const why = reason
    .trim()
    .replace(/^.*_REASON_/i, '')
    .toLowerCase()
    .replaceAll('_', ' ');
  return { instruction: instruction.trim(), line: line.trim(), reason: why && wasIssued ? 'issued' : why };
}

export function kernelTrack(process: number, agent: string, queue: number | undefined, stream: number | undefined): TrackRecord {
  const parts = [queue === undefined ? '' : `queue ${queue}`, stream === undefined ? '' : `stream ${stream}`];
  return { process, kind: 'kernel', label: parts.filter(Boolean).join(' · ') || 'kernels', agent };
}

export function copyName(direction: string): string {
  return direction
    .trim()
    .toUpperCase()
    .replace(/^MEMORY_COPY_/, '');
}

export const HOST_COPIES = 'copies on host';

const copyPlaces: Partial<Record<string, { label: string; side?: 'source' | 'destination'; isOnHost?: boolean }>> = {
  HOST_TO_DEVICE: { label: 'copies from host', side: 'destination' },
  DEVICE_TO_HOST: { label: 'copies to host', side: 'source' },
  DEVICE_TO_DEVICE: { label: 'copies from GPUs', side: 'destination' },
  HOST_TO_HOST: { label: HOST_COPIES, isOnHost: true },
};

export function copyTrack(process: number, direction: string, agents: { source: string; destination: string }): TrackRecord {
  const { label, side, isOnHost } = copyPlaces[copyName(direction)] ?? { label: 'copies' };
  return { process, kind: 'copy', label, agent: side && agents[side], isOnHost };
}

export function graphLaunchTrack(process: number, pid: number | undefined, thread: number | undefined): TrackRecord {
  return { process, kind: 'other', label: 'graph launches', pid, thread };
}

export function hipEventTrack(process: number, agent: string | undefined): TrackRecord {
  return { process, kind: 'other', label: 'HIP events', agent };
}

export function allocationTrack(process: number): TrackRecord {
  return { process, kind: 'allocation', label: 'allocations' };
}

export function scratchTrack(process: number, agent: string | undefined): TrackRecord {
  return { process, kind: 'scratch', label: 'scratch', agent };
}

export function dimensions(sizes: (number | undefined)[]): string | undefined {
  return sizes.includes(undefined) ? undefined : sizes.join(' × ');
}

/** An event that starts at 0 and ends later than this has a start that the profiler never set. */
export const LATEST_END_FROM_ZERO_S = 60;

export const timeProblems = {
  unstarted: {
    code: 'no-timestamps',
    cause: 'An event has an end, and a start of 0. It is counted, but is not on the timeline or in statistics.',
    remedy: 'The profiler did not get its start time; record again if you need it.',
  },
  reversed: {
    code: 'reversed-interval',
    cause: 'An event ends before it starts. It is counted and drawn at its start, but left out of statistics and of the span.',
    remedy: 'The profiler did not get its end time; record again if you need it.',
  },
  untimed: {
    code: 'no-timestamps',
    cause: 'An event has no times. It is counted and keeps its counters, but is not on the timeline or in statistics.',
    remedy: 'Add --kernel-trace to the run; counter files hold times from ROCm 6.3 on. With rocprof v1, add --timestamp on.',
  },
  tooFar: {
    code: 'bad-row',
    cause: 'A time lies more than 104 days from the first in the file, so its row was skipped.',
    remedy: 'Correct the row, or keep runs in files of their own.',
  },
} satisfies Record<string, Problem>;

export function overheadTrack(process: number, pid: number | undefined, thread: number | undefined): TrackRecord {
  return { process, kind: 'other', label: 'profiler overhead', pid, thread, role: 'overhead' };
}
