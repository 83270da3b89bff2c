export const eventKinds = [
  'kernel',
  'hip',
  'hsa',
  'marker',
  'copy',
  'allocation',
  'scratch',
  'rccl',
  'cpu',
  'wave',
  'other',
] as const;
export type EventKind = (typeof eventKinds)[number];
export type EventCounts = Partial<Record<EventKind, number>>;

export const kindTitles: Record<EventKind, string> = {
  kernel: 'Kernels',
  hip: 'HIP calls',
  hsa: 'HSA calls',
  marker: 'Markers',
  copy: 'Copies',
  allocation: 'Allocations',
  scratch: 'Scratch',
  rccl: 'RCCL calls',
  cpu: 'CPU operators',
  wave: 'Waves',
  other: 'Other events',
};

/** The kinds that keep a GPU busy. */
export const gpuWorkKinds: readonly EventKind[] = ['kernel', 'copy'];
/** The kinds that can launch GPU work. */
export const callKinds: readonly EventKind[] = ['rccl', 'other', 'hip', 'hsa'];

/** What a file says of an event beyond its name and times. A field that it does not record is absent. */
export interface EventFields {
  /** Work-items, as `x × y × z`, or as their product where the file has no more. */
  grid?: string;
  workgroup?: string;
  /** Workgroups, as `x × y × z`. */
  groups?: string;
  waveSize?: number;
  /** How many of its waves were traced, in words. */
  waves?: string;
  pipeline?: string;
  wave?: { engine: number; place: number };
  /** In Tracelane's words. */
  note?: string;
  ldsBytes?: number;
  scratchBytes?: number;
  vgprs?: number;
  accumVgprs?: number;
  sgprs?: number;
  bytes?: number;
  address?: string;
  agent?: string;
  source?: string;
  destination?: string;
  stream?: number;
  renamedTo?: string;
  arguments?: [name: string, value: string][];
}

export function totalEvents(counts: EventCounts): number {
  return Object.values(counts).reduce((total, count) => total + count, 0);
}
