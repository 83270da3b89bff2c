// A rank whose profiler starts late keeps the others waiting in their first collective, which says nothing of the program.
import { greatest, groups, least, min } from 'd3-array';
import type { TimeRange } from '../../../shared/base/axis';
import type { NameRule } from '../../../shared/model/nameRules';
import { classesIn, collectiveNames } from '../capture/runs/kernelClasses';
import type { Process, RunTrack } from '../capture/runs/model';
import { perRun } from './context';
import { lanesOf } from './hostThreads';

/** Ranks never start at quite the same time. */
const LEAST_WAIT_NS = 10e6;

export interface LateStart {
  processes: Process[];
  /** From when the first rank began to wait, until the last recording began. */
  wait: TimeRange;
}

function firstCollective(rules: NameRule[], tracks: RunTrack[]): TimeRange | undefined {
  let first: TimeRange | undefined;
  for (const lane of lanesOf(tracks.filter((track) => collectiveNames(rules, track).length))) {
    const classOf = classesIn(rules, lane.track.segment);
    while (lane.nextBefore(first?.fromNs ?? Infinity))
      if (classOf(lane.name).family === 'collective') first = { fromNs: lane.start, toNs: lane.end };
  }
  return first;
}

export const lateStartOf = perRun(({ run, capture }): LateStart | undefined => {
  const byProcess = groups(run.tracks, ({ process }) => process);
  if (byProcess.length < 2 || run.excerpt || run.clocks.some(({ info }) => info.method === 'unaligned')) return undefined;
  const ranks = byProcess.flatMap(([process, tracks]) => {
    const collective = firstCollective(capture.rules, tracks);
    const startNs = min(tracks, ({ span, zeroTicks }) => (span ? Number(span.start - zeroTicks) : undefined)) ?? 0;
    // A trace of kernels alone does not show when its recording began.
    const knowsStart = tracks.some(({ gpu, span }) => !gpu && span);
    return collective ? [{ process, collective, startNs, knowsStart }] : [];
  });
  const waiting = least(ranks, ({ collective }) => collective.fromNs)?.collective;
  if (!waiting) return undefined;
  const late = ranks.filter(
    ({ startNs, knowsStart }) => knowsStart && startNs >= waiting.fromNs + LEAST_WAIT_NS && startNs < waiting.toNs,
  );
  const last = greatest(late, ({ startNs }) => startNs);
  return last && { processes: late.map(({ process }) => process), wait: { fromNs: waiting.fromNs, toNs: last.startNs } };
});

/** A range from where the last rank's recording begins. Nothing if the range begins after that, or ends before it. */
export function afterLateStart({ wait }: LateStart, { fromNs, toNs }: TimeRange): TimeRange | undefined {
  return fromNs < wait.toNs && toNs > wait.toNs ? { fromNs: wait.toNs, toNs } : undefined;
}
