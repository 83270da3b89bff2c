import { max, min } from 'd3-array';
import type { TimeRange } from '../../../../../shared/base/axis';
import type { Hole } from '../../../../../shared/contract/analysis';
import type { WorkingGpu } from '../../../query/workingGpus';
import { Doubts } from '../doubts/doubts';
import { Ranking } from './gaps';

const LISTED_HOLES = 1000;

/** The stretches that the timeline is to mark, because they are not what they look like. */
export class HoleTally {
  private readonly gpus: WorkingGpu[];
  private readonly longest = new Ranking<Hole>(LISTED_HOLES);

  constructor(gpus: WorkingGpu[]) {
    this.gpus = gpus;
  }

  add(gpu: number, why: Hole['why'], fromNs: number, toNs: number): void {
    this.longest.add(toNs - fromNs, () => ({ agent: this.gpus[gpu].agent.id, why, fromNs, toNs }));
  }

  result(doubts: Doubts, range: TimeRange | undefined): Hole[] {
    // A full buffer leaves no gap between two pieces of work, but launches after the last.
    for (const [gpu, { tracks, span }] of range ? [] : this.gpus.entries()) {
      const launches = [...new Set(tracks.map(({ process }) => process))].flatMap(
        (process) => doubts.missingWithin(process) ?? [],
      );
      const fromNs = min(launches, (missing) => missing.fromNs) ?? Infinity;
      const toNs = max(launches, (missing) => missing.toNs) ?? -Infinity;
      if (fromNs < span.fromNs) this.add(gpu, 'missing work', fromNs, span.fromNs);
      if (toNs > span.toNs) this.add(gpu, 'missing work', span.toNs, toNs);
    }
    const strays = doubts.strays
      .slice(0, LISTED_HOLES)
      .map(({ track, start, end }): Hole => ({ agent: track.gpu?.id ?? '', why: 'implausible times', fromNs: start, toNs: end }));
    return [...this.longest.top.map(({ item }) => item), ...strays];
  }
}
