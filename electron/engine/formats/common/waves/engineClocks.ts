import { min } from 'd3-array';
import type { TimeUnit } from '../../../../../shared/base/timeText';
import type { Problem } from '../../../../../shared/model/diagnostics';
import type { Sink } from '../sink';
import { clockOf, steadyClock, USUAL_TIMESTAMP_HZ, type Clock, type Samples, type Timebase } from './clock';
import type { Slots } from './slots';

export interface ClockSources {
  /** Of the timestamp counter, if the file states it. */
  hz?: number;
  /** If the file has whole values of the counter. */
  base?: Timebase;
  /** For streams without samples. */
  estimate?: { clock: Clock; why: string };
}

/** Sets the segment's base at a recorded time, and returns that time's offset from it. */
export function offsetOf(sink: Sink, ns: bigint): number {
  const time = BigInt.asUintN(62, ns);
  return sink.offset(Number(time / 1_000_000_000n), Number(time % 1_000_000_000n));
}

export function timebaseAt(sink: Sink, hz: number, ticks: bigint): Timebase {
  return { hz, ticks, ns: offsetOf(sink, (ticks * 1_000_000_000n) / BigInt(hz)) };
}

function estimated(why: string): Problem {
  return { code: 'time-estimated', cause: `Times are estimated: ${why}.`, remedy: 'The Waves view has the exact cycles.' };
}

/** A clock for each engine's samples, and what the times that they give are worth. */
export function chooseClocks(
  sink: Sink,
  engines: { samples: Samples; slots: Slots }[],
  sources: ClockSources,
): { clocks: Clock[]; unit: TimeUnit } {
  const first = engines.find(({ samples }) => samples.ticks.length > 1)?.samples.ticks[0];
  const base =
    sources.base ?? (first === undefined ? undefined : timebaseAt(sink, sources.hz ?? USUAL_TIMESTAMP_HZ, BigInt(first)));
  const own = engines.map(({ samples }) => base && clockOf(samples, base));
  const borrowed = own.find(Boolean);
  const standIn = borrowed ?? sources.estimate?.clock;
  // Each engine counts cycles from its own start, but all see a launch at once.
  const launches = engines.map(({ slots }) => slots.launches.find(({ key }) => key)?.cycle);
  const reference = (borrowed ? launches[own.indexOf(borrowed)] : min(launches as number[])) ?? NaN;
  const linedUp = ({ cycles, times }: Clock, engine: number): Clock => ({
    cycles: cycles.map((cycle) => cycle + ((launches[engine] ?? NaN) - reference || 0)),
    times,
  });
  if (!standIn) {
    if (engines.length)
      sink.problem({
        code: 'time-estimated',
        cause:
          'The trace has no samples of real time, so it is shown in shader cycles. Engines are lined up at their first launch.',
        remedy: 'Do not compare times across traces, or closely across engines.',
      });
    return { clocks: engines.map((_, engine) => linedUp(steadyClock(0, 0, 1), engine)), unit: 'cycles' };
  }
  const doubts = [
    !borrowed && sources.estimate?.why,
    own.includes(undefined) && 'a shader engine has no samples of real time, and takes those of another',
    !sources.hz && 'the trace does not state the rate of its real-time samples, which is taken to be the usual 100 MHz',
  ];
  const why = doubts.find((doubt): doubt is string => Boolean(doubt));
  if (why) sink.problem(estimated(why));
  return { clocks: own.map((clock, engine) => clock ?? linedUp(standIn, engine)), unit: why ? 'estimated' : 'ns' };
}
