import type { Truth } from '../builders/largeTrace';

export const usualLimits = { coldShare: 0.4, bytes: 1e9, reopenMs: 500, viewMs: 16, queryMs: 200 };
export const largeLimits = { coldShare: 0.4, bytes: 1.5e9, reopenMs: 1000, viewMs: 30, queryMs: 1000 };

/** A trace, and what is asked of it. */
export interface Subject {
  name: string;
  folder: string;
  truth: Truth;
  limits: typeof usualLimits;
}

export interface Measurement {
  what: string;
  measured: string;
  /** A measurement without a target is only reported. */
  target?: string;
  met?: boolean;
}

export const seconds = (ms: number): string => `${(ms / 1000).toFixed(2)} s`;

export function memoryFinding(what: string, bytes: number, most = 1e9): Measurement {
  return { what, measured: `${Math.round(bytes / 1e6)} MB`, target: `under ${most / 1e6} MB`, met: bytes < most };
}

export function timeFinding(what: string, ms: number, most: number): Measurement {
  return { what, measured: `${ms.toFixed(ms < 100 ? 1 : 0)} ms`, target: `at most ${most} ms`, met: ms <= most };
}

export function printMeasurement({ what, measured, target, met }: Measurement): void {
  console.log(`${what.padEnd(56)} ${measured.padEnd(44)} ${target ? `${met ? 'ok  ' : 'MISS'} ${target}` : ''}`.trimEnd());
}
