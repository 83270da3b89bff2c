import { group, min, sum } from 'd3-array';
import type { RunTrack } from '../../capture/runs/model';
import type { RunContext } from '../../query/context';
import { sqlInteger, withEvents } from '../../query/tables';

// A recording can begin while the GPU still works off what was launched before. How much that is differs from run to run.

export interface Leftovers {
  count: number;
  totalNs: number;
  /** For each track that has any, when its first own kernel starts. */
  startsNs: Map<RunTrack, number>;
}

/** The kernels whose correlation ids are lower than that of any HIP call, and which ran before all others of their stream. */
export async function leftoversOf({ run, sql }: RunContext): Promise<Leftovers> {
  const leftovers: Leftovers = { count: 0, totalNs: 0, startsNs: new Map() };
  for (const own of run.excerpt ? [] : group(run.tracks, ({ process }) => process).values()) {
    const firstCall = min(own, ({ stored }) => (stored.kind === 'hip' ? stored.firstCorrelation : undefined)) ?? 0;
    const kernels = own.filter(({ stored }) => stored.kind === 'kernel');
    if (!kernels.some(({ stored }) => (stored.firstCorrelation ?? Infinity) < firstCall)) continue;
    const rows = await sql<{ place: number; count: number; totalNs: number; endNs: number; ownNs: number | null }>(
      `${withEvents(kernels)}, firsts AS (SELECT place, min(start) FILTER (correlation NOT BETWEEN 1 AND ${sqlInteger(firstCall - 1)}) AS own FROM events GROUP BY ALL)
      SELECT place, count(*)::DOUBLE AS count, sum(duration)::DOUBLE AS totalNs, max(start + duration)::DOUBLE AS endNs, own::DOUBLE AS ownNs
      FROM events JOIN firsts USING (place) WHERE duration >= 0 AND start < coalesce(own, start + 1) GROUP BY ALL`,
    );
    // If no kernel has its launch, the two files do not belong together.
    if (sum(rows, ({ count }) => count) === sum(kernels, ({ stored }) => stored.count)) continue;
    for (const { place, count, totalNs, endNs, ownNs } of rows) {
      leftovers.count += count;
      leftovers.totalNs += totalNs;
      leftovers.startsNs.set(kernels[place], ownNs ?? endNs + 1);
    }
  }
  return leftovers;
}
