import type { DuckDBConnection } from '@duckdb/node-api';
import type { CounterTotals } from '../../../shared/contract/counters';
import type { Problem } from '../../../shared/model/diagnostics';
import type { FactSection } from '../../../shared/model/facts';
import type { EventFields } from '../../../shared/model/fields';
import type { CurveIndex } from '../store/curve';
import type { Evidence } from '../store/evidence';
import type { AgentRecord, CurveRecord, ProcessRecord, TrackRecord } from '../store/manifest';
import type { PageWriter } from '../store/pages';
import type { ReportRecord } from '../store/report';
import type { TraceDetail, TraceRecord } from '../store/trace';
import type { SampleFields } from './rocprofTracks';

/** What others have read in a reader's place. */
export interface Skip {
  bytes: number;
  lines: number;
}

/** All that a table's rows are read from. */
export interface RowSource {
  head: Buffer;
  /** Whether only the first events are wanted, for a first picture. */
  preview: boolean;
  content(): AsyncIterable<Buffer>;
  /** Where the content begins, if it is only a part of the file. */
  firstByte?: number;
  /** To be called when all content so far ends with a whole row. The content then goes on after what is skipped. */
  betweenRows?(line: number): Promise<Skip>;
}

export interface Source extends RowSource {
  path: string;
  /** A private folder that is deleted after the import. */
  scratchFolder: string;
  progress(share: number): void;
  /** The files that are read along with this one. */
  members: string[];
  has(path: string): boolean;
  member(path: string): Promise<Source>;
  /** A connection to the importer's DuckDB, which the reader closes. */
  connect(): Promise<DuckDBConnection>;
}

/** Stands for a correlation, thread or dispatch id that the file does not have. */
export const NO_ID = -1;
export const NO_FIELDS = 0;
/** From here on, dispatch ids are made up, to join a dispatch to its counters. */
export const OWN_DISPATCH_IDS: number = 2 ** 40;

export type EventSink = Pick<Sink, 'process' | 'track' | 'name' | 'fields' | 'offset' | 'event' | 'report' | 'drain'>;

export interface Sink {
  /** The same description always gets the same number, here and in `track` and `name`. */
  process(process: ProcessRecord): number;
  track(track: TrackRecord): number;
  name(text: string): number;
  fields(fields: EventFields | SampleFields): number;
  /** For what a file says only after its events. */
  amendProcess(process: number, more: Partial<ProcessRecord>): void;
  amendTrack(track: number, more: Partial<TrackRecord>): void;
  amendCurve(series: number, more: Partial<CurveRecord>): void;
  agent(agent: AgentRecord): void;
  /** For a file that tells about a run instead of recording it. */
  evidence(evidence: Evidence): void;
  /** Nanoseconds from the segment's base, which the first call sets. NaN if a double cannot hold them exactly. */
  offset(seconds: number, nanos: number): number;
  /** An event without times has a start of NaN. */
  event(
    track: number,
    name: number,
    start: number,
    duration: number,
    correlation: number,
    thread: number,
    dispatch: number,
    fields: number,
  ): void;
  /** One counter of one dispatch, summed over its hardware instances. */
  counter(track: number, dispatch: number, counter: string, value: number): void;
  /** For a file that holds only some of a counter's values. Call it after those. */
  counterTotals(track: number, counter: string, totals: CounterTotals): void;
  /** A report brings its own curves of memory in use, since it can lack the allocations before its range. */
  bugReport(record: ReportRecord): void;
  /** Takes the pages of curves, and of lanes that a reader writes itself. */
  readonly laneFile: PageWriter;
  curve(curve: CurveRecord, index: CurveIndex): void;
  /** A curve whose samples may come in any order. */
  series(curve: CurveRecord): number;
  sample(series: number, time: number, value: number): void;
  pcSample(dispatch: number, fields: number): void;
  /** A point of an arrow on a track's `flowThread`. Its phase is 0 at the start, 1 on the way and 2 at the end. */
  flow(id: string, thread: number, time: number, phase: number): void;
  trace(record: TraceRecord, detail: TraceDetail): void;
  /** What the file says of the machine and the recording, for people to read. */
  facts(sections: FactSection[]): void;
  report(problem: Problem): void;
  /** Lets the sink write out what it holds. A reader awaits it every few thousand events. */
  drain(): Promise<void>;
}

export interface Recognised {
  /** Files of one process in different formats hold the same events. */
  format: string;
  /** What the file is, in words. */
  content: string;
  /** Lower goes first, so that kernels are on the screen early. */
  urgency: number;
  /** Whether it defines counters. */
  defines?: boolean;
  /** Whether it asks for counters. */
  asks?: boolean;
  /** Whether Tracelane wrote it. */
  isExport?: boolean;
  /** For a file that cannot be read while it is written: the endings of the files that its writer keeps beside it. */
  writerFiles?: string[];
  /** False if its first events cannot be had without reading it all. */
  hasPreview?: boolean;
  /** Set for a table of events whose rows say nothing of each other, so that threads can share it. */
  isDivisible?: boolean;
}

export interface Reader {
  /** The path counts only for formats that have no mark of their own. */
  recognise(head: Buffer, path: string): Recognised | undefined;
  /** Why a file that is nearly of this format is not. */
  nearMiss?(head: Buffer): string | undefined;
  read(source: Source, sink: Sink): Promise<void>;
}
