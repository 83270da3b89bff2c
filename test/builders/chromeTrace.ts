// Small traces in the form that PyTorch writes. Times are microseconds.

export const HOST_PID = 900;

export function span(cat: string | undefined, name: string, ts: number, dur: number, more: object = {}) {
  return { ph: 'X', cat, name, pid: HOST_PID, tid: HOST_PID, ts, dur, ...more };
}

/** A call at `at`, and its kernel. */
export function launched(name: string, correlation: number, at: number, ts: number, dur: number, device = 0) {
  return [
    span('cuda_runtime', 'hipLaunchKernel', at, 1, { args: { correlation } }),
    span('kernel', name, ts, dur, { pid: device, tid: 1, args: { correlation } }),
  ];
}

export function named(kind: 'process' | 'thread', name: string, pid: unknown, tid?: unknown) {
  return { ph: 'M', name: `${kind}_name`, pid, tid, args: { name } };
}

export const traceText = (traceEvents: object[], root: object = {}): string => JSON.stringify({ ...root, traceEvents });

interface RankPlan {
  rank: number;
  isSlow?: boolean;
  collective?: string;
  /** The annotation around each collective's launch. */
  operator?: string;
  device?: number;
}

/** Ten steps of 1 ms. Each computes for 300 µs, or 600 on a slow rank, and then all leave a collective together at 700. */
export function rankEvents({ rank, isSlow, collective = 'ncclDevKernel_Generic', operator, device = rank }: RankPlan) {
  return Array.from({ length: 10 }, (_, step) => {
    const at = 1e6 + 1000 * step;
    const computeUs = isSlow ? 600 : 300;
    return [
      ...launched('gemm', 2 * step + 1, at - 20, at, computeUs, device),
      ...(operator ? [span('user_annotation', operator, at - 12, 6)] : []),
      ...launched(collective, 2 * step + 2, at - 10, at + computeUs, 700 - computeUs, device),
    ];
  }).flat();
}

export const rankRoot = (rank: number, ranks: number) => ({ host_name: 'box', distributedInfo: { rank, world_size: ranks } });
