import type { RunInfo } from '../../../shared/contract/capture';
import type { Agent } from '../../../shared/model/agents';
import type { SourceFile } from '../sources/scan';
import type { Lane } from '../store/lane';
import type { AgentRecord, StoredCounter, StoredTrack } from '../store/manifest';
import type { Segment } from '../store/segment';

/** Recorded times, on one host's clock. */
export interface TickSpan {
  start: bigint;
  end: bigint;
}

export function joinSpans(spans: (TickSpan | null)[]): TickSpan | null {
  return spans.reduce(
    (a, b) => (a && b ? { start: a.start < b.start ? a.start : b.start, end: a.end > b.end ? a.end : b.end } : (a ?? b)),
    null,
  );
}

export function overlap(a: TickSpan, b: TickSpan): boolean {
  return a.start <= b.end && b.start <= a.end;
}

export function compareTicks(a: bigint, b: bigint): number {
  return Number(a - b);
}

export interface LoadedFile {
  file: SourceFile;
  /** As shown: relative to what was opened. */
  name: string;
  segment: Segment;
}

export interface SourceTrack {
  source: LoadedFile;
  /** Within the segment. */
  index: number;
  stored: StoredTrack;
  span: TickSpan | null;
  extent: TickSpan | null;
}

export interface SourceCounter {
  track: SourceTrack;
  stored: StoredCounter;
}

/** One profiled process, with each of its events once, however many files hold them. */
export interface Process {
  /** One for each set of files that it was put together from. */
  keys: string[];
  folder: string;
  prefix: string;
  pid?: number;
  host: string | null;
  /** A workload's passes are files, with a name. Its `pmc_perf.csv` is all of them joined. */
  pass?: { root: string; pass: number; name?: string; joined?: boolean };
  agents: AgentRecord[];
  tracks: SourceTrack[];
  counters: SourceCounter[];
  span: TickSpan | null;
  /** The span, or failing that the times of events that end before they start. */
  place: TickSpan | null;
  modifiedMs: number;
}

/** A track as a run shows it. */
export interface RunTrack extends SourceTrack {
  key: string;
  segment: Segment;
  process: Process;
  gpu?: Agent;
  /** The recorded time of this track's host that the run shows as 0. */
  zeroTicks: bigint;
  lanes: Lane[];
}

export interface Run {
  info: RunInfo;
  /** Of every pass. */
  processes: Process[];
  /** Of the pass whose events count. */
  tracks: RunTrack[];
  trackByKey: Map<string, RunTrack>;
  span: TickSpan | null;
  zeroTicks: bigint;
  spanNs: number;
  hostsUnaligned: boolean;
}
