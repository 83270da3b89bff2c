import { bisector } from 'd3-array';
import type { TimeRange } from '../../../../../shared/base/axis';
import type { Process, Run } from '../../../capture/runs/model';
import type { Work } from '../../../query/work';
import type { WorkingGpu } from '../../../query/workingGpus';
import type { Doubts } from '../doubts/doubts';
import type { GapDoubt, GapTally } from './gaps';
import type { GpuTally } from './gpuTime';
import { HoleTally } from './holes';
import type { StepMarker, StepTally } from './steps';

/** Work that waits this long, and was launched within this share of its wait after the recording began, may be queued behind earlier work. */
const LONG_WAIT_NS = 10e6;
const EARLY_SHARE = 0.01;

const byEnd = bisector(({ toNs }: TimeRange) => toNs);

interface Parts {
  run: Run;
  gpus: WorkingGpu[];
  doubts: Doubts;
  pauses: Map<Process, TimeRange[]>;
  times: GpuTally[];
  gaps: GapTally;
  steps: StepTally;
  holes: HoleTally;
}

/** Decides what the time before each piece of work was: not recorded, idle, or a gap that cannot be trusted. */
export class Idling {
  private readonly parts: Parts;
  private readonly isPastRange: boolean[];
  /** For each GPU, when the work that it started last was launched. */
  private readonly lastLaunchNs: Float64Array;
  /** Most runs have no hole of any kind, and their millions of gaps take a short way. */
  private readonly isWhole: boolean;

  constructor(parts: Parts) {
    this.isWhole = !parts.run.unrecorded.length && !parts.pauses.size && parts.doubts.areNone;
    this.parts = parts;
    this.isPastRange = parts.gpus.map(() => false);
    this.lastLaunchNs = new Float64Array(parts.gpus.length).fill(NaN);
  }

  /** Call it before the GPU's tally has the work. */
  add(work: Work, step: StepMarker | undefined): void {
    const { gpu, start } = work;
    const { freeFromNs } = this.parts.times[gpu];
    const { toNs } = this.parts.gpus[gpu].span;
    const endNs = Math.min(start, toNs);
    if (!this.isPastRange[gpu] && endNs > freeFromNs) {
      if (this.isWhole && !work.isDisowned && endNs - freeFromNs < LONG_WAIT_NS) {
        this.parts.gaps.add(freeFromNs, endNs, work, undefined);
        this.parts.steps.addGap(freeFromNs, endNs, work, step, 'idleNs');
      } else this.addGap(freeFromNs, endNs, work, step);
    }
    this.isPastRange[gpu] = start >= toNs;
    this.lastLaunchNs[gpu] = work.callStart;
  }

  private addGap(fromNs: number, toNs: number, work: Work, step: StepMarker | undefined): void {
    if (toNs <= fromNs) return;
    const { run, pauses, times, gaps, steps, holes } = this.parts;
    const unrecorded = firstWithin(run.unrecorded, fromNs, toNs);
    const hole = unrecorded ?? (pauses.size ? firstWithin(pauses.get(work.track.process) ?? [], fromNs, toNs) : undefined);
    if (!hole) {
      const doubt = this.doubtOf(fromNs, toNs, work);
      gaps.add(fromNs, toNs, work, doubt);
      if (doubt && doubt !== 'wrong launch') holes.add(work.gpu, doubt, fromNs, toNs);
      return steps.addGap(fromNs, toNs, work, step, 'idleNs');
    }
    this.addGap(fromNs, hole.fromNs, work, step);
    if (!unrecorded) {
      const pausedFromNs = Math.max(fromNs, hole.fromNs);
      const pausedToNs = Math.min(toNs, hole.toNs);
      times[work.gpu].addPause({ fromNs: pausedFromNs, toNs: pausedToNs });
      holes.add(work.gpu, 'paused', pausedFromNs, pausedToNs);
      steps.addGap(pausedFromNs, pausedToNs, work, step, 'pausedNs');
    }
    this.addGap(hole.toNs, toNs, work, step);
  }

  private doubtOf(fromNs: number, toNs: number, work: Work): GapDoubt | undefined {
    const { callStart, callEnd, track, gpu } = work;
    if (work.isDisowned) return 'wrong launch';
    // Missing work ran in this gap if it was launched between the work on either side.
    const earlierNs = this.lastLaunchNs[gpu] < fromNs ? this.lastLaunchNs[gpu] : fromNs;
    if (this.parts.doubts.missesWork(track.process, earlierNs, callStart)) return 'missing work';
    if (toNs - Math.max(fromNs, callEnd) < LONG_WAIT_NS) return undefined;
    const firstNs = Number((track.process.span?.start ?? track.zeroTicks) - track.zeroTicks);
    return callStart - firstNs < EARLY_SHARE * (work.start - callStart) ? 'earlier work' : undefined;
  }
}

/** The ranges are in order, and apart. */
function firstWithin(ranges: TimeRange[], fromNs: number, toNs: number): TimeRange | undefined {
  const range = ranges.length ? ranges.at(byEnd.right(ranges, fromNs)) : undefined;
  return range && range.fromNs < toNs ? range : undefined;
}
