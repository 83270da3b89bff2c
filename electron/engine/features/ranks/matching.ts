// Which of one rank's collectives are which of another's. Their clocks need not agree.
import { range as countUp, greatest, groups, median, pairs } from 'd3-array';

/** One rank's recording can begin earlier or later than another's, by the difference of their lengths up to this. */
const MOST_SHIFT = 2000;
/** It can be shifted by this many more. */
const SPARE_SHIFT = 8;
const LEAST_OVERLAP = 8;
/** The first collectives, which tell the shift and the offset. */
const SAMPLE = 31;
/** A shift is clearly best if it fits this many times better than any other. */
const CLEARLY = 3;
/** Two quartz clocks run at rates no further apart. */
export const MOST_DRIFT = 2e-4;

export interface Sequence {
  /** The same for ranks whose times compare exactly. */
  clock: unknown;
  starts: number[];
  ends: number[];
  /** The same for the same operation and size. */
  kinds: number[];
}

export interface Match<Own extends Sequence> {
  sequence: Own;
  /** Its collective for position `p` of the usual sequence has the index `p + shift`. */
  shift: number;
  /** By position. */
  isMatched: Uint8Array;
  count: number;
}

export interface Matching<Own extends Sequence> {
  /** The one that most ranks have. */
  usual: Own;
  matches: Match<Own>[];
}

function positionsWith(own: Sequence, usual: Sequence, shift: number, most = Infinity): number[] {
  const first = Math.max(0, -shift);
  return countUp(first, Math.min(usual.kinds.length, own.kinds.length - shift, first + most));
}

/**
 * Ranks leave a collective together, so with the right shift the difference of their ends hardly changes from one to the next. Iterations are
 * much alike, so across clocks a shift must fit clearly best, unless the sequences are equally long. Nothing if none does.
 */
function shiftOf(own: Sequence, usual: Sequence): number | undefined {
  const misfitOf = (shift: number): number => {
    const sample = positionsWith(own, usual, shift, SAMPLE);
    const alike = sample.filter((at) => own.kinds[at + shift] === usual.kinds[at]);
    if (alike.length <= (shift ? LEAST_OVERLAP : 0) || alike.length < 0.75 * sample.length) return Infinity;
    const differences = alike.map((at) => own.ends[at + shift] - usual.ends[at]);
    const changes = own.clock === usual.clock ? differences : pairs(differences, (a, b) => b - a);
    return 1 + (median(changes, Math.abs) ?? 0);
  };
  const extra = Math.max(-MOST_SHIFT, Math.min(MOST_SHIFT, own.kinds.length - usual.kinds.length));
  const [best, second] = countUp(Math.min(0, extra) - SPARE_SHIFT, Math.max(0, extra) + SPARE_SHIFT + 1)
    .map((shift) => ({ shift, misfit: misfitOf(shift) }))
    .toSorted((a, b) => a.misfit - b.misfit);
  if (best.misfit * CLEARLY < second.misfit) return best.shift;
  return !extra || own.clock === usual.clock ? 0 : undefined;
}

/** Two kernels are one collective if they have the same kind and place, and ran at the same time. */
function matchOne<Own extends Sequence>(own: Own, usual: Sequence): Match<Own> {
  const shift = own === usual ? 0 : shiftOf(own, usual);
  const none = { sequence: own, shift: 0, isMatched: new Uint8Array(usual.kinds.length), count: 0 };
  if (shift === undefined) return none;
  const overlap = positionsWith(own, usual, shift);
  const alike = overlap.filter((at) => own.kinds[at + shift] === usual.kinds[at]);
  const isMatched = new Uint8Array(usual.kinds.length);
  const sample = alike.slice(0, SAMPLE);
  const drifts = own.clock !== usual.clock;
  let offsetNs = drifts ? (median(sample, (at) => own.ends[at + shift] - usual.ends[at]) ?? 0) : 0;
  let offsetAtNs = median(sample, (at) => usual.ends[at]) ?? 0;
  let count = 0;
  for (const at of alike) {
    const start = own.starts[at + shift] - offsetNs;
    const end = own.ends[at + shift] - offsetNs;
    const periodNs = usual.ends[at] - (usual.ends[at - 1] ?? -Infinity);
    const slackNs = drifts ? Math.min(MOST_DRIFT * Math.abs(usual.ends[at] - offsetAtNs), Math.abs(periodNs) / 4) : 0;
    if (start > usual.ends[at] + slackNs || end < usual.starts[at] - slackNs) continue;
    isMatched[at] = 1;
    count++;
    if (!drifts) continue;
    offsetNs += (end - usual.ends[at]) / 8;
    offsetAtNs += (usual.ends[at] - offsetAtNs) / 8;
  }
  // On one clock an overlap is a fact. Across two, a few can be chance.
  const isChance = drifts && count < Math.min(overlap.length, 2 * SAMPLE) / 2;
  return isChance ? none : { sequence: own, shift, isMatched, count };
}

export function matchSequences<Own extends Sequence>(sequences: Own[]): Matching<Own> {
  const alike = groups(sequences, ({ kinds }) => kinds.reduce((hash, kind) => Math.imul(hash ^ kind, 0x01000193) + 1, 0));
  const [, commonest] =
    greatest(alike, ([, a], [, b]) => a.length - b.length || a[0].kinds.length - b[0].kinds.length) ?? alike[0];
  // A rank whose recording is shifted can have the usual kinds too, and would make all the others look shifted.
  const probe = commonest[0];
  const byShift = groups(commonest.slice(0, 5), (own) => (own === probe ? 0 : shiftOf(own, probe)));
  const usual = greatest(byShift, ([, same]) => same.length)?.[1][0] ?? probe;
  return { usual, matches: sequences.map((own) => matchOne(own, usual)) };
}
