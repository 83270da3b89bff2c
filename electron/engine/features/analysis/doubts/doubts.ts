// What is wrong with a recording, as far as only a sweep over all its work shows it.
import { bisectLeft, rollup } from 'd3-array';
import type { TimeRange } from '../../../../../shared/base/axis';
import type { Process, Run, RunTrack } from '../../../capture/runs/model';
import type { RunContext } from '../../../query/context';
import { lanesOf, type HostThreads } from '../../../query/hostThreads';
import { sweepWork, type Work } from '../../../query/work';
import { workingGpus, type WorkingGpu } from '../../../query/workingGpus';
import { LaunchChecks, type MissingWork } from './launches';
import { TimeChecks, type Stray } from './times';

export class Doubts {
  readonly missing: MissingWork[];
  readonly strays: Stray[];
  /** When each launch with missing work was made, in order. */
  private readonly holes = new Map<Process, Float64Array>();
  private readonly strayRows: Map<RunTrack, Set<number>>;

  constructor(missing: Map<Process, MissingWork> = new Map(), strays: Stray[] = []) {
    this.missing = [...missing.values()];
    this.strays = strays;
    for (const [process, calls] of missing) {
      const starts = Float64Array.from(Object.values(calls).flatMap((own) => own.starts)).sort();
      if (starts.length) this.holes.set(process, starts);
    }
    this.strayRows = rollup(
      strays,
      (own) => new Set(own.map(({ row }) => row)),
      ({ track }) => track,
    );
  }

  /** Whether figures that were worked out without them still hold. */
  get areNone(): boolean {
    return !this.holes.size && !this.strays.length;
  }

  isStray({ track, row }: Pick<Work, 'track' | 'row'>): boolean {
    return this.strays.length > 0 && Boolean(this.strayRows.get(track)?.has(row));
  }

  /** From the first to the last launch of a process whose work is missing. */
  missingWithin(process: Process): TimeRange | undefined {
    const starts = this.holes.get(process);
    return starts && { fromNs: starts[0], toNs: starts[starts.length - 1] };
  }

  /** Whether a process made a launch between two times, ends included, whose work is missing. */
  missesWork(process: Process, fromNs: number, toNs: number): boolean {
    const starts = this.holes.size ? this.holes.get(process) : undefined;
    return starts !== undefined && starts[bisectLeft(starts, fromNs)] <= toNs;
  }
}

/** It must be given all the work of a run, in order. */
export class DoubtFinder {
  private readonly launches = new LaunchChecks();
  private readonly times = new TimeChecks();

  add(work: Work): void {
    this.launches.add(work);
    this.times.add(work);
  }

  async result(context: RunContext, threads: HostThreads): Promise<Doubts> {
    // A report of a range has launches whose work lies outside it.
    return new Doubts(context.run.excerpt ? undefined : this.launches.result(threads), await this.times.result(context));
  }
}

/** An analysis of a whole run finds them on its way, and leaves them here. */
export const knownDoubts = new WeakMap<Run, Doubts>();

export async function doubtsOf(context: RunContext): Promise<Doubts> {
  const known = knownDoubts.get(context.run);
  if (known) return known;
  const finder = new DoubtFinder();
  const threads = await sweepWork(context, workingGpus(context.run, undefined), undefined, (work) => finder.add(work));
  const doubts = await finder.result(context, threads);
  knownDoubts.set(context.run, doubts);
  return doubts;
}

/** Narrows each GPU's span to the work whose times can be true. */
export function withoutStrays(gpus: WorkingGpu[], doubts: Doubts): WorkingGpu[] {
  return gpus.map((gpu) => {
    if (!doubts.strays.some(({ track }) => track.gpu === gpu.agent)) return gpu;
    let fromNs = Infinity;
    let toNs = -Infinity;
    for (const lane of lanesOf(gpu.tracks)) {
      while (lane.nextBefore(Infinity)) {
        if (doubts.isStray(lane)) continue;
        fromNs = Math.min(fromNs, lane.start);
        toNs = Math.max(toNs, lane.end);
      }
    }
    return { ...gpu, span: { fromNs: Math.max(fromNs, gpu.span.fromNs), toNs: Math.min(toNs, gpu.span.toNs) } };
  });
}
