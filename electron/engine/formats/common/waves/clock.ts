/** A line through pairs in rising order, which goes on past both ends. It needs two. */
export function interpolate(from: number[], to: number[], value: number): number {
  let after = 1;
  // Written out, since it runs four times for each wave.
  for (let last = from.length - 1; after < last;) {
    const middle = (after + last) >> 1;
    if (from[middle] <= value) after = middle + 1;
    else last = middle;
  }
  return to[after - 1] + ((value - from[after - 1]) * (to[after] - to[after - 1])) / (from[after] - from[after - 1]);
}

/** A stream's samples of the GPU's timestamp counter, of which it may hold only the low bits. */
export interface Samples {
  cycles: number[];
  ticks: number[];
  bitCount: number;
}

/** The counter's rate, and one of its values with the time, from the segment's base, that it stands for. */
export interface Timebase {
  hz: number;
  ticks: bigint;
  ns: number;
}

export interface Clock {
  cycles: number[];
  times: number[];
}

/** The usual rate of the timestamp counter, for a trace that does not state it. */
export const USUAL_TIMESTAMP_HZ = 100_000_000;
const MOST_CYCLES_PER_NS = 20;
/** Further from the base than this, a sample is damage. */
export const MOST_NS = 1e15;

export function timeOfTicks(base: Timebase, ticks: bigint): number {
  return base.ns + (Number(ticks - base.ticks) * 1e9) / base.hz;
}

/** The shader clock changes its rate during a capture, so every sample counts. Nothing if fewer than two are usable. */
export function clockOf({ cycles, ticks, bitCount }: Samples, base: Timebase): Clock | undefined {
  const clock: Clock = { cycles: [], times: [] };
  const wrap = 2 ** bitCount;
  const tickNs = 1e9 / base.hz;
  const anchor = Number(BigInt.asUintN(bitCount, base.ticks));
  for (const [index, cycle] of cycles.entries()) {
    const since = ticks[index] - anchor;
    const time = base.ns + (since - wrap * Math.round(since / wrap)) * tickNs;
    const passedCycles = cycle - (clock.cycles.at(-1) ?? NaN);
    const passedNs = time - (clock.times.at(-1) ?? NaN);
    const fits = passedCycles > 0 && passedNs > 0 && passedCycles < MOST_CYCLES_PER_NS * (passedNs + tickNs);
    if (Math.abs(time) > MOST_NS || (clock.cycles.length && !fits)) continue;
    clock.cycles.push(cycle);
    clock.times.push(time);
  }
  return clock.cycles.length > 1 ? clock : undefined;
}

export function steadyClock(cycle: number, time: number, timePerCycle: number): Clock {
  return { cycles: [cycle, cycle + 2 ** 30], times: [time, time + 2 ** 30 * timePerCycle] };
}

export function timeAt({ cycles, times }: Clock, cycle: number): number {
  return Math.round(Math.max(-MOST_NS, Math.min(MOST_NS, interpolate(cycles, times, cycle))));
}
