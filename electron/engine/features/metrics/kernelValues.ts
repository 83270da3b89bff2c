import { disjoint, rollup } from 'd3-array';
import type { Agent } from '../../../../shared/model/agents';
import type { Process, SourceTrack } from '../../capture/runs/model';
import { perRun, type RunContext } from '../../query/context';
import { counterTracks, sourcesOf, type ValueSource } from '../../query/counterSources';
import { sqlInteger, tableOf, withEvents, workItems } from '../../query/tables';
import { doubtedValues, type DoubtedValue } from './counterDoubts';

/** One kernel's dispatches in one source. */
export interface Sample {
  source?: ValueSource;
  /** Dispatch counts by grid. */
  grids: Map<number | null, number>;
  timed: number;
  totalNs: number;
  /** The register counts that its dispatches have, where they are recorded. */
  vgprs: Set<number>;
  /** `totalNs` is the time of the dispatches that have the counter, or NaN. */
  counters: Map<string, { sum: number; count: number; totalNs: number }>;
}

/** A kernel on one kind of GPU. */
export interface KernelValues {
  name: string;
  gpu?: Agent;
  gpuKind: string | null;
  /** Of the pass that is on the timeline. */
  timing?: Sample;
  samples: Sample[];
}

export const kernelKey = (name: string, gpuKind: string | null): string => `${gpuKind} ${name}`;

/** Its architecture, and its size too where that tells it from other GPUs that ran kernels. Each kind has peaks of its own. */
export const gpuKindsOf = perRun(({ run }): ((gpu: Agent | undefined) => string | null) => {
  const sizeOf = ({ hardware: { cus } }: Agent): string => (cus ? `, ${cus} CUs` : '');
  const sizes = rollup(
    run.tracks.flatMap(({ gpu, stored }) => (stored.kind === 'kernel' && gpu) || []),
    (same) => new Set(same.map(sizeOf)),
    ({ arch }) => arch,
  );
  return (gpu) => {
    if (!gpu?.arch) return null;
    const own = sizes.get(gpu.arch) ?? new Set();
    // A GPU of another run is of the same kind unless both are known to differ.
    const isUsual = own.size < 2 && (own.has(sizeOf(gpu)) || own.has('') || !sizeOf(gpu) || !own.size);
    return isUsual ? gpu.arch : gpu.arch + sizeOf(gpu);
  };
});

/** Leaves out a doubted value. Where the kernel has sound dispatches, its whole dispatch goes, so that ratios are over the same ones. */
function withoutDoubted(values: DoubtedValue[]): string {
  if (!values.length) return '';
  const rows = values.map(
    ({ track, dispatch, counter, hasOthers }) => `(${track}, ${sqlInteger(dispatch)}, ${hasOthers ? -1 : counter})`,
  );
  return `ANTI JOIN (VALUES ${rows.join()}) d(track, dispatch, counter) ON d.track = v.track AND d.dispatch = v.dispatch AND d.counter IN (-1, v.name)`;
}

/** A kernel keeps its name while it is rewritten, or run on another problem. */
function areOtherKernels(a: Sample, b: Sample): boolean {
  const areApart = (first: unknown[], second: unknown[]): boolean =>
    first.length > 0 && second.length > 0 && disjoint(first, second);
  const [grids, otherGrids] = [a, b].map((sample) => [...sample.grids.keys()].filter(Boolean));
  return areApart(grids, otherGrids) || areApart([...a.vgprs], [...b.vgprs]);
}

