import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { FactSection } from '../../../shared/contract/capture';
import { addProblem, errorText, type Problem } from '../../../shared/model/diagnostics';
import type { EventFields } from '../../../shared/model/events';
import type { TimeRange } from '../../../shared/time/axis';
import { NO_FIELDS, SinkError, type Sink } from '../readers/reader';
import type { SampleFields } from '../readers/rocprofTracks';
import {
  NAME_FILE,
  type AgentRecord,
  type CurveRecord,
  type Manifest,
  type ProcessRecord,
  type StoredCounter,
  type StoredCurve,
  type StoredTrack,
  type TableName,
  type TrackRecord,
} from '../store/manifest';
import type { CurveIndex } from '../store/curve';
import type { Evidence } from '../store/evidence';
import type { PageWriter } from '../store/pages';
import { TRACE_FILE, type TraceDetail, type TraceRecord } from '../store/trace';
import { Batch, counterColumns, eventColumns } from './batch';
import { memoryCurves, sampledCurves } from './curveBuilder';
import type { LaneBuilder } from './laneBuilder';
import type { FieldsRow, ParquetWriter } from './parquetWriter';

/** A little under a power of two, so that the rows that come before the next drain fit without growing. */
const BATCH_ROWS = 230_000;
const REMEMBERED_FIELDS = 50_000;
/** Whole seconds whose nanoseconds a double still counts exactly. */
const EXACT_SECONDS = 9_000_000;
const MOST_ROWS = 2 ** 32;

function widened(range: TimeRange | null, fromNs: number, toNs: number): TimeRange {
  if (!range) return { fromNs, toNs };
  if (fromNs < range.fromNs) range.fromNs = fromNs;
  if (toNs > range.toNs) range.toNs = toNs;
  return range;
}

function intern<Item>(ids: Map<string, number>, key: string, list: Item[], make: () => Item): number {
  let id = ids.get(key);
  if (id === undefined) ids.set(key, (id = list.push(make()) - 1));
  return id;
}

/** 52 bits, so that millions of ids need no table. */
function hashOf(text: string): number {
  let [low, high] = [0x811c9dc5, 0x1b873593];
  for (let at = 0; at < text.length; at++) {
    low = Math.imul(low ^ text.charCodeAt(at), 0x01000193);
    high = Math.imul(high ^ text.charCodeAt(at) ^ (high >>> 13), 0x5bd1e995);
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0);
}

/** Takes what a reader finds and writes it as a segment, a batch at a time. */
export class SegmentWriter implements Sink {
  readonly laneFile: PageWriter;
  private readonly folder: string;
  private readonly tables: ParquetWriter;
  private readonly lanes: LaneBuilder;
  private readonly events = new Batch(eventColumns);
  private readonly counterRows = new Batch(counterColumns);
  private readonly sideTables = {
    samples: new Batch(['curve', 'time', 'value']),
    pcs: new Batch(['dispatch', 'fields']),
    flows: new Batch(['id', 'thread', 'time', 'phase']),
  };
  private readonly sampled: CurveRecord[] = [];
  private readonly kernelNames = new Set<number>();
  private pcSamples = 0;
  private readonly ids = {
    processes: new Map<string, number>(),
    tracks: new Map<string, number>(),
    names: new Map<string, number>(),
    fields: new Map<string, number>(),
    counters: new Map<string, number>(),
    series: new Map<string, number>(),
  };
  private readonly processes: ProcessRecord[] = [];
  private readonly agents: AgentRecord[] = [];
  private readonly tracks: StoredTrack[] = [];
  private readonly names: string[] = [];
  private readonly counters: StoredCounter[] = [];
  private readonly problems: Problem[] = [];
  private readonly curves: StoredCurve[] = [];
  private told?: Evidence;
  private traced?: { record: TraceRecord; detail: TraceDetail };
  private sections: FactSection[] = [];
  private newFields: FieldsRow[] = [];
  private lastFieldsId = NO_FIELDS;
  private baseSeconds = -1;
  private rowsWritten = 0;

  constructor(folder: string, tables: ParquetWriter, lanes: LaneBuilder, laneFile: PageWriter) {
    this.laneFile = laneFile;
    this.folder = folder;
    this.tables = tables;
    this.lanes = lanes;
  }

  process(process: ProcessRecord): number {
    return intern(this.ids.processes, process.guid ?? '', this.processes, () => ({ ...process }));
  }

  track(track: TrackRecord): number {
    return intern(this.ids.tracks, JSON.stringify(track), this.tracks, () => ({
      ...track,
      count: 0,
      span: null,
      totalNs: 0,
      extent: null,
      lanes: [],
    }));
  }

  name(text: string): number {
    return intern(this.ids.names, text, this.names, () => text);
  }

  fields(fields: EventFields | SampleFields): number {
    const json = JSON.stringify(fields);
    let id = this.ids.fields.get(json);
    if (id === undefined) {
      this.ids.fields.set(json, (id = ++this.lastFieldsId));
      this.newFields.push({ id, grid: (fields as EventFields).grid ?? '', json });
    }
    return id;
  }

  amendProcess(process: number, more: Partial<ProcessRecord>): void {
    Object.assign(this.processes[process], more);
  }

  amendTrack(track: number, more: Partial<TrackRecord>): void {
    Object.assign(this.tracks[track], more);
  }

  amendCurve(series: number, more: Partial<CurveRecord>): void {
    Object.assign(this.sampled[series], more);
  }

  series(curve: CurveRecord): number {
    return intern(this.ids.series, JSON.stringify(curve), this.sampled, () => ({ ...curve }));
  }

