import { greatest, sum } from 'd3-array';
import type { TimeRange } from '../../../../../shared/base/axis';
import { gapCauses, type CauseTime } from '../../../../../shared/contract/analysis';
import type { Target } from '../../../../../shared/contract/common';
import type { RunTrack } from '../../../capture/runs/model';
import type { HostThread } from '../../../query/hostThreads';
import { refOf } from '../../../query/names';
import type { Work } from '../../../query/work';
import { BLOCKING_COPY, divideGap, LATE, SYNCHRONISE, UNKNOWN, WAITING } from './gapCauses';

const LISTED_GAPS = 100;
/** From this length on, a late launch is the host's own work, not the cost of launching. */
export const LONG_GAP_NS = 1e6;
export const LEAST_REPEATS = 10;
/** The share of a stretch that must be idle for it to count as launch-bound. */
const LAUNCH_BOUND_SHARE = 0.2;
export const EXAMPLES = 3;

/** Why the launch of the work that ends a gap does not explain it. */
export type GapDoubt = 'missing work' | 'earlier work' | 'wrong launch';

export interface FoundGap extends TimeRange {
  gpu: number;
  parts: Float64Array;
  /** The work that ends it. */
  next: { track: RunTrack; row: number; name: number; start: number; callStart: number; callEnd: number; call?: string };
  thread?: HostThread;
  doubt?: GapDoubt;
}

export function gapTarget({ fromNs, toNs, next }: FoundGap): Target {
  return { range: { fromNs, toNs }, event: refOf(next.track, next.row, next.start) };
}

/** A sum, and the few items that add most to it. An item is made only if it is one of them. */
export class Ranking<Item> {
  totalNs = 0;
  count = 0;
  readonly top: { ns: number; item: Item }[] = [];
  private readonly size: number;
  /** What an item must beat. */
  private leastNs = -Infinity;

  constructor(size: number = EXAMPLES) {
    this.size = size;
  }

  add(ns: number, make: () => Item): void {
    this.totalNs += ns;
    this.count++;
    if (ns > this.leastNs) this.insert(ns, make);
  }

  private insert(ns: number, make: () => Item): void {
    const { top, size } = this;
    top.splice(top.findLastIndex((other) => other.ns >= ns) + 1, 0, { ns, item: make() });
    if (top.length > size) top.pop();
    if (top.length === size) this.leastNs = top[size - 1].ns;
  }
}

/** Short gaps in a row, each before work that was launched too late to follow on. */
export interface Stretch extends TimeRange {
  gpu: number;
  gaps: number;
  idleNs: number;
}

/** The gaps of one GPU. They are kept apart, since GPUs idle at the same time, and a run cannot save that time twice. */
export class GpuGaps {
  readonly longest = new Ranking<FoundGap>(1);
  /** In the order of `gapCauses`. */
  readonly byCause = gapCauses.map(() => new Ranking<FoundGap>());
  /** The idle time inside blocking synchronises and copies. */
  readonly blocked = new Ranking<FoundGap>();
  readonly hostWork = new Ranking<FoundGap>();
  /** Waiting for work that was launched before the GPU ran dry. */
  readonly queued = new Ranking<FoundGap>();
  readonly stretches = new Ranking<Stretch>();
  stretchGaps = 0;
}

export class GapTally {
  readonly all = new Ranking<FoundGap>(LISTED_GAPS);
  readonly byGpu: GpuGaps[];
  private readonly open: (Stretch | undefined)[] = [];
  private readonly parts = new Float64Array(gapCauses.length);
  private fromNs = 0.5;
  private toNs = 0.5;
  private work!: Work;
  private doubt: GapDoubt | undefined;

  constructor(gpuCount: number) {
    this.byGpu = Array.from({ length: gpuCount }, () => new GpuGaps());
  }

  /** Over all GPUs, largest first. */
  causes(): CauseTime[] {
    const causes = gapCauses.flatMap((cause, index) => {
      const rankings = this.byGpu.map(({ byCause }) => byCause[index]);
      const longest = greatest(
        rankings.flatMap(({ top }) => top),
        ({ ns }) => ns,
      );
      if (!longest) return [];
      return [
        {
          cause,
          totalNs: sum(rankings, ({ totalNs }) => totalNs),
          gaps: sum(rankings, ({ count }) => count),
          target: gapTarget(longest.item),
        },
      ];
    });
    return causes.toSorted((a, b) => b.totalNs - a.totalNs);
  }

  add(fromNs: number, toNs: number, work: Work, doubt: GapDoubt | undefined): void {
    const { parts, describe } = this;
    const own = this.byGpu[work.gpu];
    this.fromNs = fromNs;
    this.toNs = toNs;
    this.work = work;
    this.doubt = doubt;
    if (doubt) parts.fill(0)[UNKNOWN] = toNs - fromNs;
    else divideGap(fromNs, toNs, work, parts);
    this.all.add(toNs - fromNs, describe);
    own.longest.add(toNs - fromNs, describe);
    for (let cause = 0; cause < parts.length; cause++) if (parts[cause]) own.byCause[cause].add(parts[cause], describe);
    if (parts[SYNCHRONISE] || parts[BLOCKING_COPY]) own.blocked.add(parts[SYNCHRONISE] + parts[BLOCKING_COPY], describe);
    const isLate = !doubt && work.callEnd > fromNs && work.callStart <= work.start;
    const isLong = toNs - fromNs >= LONG_GAP_NS;
    if (isLong && parts[LATE]) own.hostWork.add(parts[LATE], describe);
    if (parts[WAITING] && (isLong || !isLate)) own.queued.add(parts[WAITING], describe);
    if (isLong) this.endStretch(work.gpu);
    else if (isLate) this.extendStretch();
  }

  private extendStretch(): void {
    const { fromNs, toNs, work, parts } = this;
    // A long time of steady work ends a stretch too.
    if (fromNs - (this.open[work.gpu]?.toNs ?? fromNs) >= LONG_GAP_NS) this.endStretch(work.gpu);
    const stretch = (this.open[work.gpu] ??= { gpu: work.gpu, fromNs, toNs, gaps: 0, idleNs: 0 });
    stretch.toNs = toNs;
    stretch.gaps++;
    stretch.idleNs += parts[LATE] + parts[WAITING];
  }

  finish(): void {
    for (const gpu of this.open.keys()) this.endStretch(gpu);
  }

  private endStretch(gpu: number): void {
    const stretch = this.open[gpu];
    this.open[gpu] = undefined;
    if (!stretch || stretch.gaps < LEAST_REPEATS || stretch.idleNs < LAUNCH_BOUND_SHARE * (stretch.toNs - stretch.fromNs)) return;
    this.byGpu[gpu].stretches.add(stretch.idleNs, () => stretch);
    this.byGpu[gpu].stretchGaps += stretch.gaps;
  }

  private readonly describe = (): FoundGap => {
    const { gpu, track, row, name, start, callStart, callEnd, thread, hipCall } = this.work;
    const next = { track, row, name, start, callStart, callEnd, call: hipCall?.track.segment.names[hipCall.name] };
    return { gpu, fromNs: this.fromNs, toNs: this.toNs, parts: this.parts.slice(), next, thread, doubt: this.doubt };
  };
}
