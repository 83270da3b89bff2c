import type { BucketGrid } from '../../../../shared/contract/timeline';
import type { Axis } from '../../../../shared/time/axis';
import type { Lane } from '../../store/lane';

/** A lane at one zoom: the events that are at least a bucket wide, and what the others add up to in each bucket. */
export interface Slices {
  start: number[];
  end: number[];
  name: number[];
  busy: Float64Array;
  /** -1 in a bucket without narrow events. */
  longest: Float64Array;
  longestName: Uint32Array;
}

export function slicesOf(lane: Lane, axis: Axis, { fromPosition, bucketNs, bucketCount }: BucketGrid): Slices {
  const slices: Slices = {
    start: [],
    end: [],
    name: [],
    busy: new Float64Array(bucketCount),
    longest: new Float64Array(bucketCount).fill(-1),
    longestName: new Uint32Array(bucketCount),
  };
  const { busy, longest, longestName } = slices;

  lane.walk(axis.time(fromPosition), axis.time(fromPosition + bucketNs * bucketCount), (node) => {
    const from = (axis.position(node.start) - fromPosition) / bucketNs;
    const to = (axis.position(node.end) - fromPosition) / bucketNs;
    if (to - from >= 1) {
      if (!node.isEvent) return 'enter';
      // Clamped, since a 32-bit float cannot place an edge that is far off the screen.
      slices.start.push(Math.max(-1, from));
      slices.end.push(Math.min(bucketCount + 1, to));
      slices.name.push(node.name);
      return 'pass';
    }
    // Narrower than a bucket, so it touches at most two, and its first and last event lie in them.
    const density = node.end > node.start ? node.busy / (node.end - node.start) : 0;
    const last = Math.min(bucketCount - 1, Math.floor(to));
    for (let bucket = Math.max(0, Math.floor(from)); bucket <= last; bucket++) {
      busy[bucket] += density * (Math.min(to, bucket + 1) - Math.max(from, bucket));
      if (node.longest > longest[bucket]) {
        longest[bucket] = node.longest;
        longestName[bucket] = node.name;
      }
    }
    return 'pass';
  });
  return slices;
}
