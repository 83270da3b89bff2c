import { dirname } from 'node:path';
import { groups, max, pairs } from 'd3-array';
import type { TimeRange } from '../../../../shared/base/axis';
import type { WaveTraceInfo } from '../../../../shared/contract/waves';
import { readableLabels } from '../../codecs/demangle';
import { shortKey } from '../../codecs/hash';
import type { WaveOrigin } from '../../formats/common/identity';
import type { AgentRecord } from '../../store/manifest';
import { resolverOf } from './agents';
import {
  compareTicks,
  joinSpans,
  sourceTracksOf,
  ticksOf,
  type LoadedFile,
  type Process,
  type Run,
  type WaveTrace,
} from './model';

/** Two captures' own clocks may disagree with their wall clocks by this much, since one is stamped only when it is saved. */
const WALL_SLACK_MS = 60_000;
/** With no wall clock to show a reboot, captures further apart than this are taken for separate runs. */
const MOST_BLIND_GAP_MS = 3_600_000;

function launcherOf({ fromPath }: LoadedFile, processes: Process[]): Process | undefined {
  const launcher = fromPath.waves?.launcher;
  if (!launcher) return undefined;
  const { folder, prefix } = launcher;
  if (prefix !== undefined) return processes.find((process) => process.folder === folder && process.prefix === prefix);
  const near = processes.filter((process) => [process.folder, dirname(process.folder)].includes(folder));
  return near.length === 1 ? near[0] : undefined;
}

export function waveTracesOf(files: LoadedFile[], processes: Process[]): WaveTrace[] {
  const withKernels = processes.filter(({ tracks }) => tracks.some(({ stored }) => stored.kind === 'kernel'));
  const waveTraces = files.flatMap((source): WaveTrace[] => {
    const record = source.segment.manifest.waveTrace;
    if (!record) return [];
    const span = joinSpans(sourceTracksOf(source).map(({ extent }) => extent));
    return [{ source, record, span, tracedIn: record.dispatch === undefined ? undefined : launcherOf(source, withKernels) }];
  });
  return waveTraces.toSorted(
    (a, b) => (a.record.dispatch ?? 0) - (b.record.dispatch ?? 0) || compareTicks(a.span?.start ?? 0n, b.span?.start ?? 0n),
  );
}

function follows(earlier: WaveTrace, later: WaveTrace): boolean {
  if (!earlier.span || !later.span || later.span.start <= earlier.span.end) return false;
  if (earlier.record.unit === 'cycles' || later.record.unit === 'cycles') return false;
  const gapMs = Number(later.span.start - earlier.span.start) / 1e6;
  const wallGapMs = (later.record.wallMs ?? NaN) - (earlier.record.wallMs ?? NaN);
  return Number.isNaN(wallGapMs) ? gapMs < MOST_BLIND_GAP_MS : Math.abs(wallGapMs - gapMs) < WALL_SLACK_MS;
}

/** A trace names its GPU by a handle, which only the JSON output lists. Without that, it must be the only GPU, or the only one that worked. */
function describedGpu(
  { source, tracedIn }: WaveTrace,
  processes: Process[],
): { process: Process; gpu: AgentRecord; isCertain: boolean } | undefined {
  const process =
    tracedIn ??
    launcherOf(
      source,
      processes.filter(({ agents }) => agents.length),
    );
  const gpus = process?.agents.filter(({ type }) => type === 'GPU') ?? [];
  if (!process || !gpus.length) return undefined;
  const [{ nodeId: handle }] = source.segment.manifest.agents;
  const [used, ...others] = new Set(process.tracks.flatMap(({ stored }) => (stored.kind === 'kernel' && stored.agent) || []));
  const only = gpus.length === 1 ? gpus[0] : used && !others.length ? resolverOf(process.agents, [used])(used) : undefined;
  const gpu = gpus.find((one) => one.handle === handle) ?? only;
  const areAlike = gpus.every(({ name, product }) => name === gpus[0].name && product === gpus[0].product);
  return gpu || areAlike ? { process, gpu: gpu ?? gpus[0], isCertain: gpu !== undefined } : undefined;
}

