import type { RunTrack } from '../../capture/runs/model';
import { lastingContext, type RunContext } from '../../query/context';
import { COMMUNICATION, sweepWork } from '../../query/work';
import { workingGpus } from '../../query/workingGpus';
import { isAllToAll, isUnderAllToAll } from '../analysis/tallies/collectives';

/** The rows of the collectives that were launched under an all-to-all. */
export async function allToAllRows(context: RunContext): Promise<Map<RunTrack, Set<number>>> {
  const { run } = context;
  const rows = new Map<RunTrack, Set<number>>();
  if (![...new Set(run.tracks.map(({ segment }) => segment))].some(({ names }) => names.some(isAllToAll))) return rows;
  await sweepWork(lastingContext(context), workingGpus(run, undefined), undefined, (work) => {
    const { layer, track, row } = work;
    if (layer === COMMUNICATION && isUnderAllToAll(work)) rows.set(track, (rows.get(track) ?? new Set<number>()).add(row));
  });
  return rows;
}
