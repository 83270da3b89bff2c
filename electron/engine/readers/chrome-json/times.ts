import type { Sink } from '../reader';

/** Decimal microseconds as an offset from the segment's base, to the nanosecond. NaN if they are no time. */
export function offsetOfMicros(sink: Sink, value: unknown): number {
  let [whole, nanos] = [NaN, 0];
  const point = typeof value === 'string' ? value.indexOf('.') : -1;
  if (point > 0 && typeof value === 'string' && !/[e-]/i.test(value)) {
    // Together the two parts have more digits than a double.
    whole = Number(value.slice(0, point));
    nanos = Math.round(1000 * Number(value.slice(point)));
  } else if (typeof value === 'number' || (typeof value === 'string' && value)) {
    whole = Math.floor(Number(value));
    nanos = Math.round(1000 * (Number(value) - whole));
  }
  if (!Number.isSafeInteger(whole)) return NaN;
  const seconds = Math.floor(whole / 1e6);
  return sink.offset(seconds, (whole - seconds * 1e6) * 1000 + nanos);
}
