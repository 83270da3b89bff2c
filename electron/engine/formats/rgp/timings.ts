import { min } from 'd3-array';
import type { ByteRange } from '../../codecs/binary';
import { CurveWriter } from '../../store/curve';
import type { Sink } from '../common/sink';
import { MOST_NS, timeOfTicks, type Timebase } from '../common/waves/clock';
import { offsetOf, timebaseAt } from '../common/waves/engineClocks';
import type { WaveTracks } from '../common/waves/waveTracks';
import type { Profile, SampledCounter } from './profile';

const SUBMIT = 0;
const eventNames = ['submit', 'signal', 'wait', 'present'];
const queueNames: Partial<Record<number, string>> = { 1: 'graphics queue', 2: 'compute queue', 3: 'DMA queue' };
const SAMPLES_AT_ONCE = 1 << 14;

/** The capture's times are those of the host where it says how the two clocks relate, since a GPU's restarts when it powers down. */
export function timebaseOf({ gpu, cpu, calibration, queueEvents }: Profile, sink: Sink): Timebase | undefined {
  const hz = gpu?.timestampHz;
  // Streams hold only the low bits of the counter, so the base must be near them in time.
  const ticks = queueEvents.find(({ begin }) => begin)?.begin ?? calibration?.gpu;
  if (!hz || hz > 1e11 || !ticks) return undefined;
  if (!calibration?.cpu || !cpu || cpu.timestampHz < 1) return timebaseAt(sink, hz, ticks);
  const hostNs =
    (calibration.cpu * 10n ** 9n) / BigInt(Math.round(cpu.timestampHz)) + ((ticks - calibration.gpu) * 10n ** 9n) / BigInt(hz);
  return hostNs > 0n ? { hz, ticks, ns: offsetOf(sink, hostNs) } : timebaseAt(sink, hz, ticks);
}

export function firstSubmitNs({ queueEvents }: Profile, base: Timebase): number | undefined {
  return min(queueEvents, ({ type, begin }) => (type === SUBMIT && begin ? timeOfTicks(base, begin) : undefined));
}

/** Returns the times of what it has written. */
export async function writeQueueEvents(tracks: WaveTracks, profile: Profile, base: Timebase | undefined): Promise<number[]> {
  const { queues, queueEvents, calibration, cpu } = profile;
  const times: number[] = [];
  const numbers = new Map([...queues.keys()].map((id, number) => [id, number]));
  for (const { type, queue, frame, cpu: cpuTicks, begin, end } of queueEvents) {
    const onHost = (known: Timebase): number =>
      calibration && cpu && cpuTicks
        ? timeOfTicks(known, calibration.gpu) + (Number(cpuTicks - calibration.cpu) * 1e9) / cpu.timestampHz
        : NaN;
    const start = Math.round(!base ? NaN : begin ? timeOfTicks(base, begin) : onHost(base));
    const finish = base && type === SUBMIT && begin ? Math.round(timeOfTicks(base, end)) : start;
    const isTimed = Math.abs(start) < MOST_NS;
    const duration = Math.abs(finish) < MOST_NS ? finish - start : -1;
    if (!isTimed)
      tracks.sink.problem({
        code: 'no-timestamps',
        cause: 'A queue event has no time that the capture’s clocks can place. It is counted, but not on the timeline.',
        remedy: 'Waves and dispatches are not affected.',
      });
    else times.push(start, start + Math.max(0, duration));
    const note = begin ? undefined : 'This is when the host issued it; the capture has no GPU time for it.';
    tracks.add(
      tracks.track('other', `${queueNames[queues.get(queue) ?? 0] ?? 'queue'} ${numbers.get(queue) ?? queue}`),
      eventNames[type] ?? `queue event ${type}`,
      isTimed ? start : NaN,
      isTimed ? duration : NaN,
      tracks.sink.fields({ arguments: [['Frame', String(frame)]], note }),
    );
    await tracks.sink.drain();
  }
  return times;
}

function sumsOf({ values }: SampledCounter, first: number, count: number): Float64Array {
  const sums = new Float64Array(count);
  for (const { bytes, width } of values) {
    const { bytes: data } = bytes.read(first * width, count * width);
    for (let index = 0, at = 0; index < count; index++, at += width)
      sums[index] += at + width > data.length ? NaN : width === 8 ? data.readDoubleLE(at) : data.readUIntLE(at, width);
  }
  return sums;
}

function timesOf(times: ByteRange, first: number, base: Timebase): number[] {
  const fields = times.read(8 * first, 8 * SAMPLES_AT_ONCE);
  return Array.from({ length: fields.length >> 3 }, (_, index) => Math.round(timeOfTicks(base, fields.u64(8 * index))));
}

export function writeCounters({ sink, owner }: WaveTracks, { curves }: Profile, base: Timebase | undefined): void {
  if (!base && curves.length)
    sink.problem({
      code: 'records-skipped',
      cause: 'The capture does not state the rate of its timestamps, so its counters cannot be placed and are not shown.',
      remedy: 'Waves are not affected.',
    });
  for (const counter of curves) {
    const writer = new CurveWriter(sink.laneFile);
    let last = NaN;
    for (let first = 0; base && 8 * first < counter.times.length; first += SAMPLES_AT_ONCE) {
      const times = timesOf(counter.times, first, base);
      const sums = sumsOf(counter, first, times.length);
      for (const [index, time] of times.entries()) {
        if (Math.abs(time) > MOST_NS || time <= last) continue;
        // A sample holds what was counted since the one before it. The first is taken to be as long as the second.
        const since = Number.isNaN(last) ? time - Math.max(0, Math.min(1e9, times[index + 1] - time || 0)) : last;
        writer.add(since, Number.isFinite(sums[index]) ? sums[index] : NaN);
        last = time;
      }
    }
    if (Number.isNaN(last)) continue;
    writer.add(last, NaN);
    const { name, description, unit, isRaw } = counter;
    const isOnlyKind = curves.every((other) => other.isRaw);
    sink.curves.add(
      { ...owner, section: isRaw && !isOnlyKind ? 'Parts of the counters' : 'Counters', name, description, unit },
      writer.finish(),
    );
  }
}
