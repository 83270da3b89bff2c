import * as z from 'zod';

/** Hosts of one run work at the same time, so an offset that parts them by more is a mistake. */
const FURTHEST_NS = 86_400e9;
const unitDigits: Record<string, number> = { ns: 0, us: 3, µs: 3, ms: 6, s: 9 };

/** Reads a signed time such as `-86400.000 012 s`, to whole nanoseconds. */
export function parseClockOffset(text: string): string | undefined {
  const bare = text.replace(/\s/g, '').replace('−', '-').toLowerCase();
  const [, sign, whole, fraction = '', unit] =
    /^([+-]?)(\d{1,19})(?:\.(\d+))?(ns|us|µs|ms|s)$/.exec(bare === '0' ? '0ns' : bare) ?? [];
  if (!unit) return undefined;
  return String(BigInt(sign + whole + fraction.padEnd(unitDigits[unit], '0').slice(0, unitDigits[unit])));
}

export function partsHosts(firstTicks: bigint, referenceFirstTicks: bigint, offsetTicks: bigint): boolean {
  return Math.abs(Number(firstTicks - offsetTicks - referenceFirstTicks)) > FURTHEST_NS;
}

export function referenceOf(clocks: ClockInfo[]): ClockInfo {
  return clocks.find(({ method }) => method === 'reference') ?? clocks[0];
}

/** What `host`'s clock reads, less what that of `against` reads at the same moment. */
export const manualOffset = z.object({ host: z.string(), against: z.string(), offsetNs: z.string().regex(/^-?\d{1,20}$/) });
export type ManualOffset = z.infer<typeof manualOffset>;

/** `recorded` is for ranks that name no host, and whose times of day the collectives bear out. */
export const clockMethods = ['reference', 'estimated', 'recorded', 'manual', 'unaligned'] as const;
export type ClockMethod = (typeof clockMethods)[number];

export interface ClockEvidence {
  /** How far the offset can be wrong at any time of the run. */
  errorNs: number;
  /** How far the ends of a collective typically differ, once aligned. */
  scatterNs: number;
  collectives: number;
}

export interface ClockInfo {
  /** Or a rank, if it names none. */
  host: string;
  method: ClockMethod;
  /** What it reads, less what the reference reads. Null if that is not known. */
  offsetNs: string | null;
  /** The recorded time of its first event. */
  firstNs: string;
  evidence: ClockEvidence | null;
  /** Why it is unaligned. */
  why: string | null;
}
