import { dirname } from 'node:path';
import { groups, max, pairs, sum } from 'd3-array';
import type { TimeRange } from '../../../shared/base/axis';
import { plural } from '../../../shared/base/text';
import { formatDuration } from '../../../shared/base/timeText';
import type { TraceInfo } from '../../../shared/contract/waves';
import { toDiagnostic, type Diagnostic } from '../../../shared/model/diagnostics';
import { wholeRunAdvice } from '../../../shared/model/recording';
import { readableLabels } from '../codecs/demangle';
import { shortKey } from '../codecs/hash';
import { parseStreamName } from '../sources/traceNames';
import type { TraceRecord } from '../store/trace';
import {
  compareTicks,
  joinSpans,
  sourceTracksOf,
  ticksOf,
  type LoadedFile,
  type Process,
  type Run,
  type TickSpan,
} from './model';

/** Two captures' own clocks may disagree with their wall clocks by this much, since one is stamped only when it is saved. */
const WALL_SLACK_MS = 60_000;
/** With no wall clock to show a reboot, captures further apart than this are taken for separate runs. */
const MOST_BLIND_GAP_MS = 3_600_000;
/** Where Radeon's tools are known to stop. */
const USUAL_END = { leastNs: 45e6, mostNs: 60e6, dispatches: 1000 };

/** An .rgp capture, or the thread trace of one dispatch. */
export interface Trace {
  source: LoadedFile;
  record: TraceRecord;
  /** Of its events. */
  span: TickSpan | null;
  /** The process whose kernel trace has the same dispatch. */
  tracedIn?: Process;
}

function processOf({ file }: LoadedFile, { source }: TraceRecord, processes: Process[]): Process | undefined {
  const withKernels = processes.filter(({ tracks }) => tracks.some(({ stored }) => stored.kind === 'kernel'));
  const { folder, prefix } = parseStreamName(file.path);
  if (source === 'rgp') return undefined;
  if (source === 'raw') return withKernels.find((process) => process.folder === folder && process.prefix === prefix);
  // Decoded output names no process, and lies beside the results or one folder above them.
  const home = source === 'decoded' ? dirname(folder) : folder;
  const near = withKernels.filter((process) => [process.folder, dirname(process.folder)].includes(home));
  return near.length === 1 ? near[0] : undefined;
}

export function tracesOf(files: LoadedFile[], processes: Process[]): Trace[] {
  const traces = files.flatMap((source): Trace[] => {
    const record = source.segment.manifest.trace;
    if (!record) return [];
    const span = joinSpans(sourceTracksOf(source).map(({ extent }) => extent));
    return [{ source, record, span, tracedIn: record.dispatch === undefined ? undefined : processOf(source, record, processes) }];
  });
  return traces.toSorted(
    (a, b) => (a.record.dispatch ?? 0) - (b.record.dispatch ?? 0) || compareTicks(a.span?.start ?? 0n, b.span?.start ?? 0n),
  );
}

function follows(earlier: Trace, later: Trace): boolean {
  if (!earlier.span || !later.span || later.span.start <= earlier.span.end) return false;
  if (earlier.record.unit === 'cycles' || later.record.unit === 'cycles') return false;
  const gapMs = Number(later.span.start - earlier.span.start) / 1e6;
  const wallGapMs = (later.record.wallMs ?? NaN) - (earlier.record.wallMs ?? NaN);
  return Number.isNaN(wallGapMs) ? gapMs < MOST_BLIND_GAP_MS : Math.abs(wallGapMs - gapMs) < WALL_SLACK_MS;
}

