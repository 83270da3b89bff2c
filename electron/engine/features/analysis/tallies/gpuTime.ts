import { greatest, groups, sum } from 'd3-array';
import type { TimeRange } from '../../../../../shared/base/axis';
import type { FamilyTime, GpuTime, KernelTime } from '../../../../../shared/contract/analysis';
import type { Target } from '../../../../../shared/contract/common';
import type { Family } from '../../../../../shared/model/families';
import { recordedWithin } from '../../../query/bands';
import type { RunContext } from '../../../query/context';
import { labelOf } from '../../../query/labels';
import { Longest } from '../../../query/names';
import type { Work } from '../../../query/work';
import type { WorkingGpu } from '../../../query/workingGpus';
import type { Segment } from '../../../store/segment';
import { Coverage } from './coverage';

const TOP_KERNELS = 8;

/** How one GPU's span divides. */
export class GpuTally {
  /** Since when the GPU has had nothing to do, or until when it is busy. */
  freeFromNs = 0.5;
  private pausedNs = 0;
  private longestPause?: TimeRange;
  private readonly gpu: WorkingGpu;
  private readonly coverage = new Coverage();
  private readonly longest = [new Longest(), new Longest(), new Longest()];

  constructor(gpu: WorkingGpu) {
    this.gpu = gpu;
    this.freeFromNs = gpu.span.fromNs;
  }

  add(work: Work): void {
    if (work.to > this.freeFromNs) this.freeFromNs = work.to;
    this.coverage.add(work.layer, work.from, work.to);
    this.longest[work.layer].note(work.to - work.from, work);
  }

  addPause(pause: TimeRange): void {
    const { longestPause } = this;
    this.pausedNs += pause.toNs - pause.fromNs;
    if (!longestPause || pause.toNs - pause.fromNs > longestPause.toNs - longestPause.fromNs) this.longestPause = pause;
  }

  result({ run }: RunContext, longestGap: Target | undefined): GpuTime {
    const { agent, span } = this.gpu;
    const spanNs = recordedWithin(run, span);
    const { busyNs } = this.coverage;
    const [computeNs, exposedCommNs, exposedCopyNs] = this.longest.map(({ target }) => target);
    return {
      agent: agent.id,
      label: agent.label,
      startNs: span.fromNs,
      spanNs,
      busyNs,
      ...this.coverage.split(spanNs - busyNs - this.pausedNs, this.pausedNs),
      targets: {
        computeNs,
        exposedCommNs,
        exposedCopyNs,
        idleNs: longestGap,
        pausedNs: this.longestPause && { range: this.longestPause },
      },
    };
  }
}

interface KernelTotal {
  name: string;
  family: Family;
  calls: number;
  totalNs: number;
  longest: Longest;
}

export class FamilyTally {
  private readonly bySegment = new Map<Segment, KernelTotal[]>();
  private readonly byName = new Map<string, KernelTotal>();

  add(work: Work): void {
    const { family, track } = work;
    if (!family) return;
    let totals = this.bySegment.get(track.segment);
    if (!totals) this.bySegment.set(track.segment, (totals = []));
    const total = (totals[work.name] ??= this.totalOf(track.segment.names[work.name], family));
    total.calls++;
    total.totalNs += work.to - work.from;
    total.longest.note(work.to - work.from, work);
  }

  result(context: RunContext): FamilyTime[] {
    return groups(this.byName.values(), ({ family }) => family)
      .map(([family, kernels]) => {
        const top = greatest(kernels, ({ totalNs }) => totalNs) as KernelTotal;
        return {
          family,
          calls: sum(kernels, ({ calls }) => calls),
          totalNs: sum(kernels, ({ totalNs }) => totalNs),
          topKernel: labelOf(context, 'kernel', top.name),
          target: top.longest.target,
        };
      })
      .toSorted((a, b) => b.totalNs - a.totalNs);
  }

  topKernels(context: RunContext): KernelTime[] {
    return [...this.byName.values()]
      .toSorted((a, b) => b.totalNs - a.totalNs)
      .slice(0, TOP_KERNELS)
      .map(({ longest, ...kernel }) => ({ ...kernel, label: labelOf(context, 'kernel', kernel.name), target: longest.target }));
  }

  private totalOf(name: string, family: Family): KernelTotal {
    const total = this.byName.get(name) ?? { name, family, calls: 0, totalNs: 0, longest: new Longest() };
    this.byName.set(name, total);
    return total;
  }
}
