import { groups, sum } from 'd3-array';
import type { TimeRange } from '../../../../shared/base/axis';
import { MOST_FOLDS } from '../../../../shared/base/navigation';
import { ACTIVITY_TRACK, type BusyQuery, type GpuBusy } from '../../../../shared/contract/timeline';
import { hasTruePositions, type Run } from '../../capture/model';
import type { Lane } from '../../store/lane';
import { isGpuWork } from '../../store/manifest';
import { writeUnion } from '../../store/unionLane';
import { perRun, type RunContext } from '../context';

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

export async function busy(context: RunContext, { range }: BusyQuery): Promise<GpuBusy[]> {
  const { run, capture } = context;
  if (!hasTruePositions(run)) return [];
  const bands = await bandsOf(context);
  const { fromNs, toNs } = heldWithin(run, range) ?? { fromNs: 0, toNs: run.spanNs };
  const recordedNs = recordedWithin(run, { fromNs, toNs });
  return capture.agents.of(run.processes).flatMap(({ id, label }) => {
    const busyNs = bands.get(id)?.busyNs(fromNs, toNs);
    return busyNs === undefined ? [] : [{ label, busyNs, share: recordedNs > 0 ? busyNs / recordedNs : 0 }];
  });
}

/** At least the `MOST_FOLDS` longest gaps of a band within the span, those before and after its work included. */
export function longestGaps(band: Lane, spanNs: number, firstNs = 0): TimeRange[] {
  let gaps: TimeRange[] = [];
  let leastNs = 0;
  let lastEndNs = firstNs;
  const note = (toNs: number): void => {
    if (toNs - lastEndNs > leastNs) gaps.push({ fromNs: lastEndNs, toNs });
    if (gaps.length < 2 * MOST_FOLDS) return;
    gaps = gaps.toSorted((a, b) => b.toNs - b.fromNs - (a.toNs - a.fromNs)).slice(0, MOST_FOLDS);
    leastNs = gaps[MOST_FOLDS - 1].toNs - gaps[MOST_FOLDS - 1].fromNs;
  };
  band.walk(firstNs, spanNs, (node) => {
    if (node.longestGap > leastNs) return 'enter';
    note(node.start);
    lastEndNs = node.end;
    return 'pass';
  });
  note(spanNs);
  return gaps;
}
