import { groups, sum } from 'd3-array';
import type { TimeRange } from '../../../shared/base/axis';
import { ACTIVITY_TRACK } from '../../../shared/contract/timeline';
import type { Run } from '../capture/runs/model';
import type { Lane } from '../store/lane';
import { isGpuWork } from '../store/manifest';
import { writeUnion } from '../store/unionLane';
import { perRun, type RunContext } from './context';

export function identityOf(lanes: Lane[]): unknown {
  return lanes.map(({ path, index, offsetNs }) => [path, index.pageOffsets[0]?.[0], offsetNs]);
}

/** The time that any of the lanes covers, kept in the cache. */
export async function unionOf({ derive }: RunContext, lanes: Lane[]): Promise<Lane> {
  return (await derive(['union', identityOf(lanes)], async (file) => [[await writeUnion(lanes, file)]]))[0][0];
}

/** When each GPU that worked was busy, by agent id, and the activity band. */
export const bandsOf = perRun(async (context) => {
  const { run } = context;
  const bands = new Map<string, Lane>();
  if (run.engine) return bands;
  // A draw is no kernel, and only its waves show that the GPU worked.
  const working = run.tracks.filter(({ gpu, stored, lanes }) => gpu && lanes.length && (isGpuWork(stored) || stored.section));
  for (const [id, tracks] of groups(working, ({ gpu }) => gpu?.id ?? ''))
    bands.set(
      id,
      await unionOf(
        context,
        tracks.flatMap(({ lanes }) => lanes),
      ),
    );
  const active = bands.size ? [...bands.values()] : run.tracks.flatMap(({ lanes }) => lanes);
  bands.set(ACTIVITY_TRACK, bands.size === 1 ? active[0] : await unionOf(context, active));
  return bands;
});

/** Cuts a range to what a report holds, since all else would look idle. */
export function heldWithin({ excerpt }: Run, range: TimeRange | undefined): TimeRange | undefined {
  if (!excerpt || !range) return range ?? excerpt;
  const fromNs = Math.max(range.fromNs, excerpt.fromNs);
  return { fromNs, toNs: Math.max(fromNs, Math.min(range.toNs, excerpt.toNs)) };
}

export function recordedWithin({ unrecorded }: Run, { fromNs, toNs }: TimeRange): number {
  return toNs - fromNs - sum(unrecorded, (gap) => Math.max(0, Math.min(toNs, gap.toNs) - Math.max(fromNs, gap.fromNs)));
}
