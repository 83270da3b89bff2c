import { CORES_SECTION } from '../../../../shared/model/events';
import type { CurveRecord, TrackRecord } from '../../store/manifest';

// What rocprof-sys and Omnitrace record beside ROCm's events: the functions of threads, and the figures of GPUs and cores.

const units: Partial<Record<string, string>> = { watts: 'W', 'deg C': '°C', megabytes: 'MB', sec: 's' };

const HOST_CATEGORIES = new Set(['host', 'pthread', 'numa', 'mpi']);

/** For the host's own functions. A sampled frame is only an estimate of when its function ran, so nothing is attributed to it. */
export function systemTrack(
  process: number,
  category: string,
  pid: number | undefined,
  thread: number | undefined,
): TrackRecord | undefined {
  const place = { process, kind: 'cpu', pid, thread } as const;
  if (/^((timer|overflow)_)?sampling$/.test(category))
    return { ...place, label: 'stacks', role: 'sampled', section: 'Sampled stacks' };
  return HOST_CATEGORIES.has(category) ? { ...place, label: category } : undefined;
}

/** By the name of a counter's track, such as `GPU Power [0] (S)`, `GPU [0] Power (S)` or `CPU Frequency [17] (S)`. */
export function systemCurve(trackName: string, unitName: string | undefined): Omit<CurveRecord, 'process'> {
  const unit = (unitName && (units[unitName] ?? unitName)) || undefined;
  const name = trackName.replace(/ \(S\)$/, '');
  const [, before, index, after] = /^(?:GPU|Device)\b(.*?)\[(\d+)\](.*)$/.exec(name) ?? [];
  if (index) return { agent: `GPU ${index}`, section: 'Counters', name: `${before.trim()} ${after.trim()}`.trim(), unit };
  return { section: /^CPU .*\[\d+\]/.test(name) ? CORES_SECTION : 'Counters', name, unit };
}
