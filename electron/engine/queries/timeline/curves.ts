import type { Axis, TimeRange } from '../../../../shared/base/axis';
import type { Picked } from '../../../../shared/contract/events';
import type { BucketGrid } from '../../../../shared/contract/timeline';
import type { RunCurve } from '../../capture/model';

/** For each bucket, the largest value in it as a share of the track's: 1 to 255, or 0 where there is none. */
export class Heights {
  readonly values: Uint8Array;
  private readonly axis: Axis;
  private readonly grid: BucketGrid;
  private readonly most: number;

  constructor(axis: Axis, grid: BucketGrid, most: number) {
    this.values = new Uint8Array(grid.bucketCount);
    this.axis = axis;
    this.grid = grid;
    this.most = most || 1;
  }

  bucketAt(ns: number): number {
    return Math.floor((this.axis.position(ns) - this.grid.fromPosition) / this.grid.bucketNs);
  }

  add(fromNs: number, toNs: number, value: number): void {
    const { values } = this;
    const height = 1 + Math.round(254 * Math.max(0, Math.min(1, value / this.most)));
    const last = Math.min(values.length - 1, this.bucketAt(toNs));
    for (let bucket = Math.max(0, this.bucketAt(fromNs)); bucket <= last; bucket++)
      values[bucket] = Math.max(values[bucket], height);
  }
}

export function curveHeights({ parts, max, isBand }: RunCurve, axis: Axis, grid: BucketGrid): Uint8Array {
  const heights = new Heights(axis, grid, max);
  const [fromNs, toNs] = [0, grid.bucketCount].map((bucket) => axis.time(grid.fromPosition + bucket * grid.bucketNs));
  for (const part of parts)
    part.walk(
      fromNs,
      toNs,
      (from, to) => heights.bucketAt(from) === heights.bucketAt(to),
      (from, to, value) => (value || !isBand) && heights.add(from, to, value),
    );
  return heights.values;
}

/** The largest value within reach. */
export function pickSample({ parts, name, unit, description }: RunCurve, { fromNs, toNs }: TimeRange): Picked | null {
  let value = -Infinity;
  for (const part of parts)
    part.walk(
      fromNs,
      toNs,
      (from, to) => from >= fromNs && to <= toNs,
      (_from, _to, sample) => (value = Math.max(value, sample)),
    );
  return value > -Infinity ? { event: null, count: 1, value, curve: { name, unit, description } } : null;
}
