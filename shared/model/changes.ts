import { sum } from 'd3-array';
import type { Diff, KernelChange } from '../contract/compare';
import { formatDuration } from '../time/format';
import { formatCount, formatShare, listed, plural } from './text';

/** From one value to another, with its sign. Nothing has no share. */
export function formatChange(before: number | null, after: number | null): string {
  if (!before || after === null) return '';
  return after === before ? '0%' : `${after > before ? '+' : '−'}${formatShare(Math.abs((after - before) / before))}`;
}

export function formatDelta(ns: number): string {
  return ns ? `${ns > 0 ? '+' : '−'}${formatDuration(Math.abs(ns))}` : '0';
}

export function changeLabel({ label, beforeLabel }: KernelChange): string {
  return beforeLabel === label ? label : `${beforeLabel} → ${label}`;
}

export function describeDiff({ beforeNs, afterNs, counts }: Diff): string {
  const changed = (['slower', 'faster', 'added', 'gone'] as const).flatMap((wanted) => {
    return counts[wanted] ? [`${formatCount(counts[wanted])} ${wanted}`] : [];
  });
  const share = formatChange(beforeNs, afterNs);
  return `Kernel time went from ${formatDuration(beforeNs)} to ${formatDuration(afterNs)}${share && ` (${share})`}. Of ${plural(sum(Object.values(counts)), 'kernel')}: ${listed(changed) || 'none with a median that changed beyond doubt'}.`;
}
