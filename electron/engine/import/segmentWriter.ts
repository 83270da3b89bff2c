import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { CounterTotals } from '../../../shared/contract/counters';
import { errorText } from '../../../shared/model/diagnostics';
import type { FactSection } from '../../../shared/model/facts';
import type { Sink } from '../readers/reader';
import { WriteError } from '../sources/failures';
import type { CurveIndex } from '../store/curve';
import type { Evidence } from '../store/evidence';
import {
  NAME_FILE,
  type AgentRecord,
  type CurveRecord,
  type Manifest,
  type ProcessRecord,
  type StoredCounter,
  type StoredCurve,
  type TableName,
  type TrackRecord,
} from '../store/manifest';
import type { PageWriter } from '../store/pages';
import type { ReportRecord } from '../store/report';
import { TRACE_FILE, type TraceDetail, type TraceRecord } from '../store/trace';
import { Batch, counterColumns } from './batch';
import { memoryCurves, sampledCurves } from './curveBuilder';
import { EventRecorder, intern } from './eventRecorder';
import type { LaneBuilder } from './laneBuilder';
import type { ParquetWriter } from './parquetWriter';
import { tally } from './tally';

/** Few enough to stay in the processor's cache, and a little under a power of two, so that the rows before the next drain fit too. */
const BATCH_ROWS = 52_000;
const REMEMBERED_FIELDS = 50_000;
const MOST_ROWS = 2 ** 32;

/** 52 bits, so that millions of ids need no table. */
function numberFor(text: string): number {
  let [low, high] = [0x811c9dc5, 0x1b873593];
  for (let at = 0; at < text.length; at++) {
    low = Math.imul(low ^ text.charCodeAt(at), 0x01000193);
    high = Math.imul(high ^ text.charCodeAt(at) ^ (high >>> 13), 0x5bd1e995);
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0);
}

/** Takes what a reader finds and writes it as a segment, a batch at a time. */
export class SegmentWriter extends EventRecorder implements Sink {
  readonly laneFile: PageWriter;
  private readonly folder: string;
  private readonly tables: ParquetWriter;
  private readonly lanes: LaneBuilder;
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
    counters: new Map<string, number>(),
    series: new Map<string, number>(),
  };
  private readonly agents: AgentRecord[] = [];
  private readonly counters: StoredCounter[] = [];
  private readonly curves: StoredCurve[] = [];
  private told?: Evidence;
  private traced?: { record: TraceRecord; detail: TraceDetail };
  private reported?: ReportRecord;
  private sections: FactSection[] = [];
  private rowsWritten = 0;

  constructor(folder: string, tables: ParquetWriter, lanes: LaneBuilder, laneFile: PageWriter) {
    super();
    this.laneFile = laneFile;
    this.folder = folder;
    this.tables = tables;
    this.lanes = lanes;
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
    this.sideTables.flows.add(numberFor(id), thread, time, phase);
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

  counter(track: number, dispatch: number, name: string, value: number): void {
    const id = this.counterId(track, name, value);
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

  counterTotals(track: number, name: string, totals: CounterTotals): void {
    Object.assign(this.counters[this.counterId(track, name, 0)], totals);
  }

  bugReport(record: ReportRecord): void {
    this.reported = record;
  }

  override async drain(): Promise<void> {
    try {
      this.flush(BATCH_ROWS, REMEMBERED_FIELDS);
    } catch (error) {
      throw new WriteError(errorText(error));
    }
    // Lets progress go out, and a lost engine be noticed.
    await nextTurn();
  }

  async finish(): Promise<Omit<Manifest, 'format' | 'content' | 'fileSizes' | 'checksums'>> {
    this.flush(1, 1);
    this.tables.names(this.names);
    this.tables.close();
    writeFileSync(join(this.folder, NAME_FILE), JSON.stringify(this.names));
    if (this.traced) writeFileSync(join(this.folder, TRACE_FILE), JSON.stringify(this.traced.detail));
    for (const [id, track] of this.tracks.entries()) track.lanes = this.lanes.writeTrack(id, this.laneFile);
    const { processes, agents, tracks, counters, problems, pcSamples } = this;
    const curves = [
      ...this.curves,
      ...(await sampledCurves(this.tables, this.laneFile, this.sampled)),
      ...(this.reported ? [] : await memoryCurves(this.tables, this.laneFile, tracks, this.baseTicks())),
    ];
    const told = {
      evidence: this.told,
      trace: this.traced?.record,
      report: this.reported,
      facts: this.sections,
      kernelNames: [...this.kernelNames],
      pcSamples,
    };
    return { baseTicks: String(this.baseTicks()), processes, agents, tracks, counters, curves, problems, ...told };
  }

  private counterId(track: number, name: string, value: number): number {
    return intern(this.ids.counters, `${track} ${name}`, this.counters, () => ({
      track,
      name,
      dispatches: 0,
      sum: 0,
      min: value,
      max: value,
    }));
  }

  private baseTicks(): bigint {
    return BigInt(Math.max(0, this.baseSeconds)) * 1_000_000_000n;
  }

  private flush(leastRows: number, leastFields: number): void {
    if (this.events.length >= leastRows) {
      if (this.rowsWritten + this.events.length > MOST_ROWS) throw new Error('one file holds more than 2^32 events; split it');
      this.tables.events(this.events, this.rowsWritten, this.baseTicks());
      tally(this.events, this.tracks, this.kernelNames);
      this.lanes.add(this.events, this.rowsWritten, this.tracks.length);
      this.rowsWritten += this.events.length;
      this.events.length = 0;
    }
    if (this.counterRows.length >= leastRows) {
      this.tables.counters(this.counterRows);
      this.counterRows.length = 0;
    }
    for (const [table, batch] of Object.entries(this.sideTables)) {
      if (batch.length < leastRows) continue;
      this.tables.plain(table as TableName, batch);
      batch.length = 0;
    }
    if (this.newFields.length >= leastFields) {
      this.tables.fields(this.newFields);
      this.newFields = [];
      this.fieldIds.clear();
    }
  }
}
