import type { Verdict } from '../../../../shared/contract/compare';

const LEAST_CALLS = 5;
const STANDARD_ERRORS = 3;
/** Dispatches of one run share their clocks and their heat, so however many there are, runs differ by a little. */
const LEAST_SHARE = 0.02;
/** The standard error of a median, for each interquartile range over the root of the count: 1.253 / 1.349. */
const ERROR_OF_MEDIAN = 0.929;

export interface Spread {
  calls: number;
  medianNs: number;
  /** The interquartile range. */
  spreadNs: number;
}

/** Whether the median has moved by more than the spread of the dispatches explains. */
export function judge(before: Spread, after: Spread): { verdict: Verdict; noiseNs: number | null } {
  if (Math.min(before.calls, after.calls) < LEAST_CALLS) return { verdict: 'few', noiseNs: null };
  const error = Math.hypot(...[before, after].map(({ spreadNs, calls }) => (ERROR_OF_MEDIAN * spreadNs) / Math.sqrt(calls)));
  const noiseNs = Math.ceil(Math.max(STANDARD_ERRORS * error, LEAST_SHARE * before.medianNs));
  const changeNs = after.medianNs - before.medianNs;
  return { verdict: Math.abs(changeNs) <= noiseNs ? 'noise' : changeNs > 0 ? 'slower' : 'faster', noiseNs };
}