  sample(series: number, time: number, value: number): void {
    if (!Number.isNaN(time)) this.sideTables.samples.add(series, time, value);
  }

  pcSample(dispatch: number, fields: number): void {
    this.pcSamples++;
    this.sideTables.pcs.add(dispatch, fields);
  }

  flow(id: string, thread: number, time: number, phase: number): void {
    this.sideTables.flows.add(hashOf(id), thread, time, phase);
  }

  agent(agent: AgentRecord): void {
    this.agents.push(agent);
  }

  evidence(evidence: Evidence): void {
    this.told = evidence;
  }

  curve(curve: CurveRecord, index: CurveIndex): void {
    if (index.count) this.curves.push({ ...curve, index });
  }

  trace(record: TraceRecord, detail: TraceDetail): void {
    this.traced = { record, detail };
  }

  facts(sections: FactSection[]): void {
    this.sections = sections;
  }

  offset(seconds: number, nanos: number): number {
    if (this.baseSeconds < 0) this.baseSeconds = Math.max(0, seconds);
    const sinceBase = seconds - this.baseSeconds;
    return Math.abs(sinceBase) < EXACT_SECONDS ? sinceBase * 1e9 + nanos : NaN;
  }

  event(
    track: number,
    name: number,
    start: number,
    duration: number,
    correlation: number,
    thread: number,
    dispatch: number,
    fields: number,
  ): void {
    const at = this.events.addRow();
    const { columns } = this.events;
    columns.track[at] = track;
    columns.name[at] = name;
    columns.start[at] = start;
    columns.duration[at] = duration;
    columns.correlation[at] = correlation;
    columns.thread[at] = thread;
    columns.dispatch[at] = dispatch;
    columns.fields[at] = fields;
  }

  counter(track: number, dispatch: number, name: string, value: number): void {
    const id = intern(this.ids.counters, `${track} ${name}`, this.counters, () => ({
      track,
      name,
      dispatches: 0,
      sum: 0,
      min: value,
      max: value,
    }));
    const totals = this.counters[id];
    totals.dispatches++;
    totals.sum += value;
    totals.min = Math.min(totals.min, value);
    totals.max = Math.max(totals.max, value);
    const at = this.counterRows.addRow();
    const { columns } = this.counterRows;
    columns.track[at] = track;
    columns.dispatch[at] = dispatch;
    columns.name[at] = id;
    columns.value[at] = value;
  }

  report(problem: Problem): void {
    addProblem(this.problems, problem);
  }

  async drain(): Promise<void> {
    await this.flush(BATCH_ROWS, REMEMBERED_FIELDS).catch((error: unknown) => {
      throw new SinkError(errorText(error));
    });
  }

  async finish(): Promise<Omit<Manifest, 'format' | 'content' | 'fileSizes'>> {
    await this.flush(1, 1);
    if (this.names.length) await this.tables.names(this.names);
    await writeFile(join(this.folder, NAME_FILE), JSON.stringify(this.names));
    if (this.traced) await writeFile(join(this.folder, TRACE_FILE), JSON.stringify(this.traced.detail));
    for (const [id, track] of this.tracks.entries()) track.lanes = this.lanes.writeTrack(id, this.laneFile);
    const { processes, agents, tracks, counters, problems, pcSamples } = this;
    const curves = [
      ...this.curves,
      ...(await sampledCurves(this.tables, this.laneFile, this.sampled)),
      ...(await memoryCurves(this.tables, this.laneFile, tracks, this.baseTicks())),
    ];
    await this.tables.finish();
    const told = {
      evidence: this.told,
      trace: this.traced?.record,
      facts: this.sections,
      kernelNames: [...this.kernelNames],
      pcSamples,
    };
    return { baseTicks: String(this.baseTicks()), processes, agents, tracks, counters, curves, problems, ...told };
  }

  private baseTicks(): bigint {
    return BigInt(Math.max(0, this.baseSeconds)) * 1_000_000_000n;
  }

  private async flush(leastRows: number, leastFields: number): Promise<void> {
    if (this.events.length >= leastRows) {
      if (this.rowsWritten + this.events.length > MOST_ROWS) throw new Error('one file holds more than 2^32 events; split it');
      await this.tables.events(this.events, this.rowsWritten, this.baseTicks());
      this.tally();
      this.lanes.add(this.events, this.rowsWritten);
      this.rowsWritten += this.events.length;
      this.events.length = 0;
    }
    if (this.counterRows.length >= leastRows) {
      await this.tables.counters(this.counterRows);
      this.counterRows.length = 0;
    }
    for (const [table, batch] of Object.entries(this.sideTables)) {
      if (batch.length < leastRows) continue;
      await this.tables.plain(table as TableName, batch);
      batch.length = 0;
    }
    if (this.newFields.length >= leastFields) {
      await this.tables.fields(this.newFields);
      this.newFields = [];
      this.ids.fields.clear();
    }
  }

  private tally(): void {
    const { track: trackIds, name, start, duration } = this.events.columns;
    const isKernel = this.tracks.map(({ kind }) => kind === 'kernel' || kind === 'wave');
    for (let at = 0; at < this.events.length; at++) {
      const track = this.tracks[trackIds[at]];
      track.count++;
      if (isKernel[trackIds[at]]) this.kernelNames.add(name[at]);
      if (Number.isNaN(start[at])) continue;
      const end = start[at] + Math.max(0, duration[at]);
      track.extent = widened(track.extent, start[at], end);
      if (duration[at] < 0) continue;
      track.span = widened(track.span, start[at], end);
      track.totalNs += duration[at];
    }
  }
}
