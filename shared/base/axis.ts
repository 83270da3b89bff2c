import { bisectRight } from 'd3-array';
import type { TimeUnit } from './timeText';

/** Nanoseconds since the run began. */
export interface TimeRange {
  fromNs: number;
  toNs: number;
}

/** Idle gaps, in order, each drawn as if it lasted `breakNs`. */
export interface Folds {
  gaps: TimeRange[];
  breakNs: number;
}

export const noFolds: Folds = { gaps: [], breakNs: 0 };

function mapPiecewise(from: number[], to: number[], value: number): number {
  const after = bisectRight(from, value);
  if (after === 0) return value;
  const at = after - 1;
  const insideGap = at % 2 === 0;
  return to[at] + (value - from[at]) * (insideGap ? (to[after] - to[at]) / (from[after] - from[at]) : 1);
}

/** Maps run time to a position along the timeline, which is the same number until the first fold. */
export class Axis {
  readonly folds: Folds;
  private readonly times: number[] = [];
  private readonly positions: number[] = [];

  constructor(folds: Folds = noFolds) {
    this.folds = folds;
    let savedNs = 0;
    for (const { fromNs, toNs } of folds.gaps) {
      this.times.push(fromNs, toNs);
      this.positions.push(fromNs - savedNs, fromNs - savedNs + folds.breakNs);
      savedNs += toNs - fromNs - folds.breakNs;
    }
  }

  position(ns: number): number {
    return this.times.length ? mapPiecewise(this.times, this.positions, ns) : ns;
  }

  time(position: number): number {
    return mapPiecewise(this.positions, this.times, position);
  }
}

/** Maps a range of run time onto a stretch of pixels. */
export class TimeScale {
  readonly axis: Axis;
  readonly range: TimeRange;
  readonly left: number;
  readonly width: number;
  readonly fromPosition: number;
  readonly nsPerPixel: number;
  readonly unit: TimeUnit;

  constructor(axis: Axis, range: TimeRange, left: number, width: number, unit: TimeUnit = 'ns') {
    this.unit = unit;
    this.axis = axis;
    this.range = range;
    this.left = left;
    this.width = Math.max(1, width);
    this.fromPosition = axis.position(range.fromNs);
    this.nsPerPixel = (axis.position(range.toNs) - this.fromPosition) / this.width;
  }

  get right(): number {
    return this.left + this.width;
  }

  xOfPosition(position: number): number {
    return this.left + (position - this.fromPosition) / this.nsPerPixel;
  }

  x(ns: number): number {
    return this.xOfPosition(this.axis.position(ns));
  }

  time(x: number): number {
    return this.axis.time(this.fromPosition + (x - this.left) * this.nsPerPixel);
  }
}

/** Of a shader engine's clock. */
export interface CycleRange {
  fromCycle: number;
  toCycle: number;
}

/** Its place on an axis whose unit is cycles. */
export function onCycleAxis({ fromCycle, toCycle }: CycleRange): TimeRange {
  return { fromNs: fromCycle, toNs: toCycle };
}