function toProcess(traces: Trace[]): Process {
  const sources = traces.map(({ source }) => source);
  // A kernel trace times a dispatch on all engines, and it is to count once.
  const tracks = traces.flatMap(({ source, tracedIn }) =>
    sourceTracksOf(source).filter(({ stored }) => stored.count && !(tracedIn && stored.kind === 'kernel')),
  );
  const [{ record, source }] = traces;
  const { folder, prefix, set } = parseStreamName(source.file.path);
  const agents = sources.map(({ segment }) => segment.manifest.agents);
  return {
    keys: sources.map(({ file }) => file.path),
    folder,
    prefix: record.source === 'decoded' ? '' : prefix || (record.dispatch === undefined && traces.length === 1 ? set : ''),
    host: null,
    agents: agents.find(([gpu]) => gpu.name) ?? agents[0],
    tracks,
    counters: [],
    curves: sources.flatMap((own) => own.segment.manifest.curves.map((stored) => ({ source: own, stored }))),
    traces,
    span: joinSpans(tracks.map(({ span }) => span)),
    place: joinSpans(traces.map(({ span }) => span)),
    modifiedMs: max(sources, ({ file }) => file.modifiedMs) ?? 0,
  };
}

/** Traces of one GPU that follow each other on one clock are shown as one process. */
export function traceProcesses(traces: Trace[]): Process[] {
  const inOrder = traces.toSorted((a, b) => compareTicks(a.span?.start ?? 0n, b.span?.start ?? 0n));
  return groups(inOrder, ({ record }) => record.family).flatMap(([, family]) => {
    const chains: Trace[][] = [];
    for (const trace of family) {
      const chain = chains.findLast((earlier) => follows(earlier[earlier.length - 1], trace));
      if (chain) chain.push(trace);
      else chains.push([trace]);
    }
    return chains.map(toProcess);
  });
}

/** The stretches between a process's traces, in run time. */
export function unrecordedOf({ traces = [] }: Process, zeroTicks: bigint): TimeRange[] {
  const recorded = traces.flatMap(({ source, record, span }) => joinSpans([ticksOf(source, record.recorded), span]) ?? []);
  return pairs(recorded, (earlier, later) => ({
    fromNs: Number(earlier.end - zeroTicks),
    toNs: Number(later.start - zeroTicks),
  })).filter(({ fromNs, toNs }) => toNs > fromNs);
}

export function traceKey({ source }: Trace): string {
  return shortKey('trace', source.file.path);
}

export function engineRunKey(trace: Trace, engine: number): string {
  return `${traceKey(trace)}/${engine}`;
}

export function describeTraces(traces: Trace[], runs: Run[]): TraceInfo[] {
  const labels = readableLabels(traces.flatMap(({ record }) => record.kernel ?? []));
  const runOf = new Map(
    runs.flatMap(({ info, processes }) => processes.flatMap((one) => one.traces ?? []).map((trace) => [trace, info.key])),
  );
  return traces.map((trace) => {
    const { source, dispatch, kernel, dispatchCount, engines, engineCount, unit, recorded } = trace.record;
    return {
      key: traceKey(trace),
      file: trace.source.name,
      source,
      run: runOf.get(trace) ?? null,
      dispatch: dispatch ?? null,
      kernel: labels.get(kernel ?? '') ?? null,
      dispatchCount,
      engines: engines.map((engine) => ({ ...engine, run: engineRunKey(trace, engine.number) })),
      engineCount: engineCount ?? null,
      unit,
      recorded: recorded && recorded.toNs - recorded.fromNs,
    };
  });
}

export function traceDiagnostics(traces: TraceInfo[]): Diagnostic[] {
  return traces.flatMap(({ file, source, dispatchCount, recorded, unit, engines }) => {
    const isUsualLength = unit !== 'cycles' && recorded !== null && recorded > USUAL_END.leastNs && recorded < USUAL_END.mostNs;
    if (source !== 'rgp' || (!isUsualLength && dispatchCount !== USUAL_END.dispatches)) return [];
    const held = `${formatDuration(recorded ?? 0, unit)}, ${plural(dispatchCount, 'dispatch', 'dispatches')} and ${plural(
      sum(engines, ({ waves }) => waves),
      'wave',
    )}`;
    const cause = `The capture holds ${held}. That is where Radeon’s tools often stop, so the program probably ran on.`;
    return [toDiagnostic({ code: 'short-capture', cause, remedy: wholeRunAdvice }, file)];
  });
}
