import type { Sink } from '../common/sink';

/** Writes a number with an exponent out, since a double may not hold its digits. */
function withoutExponent(text: string): string {
  const [, whole, fraction = '', power] = /^(\d+)(?:\.(\d*))?e\+?(\d\d?)$/i.exec(text) ?? [];
  if (!whole) return text;
  const digits = fraction.padEnd(Number(power), '0');
  return `${whole}${digits.slice(0, Number(power))}.${digits.slice(Number(power))}0`;
}

/** Decimal microseconds as an offset from the segment's base, to the nanosecond. NaN if they are no time. */
export function offsetOfMicros(sink: Sink, written: unknown): number {
  const value = typeof written === 'string' && /e/i.test(written) ? withoutExponent(written) : written;
  let whole = NaN;
  let nanos = 0;
  const point = typeof value === 'string' ? value.indexOf('.') : -1;
  if (point > 0 && typeof value === 'string' && !/[e-]/i.test(value)) {
    // Together the two parts have more digits than a double.
    whole = Number(value.slice(0, point));
    nanos = Math.round(1000 * Number(value.slice(point)));
  } else if (typeof value === 'number' || (typeof value === 'string' && value)) {
    whole = Math.floor(Number(value));
    nanos = Math.round(1000 * (Number(value) - whole));
  }
  return Number.isSafeInteger(whole) ? offsetOfWholeMicros(sink, whole, nanos) : NaN;
}

export function offsetOfWholeMicros(sink: Sink, whole: number, nanos: number): number {
  const seconds = Math.floor(whole / 1e6);
  return sink.offset(seconds, (whole - seconds * 1e6) * 1000 + nanos);
}
