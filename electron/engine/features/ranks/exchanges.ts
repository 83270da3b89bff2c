import type { RunTrack } from '../../capture/runs/model';
import { lastingContext, type RunContext } from '../../query/context';
import { perName } from '../../query/names';
import { COMMUNICATION, sweepWork } from '../../query/work';
import { workingGpus } from '../../query/workingGpus';

const isAllToAll = (name: string): boolean => /all_?to_?all/i.test(name);
const allToAllIn = perName(isAllToAll);

/** RCCL runs an all-to-all as sends and receives, and only the operator above the launch tells. These are the rows of such kernels. */
export async function allToAllRows(context: RunContext): Promise<Map<RunTrack, Set<number>>> {
  const { run } = context;
  const rows = new Map<RunTrack, Set<number>>();
  if (![...new Set(run.tracks.map(({ segment }) => segment))].some(({ names }) => names.some(isAllToAll))) return rows;
  await sweepWork(lastingContext(context), workingGpus(run, undefined), undefined, ({ layer, scopes, track, row }) => {
    if (layer === COMMUNICATION && scopes.some((scope) => allToAllIn(scope.track.segment)(scope.name)))
      rows.set(track, (rows.get(track) ?? new Set<number>()).add(row));
  });
  return rows;
}
