import type { BucketGrid } from '../../../../shared/contract/timeline';
import type { Axis } from '../../../../shared/time/axis';
import type { Lane, LaneNode } from '../../store/lane';

/** What the events that are narrower than a bucket add up to in each. */
export interface Buckets {
  busy: Float64Array;
  /** -1 in a bucket without such events. */
  longest: Float64Array;
  longestName: Uint32Array;
}

/** A lane at one zoom, with the events that are at least a bucket wide. */
export interface Slices extends Buckets {
  start: number[];
  end: number[];
  name: number[];
}

export function newBuckets(count: number): Buckets {
  return { busy: new Float64Array(count), longest: new Float64Array(count), longestName: new Uint32Array(count) };
}

function add({ busy, longest, longestName }: Buckets, bucket: number, share: number, node: LaneNode): void {
  busy[bucket] += share;
  if (node.longest <= longest[bucket]) return;
  longest[bucket] = node.longest;
  longestName[bucket] = node.name;
}

/** `buckets` can serve one lane after another. */
export function slicesOf(
  lane: Lane,
  axis: Axis,
  { fromPosition, bucketNs, bucketCount }: BucketGrid,
  buckets = newBuckets(bucketCount),
): Slices {
  const { busy, longest, longestName } = buckets;
  const slices: Slices = { start: [], end: [], name: [], busy: busy.fill(0), longest: longest.fill(-1), longestName };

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
    const first = Math.floor(from);
    const beyond = to - (first + 1);
    const busyBuckets = node.end > node.start ? (node.busy / (node.end - node.start)) * (to - from) : 0;
    const later = beyond > 0 ? (busyBuckets * beyond) / (to - from) : 0;
    if (first >= 0 && first < bucketCount) add(buckets, first | 0, busyBuckets - later, node);
    if (beyond >= 0 && first >= -1 && first + 1 < bucketCount) add(buckets, (first + 1) | 0, later, node);
    return 'pass';
  });
  return slices;
}
