import { max, min } from 'd3-array';
import type { TimeRange } from '../../../../shared/base/axis';
import type { Run } from '../../capture/runs/model';
import { Lane } from '../../store/lane';

// A start-up call a minute before the work, or the profiler writing its tables after it, must not make a busy run look empty.

/** A silence sets events apart from the work if it lasts this long, and this many times as long as the work. */
const LEAST_SILENCE_NS = 1e9;
const LEAST_SILENCE_FACTOR = 10;

/** The stretches of a lane between its silences. */
function stretchesOf(lane: Lane, silenceNs: number): TimeRange[] {
  const stretches: TimeRange[] = [];
  lane.walk(-Infinity, Infinity, ({ start, end, longestGap }) => {
    if (longestGap >= silenceNs) return 'enter';
    stretches.push({ fromNs: start, toNs: end });
    return 'pass';
  });
  return stretches;
}

/** `work` widened by all that the program did around it, up to a long silence on either side. */
export function workingRange({ tracks, spanNs, excerpt, unrecorded }: Run, work: TimeRange[]): TimeRange {
  const whole = { fromNs: excerpt?.fromNs ?? 0, toNs: spanNs };
  if (excerpt || unrecorded.length || !work.length) return whole;
  let fromNs = min(work, (range) => range.fromNs) ?? 0;
  let toNs = max(work, (range) => range.toNs) ?? 0;
  const silenceNs = Math.max(LEAST_SILENCE_NS, LEAST_SILENCE_FACTOR * (toNs - fromNs));
  const own = tracks.filter(({ stored }) => stored.role !== 'overhead');
  if (own.length === tracks.length && fromNs < silenceNs && spanNs - toNs < silenceNs) return whole;
  const stretches = own.filter(({ gpu }) => !gpu).flatMap(({ lanes }) => lanes.flatMap((lane) => stretchesOf(lane, silenceNs)));
  for (const stretch of stretches.toSorted((a, b) => a.fromNs - b.fromNs))
    if (stretch.fromNs < toNs + silenceNs) toNs = Math.max(toNs, stretch.toNs);
  for (const stretch of stretches.toSorted((a, b) => b.toNs - a.toNs))
    if (stretch.toNs > fromNs - silenceNs) fromNs = Math.min(fromNs, stretch.fromNs);
  return { fromNs: Math.max(0, fromNs), toNs: Math.min(spanNs, toNs) };
}
