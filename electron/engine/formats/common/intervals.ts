import { LATEST_END_FROM_ZERO_S, timeProblems } from './rocprofTracks';
import type { Sink } from './sink';

const BILLION = 1_000_000_000;
const SURELY_EXACT_NS = 8e15;
const MOST_SECONDS = 9_223_372_035;

/** Recorded nanoseconds as an offset from the segment's base. Nothing unless they are a whole number, held without rounding. */
export function offsetOfTicks(sink: Sink, ticks: unknown): number | undefined {
  if (typeof ticks === 'number')
    return Number.isSafeInteger(ticks) && ticks >= 0 ? sink.offset(Math.floor(ticks / BILLION), ticks % BILLION) : undefined;
  const digits = typeof ticks === 'bigint' ? String(ticks) : ticks;
  if (typeof digits !== 'string' || !/^\d{1,19}$/.test(digits)) return undefined;
  const seconds = Number(digits.slice(0, -9));
  return seconds > MOST_SECONDS ? undefined : sink.offset(seconds, Number(digits.slice(-9)));
}

const isUnset = (ticks: unknown): boolean => ticks === 0 || ticks === 0n || ticks === '0';

/** A record's start and duration, with a problem for whatever is odd about them. Nothing if the record is to be skipped. */
export function intervalOf(sink: Sink, start: unknown, end: unknown): [start: number, duration: number] | undefined {
  if (isUnset(start) && (isUnset(end) || Number(end) >= LATEST_END_FROM_ZERO_S * BILLION)) {
    sink.problem(isUnset(end) ? timeProblems.untimed : timeProblems.unstarted);
    return [NaN, NaN];
  }
  // A time of 0 must not become the base that every other time is counted from.
  const to = isUnset(end) ? -Infinity : offsetOfTicks(sink, end);
  const from = offsetOfTicks(sink, start);
  if (from === undefined || to === undefined) {
    sink.problem({
      code: 'bad-row',
      cause: 'A record’s time is not a whole number of nanoseconds, so it was skipped.',
      remedy: 'Open the file as the profiler wrote it.',
    });
    return undefined;
  }
  if (Number.isNaN(from) || Number.isNaN(to)) {
    sink.problem(timeProblems.tooFar);
    return undefined;
  }
  if (to < from) sink.problem(timeProblems.reversed);
  return [from, to === -Infinity ? -1 : to - from];
}

/** Remembers a number by a key, for tracks and fields that repeat. It forgets all at once when it has grown large. */
export class Remembered<Key> {
  private readonly values = new Map<Key, number>();

  get(key: Key, make: () => number): number {
    let value = this.values.get(key);
    if (value !== undefined) return value;
    if (this.values.size > 50_000) this.values.clear();
    this.values.set(key, (value = make()));
    return value;
  }
}

/** Turns 64-bit times that come in two halves into offsets, with no BigInt for each. */
export class SplitTicks {
  private readonly sink: Sink;
  private readonly lowBits: number;
  private readonly unit: number;
  private anchorHigh = NaN;
  private anchor = NaN;

  constructor(sink: Sink, lowBits: number) {
    this.sink = sink;
    this.lowBits = lowBits;
    this.unit = 2 ** lowBits;
  }

  /** NaN for a time that `intervalOf` must look at: one that is near 0, negative, or far from the others. */
  offsetOf(high: number, low: number): number {
    if (!(high > 0)) return NaN;
    if (Number.isNaN(this.anchor)) {
      this.anchorHigh = high;
      this.anchor = (offsetOfTicks(this.sink, (BigInt(high) << BigInt(this.lowBits)) + BigInt(low)) ?? NaN) - low;
    }
    const sinceAnchor = (high - this.anchorHigh) * this.unit + low;
    return Math.abs(sinceAnchor) + Math.abs(this.anchor) < SURELY_EXACT_NS ? this.anchor + sinceAnchor : NaN;
  }
}
