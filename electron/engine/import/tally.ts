import type { TimeRange } from '../../../shared/base/axis';
import type { StoredTrack } from '../store/manifest';
import type { EventBatch } from './batch';

const COUNT = 0;
const TOTAL = 1;
const FIRST = 2;
const LAST = 3;
const FIRST_REVERSED = 4;
const LAST_REVERSED = 5;
const REVERSED = 6;
const LOWEST_CALLER = 7;
const HIGHEST_CALLER = 8;
const FIRST_CORRELATION = 9;
const FIGURES = 10;

function widened(range: TimeRange | null, fromNs: number, toNs: number): TimeRange | null {
  return fromNs > toNs ? range : { fromNs: Math.min(fromNs, range?.fromNs ?? fromNs), toNs: Math.max(toNs, range?.toNs ?? toNs) };
}

function addUp({ columns: { track, start, duration, thread, correlation }, length }: EventBatch, figures: Float64Array): void {
  for (let row = 0; row < length; row++) {
    const at = (track[row] | 0) * FIGURES;
    figures[at + COUNT]++;
    const isProper = duration[row] >= 0;
    const end = isProper ? start[row] + duration[row] : start[row];
    const first = at + (isProper ? FIRST : FIRST_REVERSED);
    if (isProper) figures[at + TOTAL] += duration[row];
    else if (duration[row] < 0) figures[at + REVERSED]++;
    if (start[row] < figures[first]) figures[first] = start[row];
    if (end > figures[first + 1]) figures[first + 1] = end;
    if (correlation[row] > 0 && correlation[row] < figures[at + FIRST_CORRELATION])
      figures[at + FIRST_CORRELATION] = correlation[row];
    if (thread[row] < figures[at + LOWEST_CALLER]) figures[at + LOWEST_CALLER] = thread[row];
    if (thread[row] > figures[at + HIGHEST_CALLER]) figures[at + HIGHEST_CALLER] = thread[row];
  }
}

/** Adds a batch to its tracks' counts and spans, and notes the names that kernels and waves have. */
export function tally(batch: EventBatch, tracks: StoredTrack[], kernelNames: Set<number>): void {
  const figures = new Float64Array(tracks.length * FIGURES);
  for (let at = 0; at < figures.length; at += FIGURES)
    figures.set([0, 0, Infinity, -Infinity, Infinity, -Infinity, 0, Infinity, -Infinity, Infinity], at);
  addUp(batch, figures);
  for (const [id, track] of tracks.entries()) {
    const own = figures.subarray(id * FIGURES);
    track.count += own[COUNT];
    track.totalNs += own[TOTAL];
    track.reversed += own[REVERSED];
    const [lowest, highest] = track.callers ?? [Infinity, -Infinity];
    if (own[COUNT]) track.callers = [Math.min(lowest, own[LOWEST_CALLER]), Math.max(highest, own[HIGHEST_CALLER])];
    if (own[FIRST_CORRELATION] < (track.firstCorrelation ?? Infinity)) track.firstCorrelation = own[FIRST_CORRELATION];
    track.span = widened(track.span, own[FIRST], own[LAST]);
    track.extent = widened(widened(track.extent, own[FIRST], own[LAST]), own[FIRST_REVERSED], own[LAST_REVERSED]);
  }
  const isKernel = tracks.map(({ kind }) => kind === 'kernel' || kind === 'wave');
  const { track, name } = batch.columns;
  for (let row = isKernel.includes(true) ? 0 : batch.length; row < batch.length; row++)
    if (isKernel[track[row] | 0]) kernelNames.add(name[row] | 0);
}
