import { disjoint } from 'd3-array';
import type { Agent } from '../../../../shared/model/agents';
import type { Process, SourceTrack } from '../../capture/runs/model';
import { perRun, type RunContext } from '../../query/context';
import { counterTracks, sourcesOf, type ValueSource } from '../../query/counterSources';
import { tableOf, withEvents, workItems } from '../../query/tables';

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

/** A kernel on one architecture. */
export interface KernelValues {
  name: string;
  gpu?: Agent;
  /** Of the pass that is on the timeline. */
  timing?: Sample;
  samples: Sample[];
}

export const kernelKey = (name: string, arch: string | null | undefined): string => `${arch ?? null} ${name}`;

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
    const kernel = kernels.get(kernelKey(name, gpu?.arch)) ?? { name, gpu, samples: [] };
    kernels.set(kernelKey(name, gpu?.arch), kernel);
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
      JOIN (SELECT track, dispatch, name AS counter, avg(value) AS value FROM ${tableOf(tracks, 'counters')} GROUP BY ALL) USING (track, dispatch) GROUP BY ALL`,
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
