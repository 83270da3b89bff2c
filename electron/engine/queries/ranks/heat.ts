import { group } from 'd3-array';
import type { TimeRange } from '../../../../shared/time/axis';
import type { Lane } from '../../store/lane';
import type { LaneIndex } from '../../store/manifest';
import { writeUnion } from '../../store/unionLane';
import { perRun } from '../context';
import { collectiveNames, membersOf } from './members';

/** For each rank, when it did anything but collectives, and when it did anything. */
export const activityOf = perRun((context): Promise<Lane[][]> => {
  const members = membersOf(context);
  const identity = members.map(({ work }) =>
    work.flatMap(({ lanes }) => lanes.map(({ path, index, offsetNs }) => [path, index.pageOffsets[0]?.[0], offsetNs])),
  );
  return context.derive(['ranks', identity], async (file) => {
    const written: LaneIndex[][] = [];
    for (const { work } of members) {
      const collectives = new Map(
        [...group(work, (track) => track.stored.kind === 'kernel' && track.segment).values()].flatMap((same) => {
          const names = new Set(collectiveNames(same[0]));
          return same.flatMap(({ lanes }) => lanes.map((lane) => [lane, names] as const));
        }),
      );
      const lanes = [...collectives.keys()];
      const other = await writeUnion(lanes, file, ({ lane, name }) => !collectives.get(lane)?.has(name));
      written.push([other, await writeUnion(lanes, file)]);
    }
    return written;
  });
});

/** The time that a lane covers in each of some equal buckets. */
export function coveredByBucket(lane: Lane, { fromNs, toNs }: TimeRange, buckets: number): Float64Array {
  const [covered, widthNs] = [new Float64Array(buckets), (toNs - fromNs) / buckets];
  lane.walk(fromNs, toNs, ({ start, end, busy, isEvent }) => {
    const [first, last] = [Math.floor((start - fromNs) / widthNs), Math.floor((end - fromNs) / widthNs)];
    if (first === last && first < buckets) covered[first] += busy;
    else if (!isEvent) return 'enter';
    else
      for (let bucket = Math.max(0, first); bucket <= Math.min(last, buckets - 1); bucket++)
        covered[bucket] += Math.min(end, fromNs + (bucket + 1) * widthNs) - Math.max(start, fromNs + bucket * widthNs);
    return 'pass';
  });
  return covered;
}