/** Sums every counter by kernel in each source. No dispatch is matched here, so none can be dropped. */
export const kernelValues = perRun(async (context: RunContext): Promise<Map<string, KernelValues>> => {
  const { run, capture } = context;
  const kernels = new Map<string, KernelValues>();

  function sampleOf(name: string, process: Process, track: SourceTrack, source?: ValueSource): Sample {
    const gpu = capture.agents.gpu(process, track.stored.agent);
    const gpuKind = gpuKindsOf(context)(gpu);
    const kernel = kernels.get(kernelKey(name, gpuKind)) ?? { name, gpu, gpuKind, samples: [] };
    kernels.set(kernelKey(name, gpuKind), kernel);
    const fresh: Sample = { source, grids: new Map(), vgprs: new Set(), timed: 0, totalNs: 0, counters: new Map() };
    if (!source) return (kernel.timing ??= fresh);
    return kernel.samples.find((sample) => sample.source === source) ?? kernel.samples[kernel.samples.push(fresh) - 1];
  }

  async function addDispatches(
    tracks: SourceTrack[],
    processOf: (place: number) => Process,
    source?: ValueSource,
  ): Promise<void> {
    const rows = await context.lastingSql<{
      place: number;
      name: number;
      grid: number | null;
      vgprs: number | null;
      count: number;
      timed: number;
      totalNs: number;
    }>(
      `${withEvents(tracks)} SELECT place, name, ${workItems('grid')} AS grid, TRY_CAST(regexp_extract(json, '"vgprs":(\\d+)', 1) AS DOUBLE) AS vgprs, count(*)::DOUBLE AS count, count(*) FILTER (duration >= 0)::DOUBLE AS timed,
      coalesce(sum(duration) FILTER (duration >= 0), 0)::DOUBLE AS totalNs FROM events LEFT JOIN fields USING (segment, fields) GROUP BY ALL`,
    );
    for (const { place, name, grid, vgprs, count, timed, totalNs } of rows) {
      const sample = sampleOf(tracks[place].source.segment.names[name], processOf(place), tracks[place], source);
      sample.grids.set(grid, (sample.grids.get(grid) ?? 0) + count);
      if (vgprs) sample.vgprs.add(vgprs);
      sample.timed += timed;
      sample.totalNs += totalNs;
    }
  }

  async function addCounters(process: Process, source: ValueSource): Promise<void> {
    const tracks = counterTracks(process);
    const { manifest, names } = tracks[0].source.segment;
    await addDispatches(tracks, () => process, source);
    // A long file has a counter twice for one dispatch if two passes collected it.
    const rows = await context.lastingSql<{
      place: number;
      name: number;
      counter: number;
      sum: number;
      count: number;
      totalNs: number;
    }>(
      `${withEvents(tracks)} SELECT place, name, counter, sum(value) AS sum, count(*)::DOUBLE AS count, sum(ns) AS totalNs
      FROM (SELECT place, track, dispatch, name, coalesce(avg(duration) FILTER (duration >= 0), 'NaN'::DOUBLE) AS ns FROM events GROUP BY ALL)
      JOIN (
        SELECT track, dispatch, name AS counter, avg(value) AS value FROM ${tableOf(tracks, 'counters')} v
        ${withoutDoubted(await doubtedValues(context, process))} GROUP BY ALL
      ) USING (track, dispatch) GROUP BY ALL`,
    );
    for (const { place, name, counter, sum, count, totalNs } of rows) {
      const { counters } = sampleOf(names[name], process, tracks[place], source);
      const before = counters.get(manifest.counters[counter].name);
      counters.set(manifest.counters[counter].name, {
        sum: sum + (before?.sum ?? 0),
        count: count + (before?.count ?? 0),
        totalNs: totalNs + (before?.totalNs ?? 0),
      });
    }
  }

  const sources = sourcesOf(context);
  const timeline = run.tracks.filter(({ stored }) => stored.kind === 'kernel');
  if (timeline.length) await addDispatches(timeline, (place) => timeline[place].process);
  await Promise.all(sources.flatMap((source) => source.processes.map((process) => addCounters(process, source))));
  for (const [key, kernel] of kernels) {
    kernel.samples.sort((a, b) => sources.indexOf(a.source as ValueSource) - sources.indexOf(b.source as ValueSource));
    const own = kernel.timing ?? kernel.samples[0];
    kernel.samples = kernel.samples.filter((sample) => !sample.source?.sibling || !areOtherKernels(sample, own));
    if (!kernel.timing && kernel.samples.every(({ source }) => source?.sibling)) kernels.delete(key);
  }
  return kernels;
});