/** The agent list that a trace's process goes by. Its tracks are on `GPU 0`. */
function agentsOf(waveTraces: WaveTrace[], processes: Process[]): Pick<Process, 'agents' | 'tracedGpu' | 'host'> {
  const lists = waveTraces.map(({ source }) => source.segment.manifest.agents);
  const own = lists.find(([gpu]) => gpu.name) ?? lists[0];
  const { process, gpu, isCertain } = describedGpu(waveTraces[0], processes) ?? {};
  if (!process || !gpu || (own[0].name && own[0].name !== gpu.name)) return { agents: own, host: null };
  const { name, product, hardware } = gpu;
  return isCertain
    ? { agents: process.agents, tracedGpu: gpu, host: process.host }
    : { agents: [{ ...own[0], name, product, hardware }], host: process.host };
}

function toProcess(waveTraces: WaveTrace[], processes: Process[]): Process {
  const sources = waveTraces.map(({ source }) => source);
  // A kernel trace times a dispatch on all engines, and it is to count once.
  const tracks = waveTraces.flatMap(({ source, tracedIn }) =>
    sourceTracksOf(source).filter(({ stored }) => stored.count && !(tracedIn && stored.kind === 'kernel')),
  );
  const { fromPath } = sources[0];
  const { prefix, host: pathHost, loneName }: WaveOrigin = fromPath.waves ?? fromPath;
  return {
    keys: sources.map(({ file }) => file.path),
    folder: fromPath.folder,
    prefix: prefix || (waveTraces.length === 1 && loneName) || '',
    pathHost,
    ...agentsOf(waveTraces, processes),
    tracks,
    counters: [],
    curves: sources.flatMap((own) => own.segment.manifest.curves.map((stored) => ({ source: own, stored }))),
    waveTraces,
    span: joinSpans(tracks.map(({ span }) => span)),
    place: joinSpans(waveTraces.map(({ span }) => span)),
    modifiedMs: max(sources, ({ file }) => file.modifiedMs) ?? 0,
  };
}

/** Traces of one GPU that follow each other on one clock are shown as one process. */
export function waveTraceProcesses(waveTraces: WaveTrace[], processes: Process[]): Process[] {
  const inOrder = waveTraces.toSorted((a, b) => compareTicks(a.span?.start ?? 0n, b.span?.start ?? 0n));
  return groups(inOrder, ({ record }) => record.family).flatMap(([, family]) => {
    const chains: WaveTrace[][] = [];
    for (const waveTrace of family) {
      const chain = chains.findLast((earlier) => follows(earlier[earlier.length - 1], waveTrace));
      if (chain) chain.push(waveTrace);
      else chains.push([waveTrace]);
    }
    return chains.map((chain) => toProcess(chain, processes));
  });
}

/** The stretches between a process's traces, in run time. */
export function unrecordedOf({ waveTraces = [] }: Process, zeroTicks: bigint): TimeRange[] {
  const recorded = waveTraces.flatMap(({ source, record, span }) => joinSpans([ticksOf(source, record.recorded), span]) ?? []);
  return pairs(recorded, (earlier, later) => ({
    fromNs: Number(earlier.end - zeroTicks),
    toNs: Number(later.start - zeroTicks),
  })).filter(({ fromNs, toNs }) => toNs > fromNs);
}

export function waveTraceKey({ source }: WaveTrace): string {
  return shortKey('trace', source.file.path);
}

export function engineRunKey(waveTrace: WaveTrace, engine: number): string {
  return `${waveTraceKey(waveTrace)}/${engine}`;
}

export function describeWaveTraces(waveTraces: WaveTrace[], runs: Run[]): WaveTraceInfo[] {
  const labels = readableLabels(waveTraces.flatMap(({ record }) => record.kernel ?? []));
  const runOf = new Map(
    runs.flatMap(({ info, processes }) =>
      processes.flatMap((one) => one.waveTraces ?? []).map((waveTrace) => [waveTrace, info.key]),
    ),
  );
  return waveTraces.map((waveTrace) => {
    const { source, limits, dispatch, kernel, dispatchCount, engines, engineCount, unit, recorded } = waveTrace.record;
    return {
      key: waveTraceKey(waveTrace),
      file: waveTrace.source.name,
      source,
      limits,
      run: runOf.get(waveTrace) ?? null,
      dispatch: dispatch ?? null,
      kernel: labels.get(kernel ?? '') ?? null,
      dispatchCount,
      engines: engines.map((engine) => ({ ...engine, run: engineRunKey(waveTrace, engine.number) })),
      engineCount: engineCount ?? null,
      unit,
      recorded: recorded && recorded.toNs - recorded.fromNs,
    };
  });
}
