import { groups, max, min } from 'd3-array';
import type { TimeRange } from '../../../shared/base/axis';
import type { Agent } from '../../../shared/model/agents';
import type { Run, RunTrack } from '../capture/runs/model';
import { isGpuWork } from '../store/manifest';

export interface WorkingGpu {
  agent: Agent;
  tracks: RunTrack[];
  /** From its first activity to its last, within the range. It is empty if they do not meet. */
  span: TimeRange;
}

export function workingGpus({ tracks }: Run, range: TimeRange | undefined): WorkingGpu[] {
  const working = tracks.filter(({ gpu, stored, span }) => gpu && span && isGpuWork(stored));
  return groups(working, ({ gpu }) => gpu as Agent).map(([agent, own]) => {
    const first = min(own, ({ span, zeroTicks }) => Number((span?.start ?? 0n) - zeroTicks)) ?? 0;
    const last = max(own, ({ span, zeroTicks }) => Number((span?.end ?? 0n) - zeroTicks)) ?? 0;
    return {
      agent,
      tracks: own,
      span: { fromNs: Math.max(first, range?.fromNs ?? first), toNs: Math.min(last, range?.toNs ?? last) },
    };
  });
}
