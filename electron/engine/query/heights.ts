import type { Axis } from '../../../shared/base/axis';
import type { BucketGrid } from '../../../shared/contract/timeline';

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
