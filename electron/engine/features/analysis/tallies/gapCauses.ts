import { gapCauses } from '../../../../../shared/contract/analysis';
import { blockingCauses, type HostThread } from '../../../query/hostThreads';
import type { Work } from '../../../query/work';

export const [LATE, SYNCHRONISE, BLOCKING_COPY, ALLOCATION, LOAD, WAITING, UNKNOWN] = (
  ['late', 'synchronise', 'copy', 'allocation', 'load', 'waiting', 'unknown'] as const
).map((cause) => gapCauses.indexOf(cause));

const blockerCauses = blockingCauses.map((cause) => gapCauses.indexOf(cause));

/** Adds to `parts` the time that a thread spent in each kind of blocking call, with no moment counted twice. Returns their sum. */
function addBlocked({ blocking }: HostThread, fromNs: number, toNs: number, parts: Float64Array): number {
  if (!blocking.length) return 0;
  let calls: [blocker: number, from: number, to: number][] | undefined;
  for (const lane of blocking) {
    lane.seek(fromNs);
    do {
      const blocker = lane.end > fromNs ? lane.blockerOf(lane.name) : -1;
      if (blocker >= 0) (calls ??= []).push([blocker, Math.max(fromNs, lane.start), Math.min(toNs, lane.end)]);
    } while (lane.nextBefore(toNs));
  }
  if (!calls) return 0;
  calls.sort((a, b) => a[1] - b[1]);
  let claimedNs = 0;
  for (const [rank, cause] of blockerCauses.entries()) {
    let unionNs = 0;
    let endNs = fromNs;
    for (const [blocker, from, to] of calls) {
      if (blocker > rank || to <= endNs) continue;
      unionNs += to - Math.max(from, endNs);
      endNs = to;
    }
    parts[cause] += unionNs - claimedNs;
    claimedNs = unionNs;
  }
  return claimedNs;
}

/**
 * Divides a gap among its causes, by the launch of the work that ends it. Until that call returns, the GPU waits for the host, and what
 * the calling thread did is the cause. After it, the work is launched and waiting.
 */
export function divideGap(fromNs: number, toNs: number, { callStart, callEnd, start, thread }: Work, parts: Float64Array): void {
  for (let cause = 0; cause < parts.length; cause++) parts[cause] = 0;
  // Work that starts before its launch has a clock or an id that cannot be trusted.
  if (!(callStart <= start)) return void (parts[UNKNOWN] = toNs - fromNs);
  const launchedNs = Math.max(fromNs, Math.min(toNs, callEnd));
  parts[WAITING] = toNs - launchedNs;
  if (launchedNs > fromNs) parts[LATE] = launchedNs - fromNs - (thread ? addBlocked(thread, fromNs, launchedNs, parts) : 0);
}
