import { cumsum } from 'd3-array';
import type { TimeRange } from '../../../../../shared/base/axis';
import type { LaunchSeries } from '../../../../../shared/contract/analysis';
import { GRAPH_LAUNCH } from '../../../query/hostThreads';
import type { Work } from '../../../query/work';
import type { WorkingGpu } from '../../../query/workingGpus';

const BUCKETS = 120;

/** Launch latency and queue depth over one GPU's span. */
export class LaunchTally {
  private readonly gpu: WorkingGpu;
  private readonly fromNs: number = 0.5;
  private readonly toNs: number = 0.5;
  private readonly bucketNs: number = 0.5;
  private readonly counts = new Float64Array(BUCKETS);
  private readonly sums = new Float64Array(BUCKETS);
  private readonly maxima = new Float64Array(BUCKETS);
  /** Differences from bucket to bucket of the mean depth. */
  private readonly steps = new Float64Array(BUCKETS + 2);
  private hasAny = false;

  constructor(gpu: WorkingGpu) {
    this.gpu = gpu;
    ({ fromNs: this.fromNs, toNs: this.toNs } = gpu.span);
    this.bucketNs = Math.max(1, gpu.span.toNs - gpu.span.fromNs) / BUCKETS;
  }

  /** A graph counts once, to its first work. That of one launched before a range may not have been visited. */
  add({ callStart, callEnd, start, isFirstOfCall, hipCall }: Work, range: TimeRange | undefined): void {
    if (!(callStart <= start)) return;
    const isOfGraph = hipCall?.launchKindOf(hipCall.name) === GRAPH_LAUNCH;
    if (isOfGraph && (!isFirstOfCall || (range && callStart < range.fromNs))) return;
    this.hasAny = true;
    const { fromNs, toNs } = this;
    // Work that starts before its call returns has not waited.
    const latencyNs = Math.max(0, start - callEnd);
    this.changeDepth(start - latencyNs, 1);
    this.changeDepth(start, -1);
    if (start < fromNs || start > toNs) return;
    const bucket = Math.min(BUCKETS - 1, Math.floor((start - fromNs) / this.bucketNs));
    this.counts[bucket]++;
    this.sums[bucket] += latencyNs;
    if (latencyNs > this.maxima[bucket]) this.maxima[bucket] = latencyNs;
  }

  result(): LaunchSeries[] {
    const { gpu, bucketNs, counts, sums, maxima, steps } = this;
    if (!this.hasAny || gpu.span.toNs <= gpu.span.fromNs) return [];
    return [
      {
        agent: gpu.agent.id,
        gpu: gpu.agent.label,
        fromNs: gpu.span.fromNs,
        bucketNs,
        meanLatencyNs: Array.from(counts, (count, bucket) => (count ? Math.round(sums[bucket] / count) : null)),
        maxLatencyNs: Array.from(counts, (count, bucket) => (count ? maxima[bucket] : null)),
        queueDepth: Array.from(cumsum(steps.subarray(0, BUCKETS)), (depth) => Math.max(0, Math.round(depth * 1000) / 1000)),
      },
    ];
  }

  private changeDepth(ns: number, change: number): void {
    const position = Math.max(0, Math.min(BUCKETS, (ns - this.fromNs) / this.bucketNs));
    const bucket = Math.floor(position);
    this.steps[bucket] += change * (bucket + 1 - position);
    this.steps[bucket + 1] += change * (position - bucket);
  }
}
