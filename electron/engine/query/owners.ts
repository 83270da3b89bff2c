import type { TimeRange } from '../../../shared/base/axis';
import type { RunTrack } from '../capture/runs/model';
import { readParquet } from '../store/duckdb';
import { perRun } from './context';

/** For each track of calls, by a call's start: the interval of the operator that made it. Only files whose two clocks differ have any. */
export type Owners = Map<RunTrack, Map<number, TimeRange>>;

export const ownersOf = perRun(async ({ run, lasting }): Promise<Owners> => {
  const owners: Owners = new Map();
  for (const track of run.tracks.filter(({ stored, segment }) => stored.kind === 'hip' && segment.manifest.hasOwners)) {
    const shiftNs = Number(track.segment.baseTicks - track.zeroTicks);
    const byCall = new Map<number, TimeRange>();
    const sql = `SELECT "call", "from", "to" FROM ${readParquet(track.segment.parquetFiles('owners'))} WHERE track = ${track.index}`;
    for await (const [calls, froms, tos] of lasting.columns(sql))
      for (const [row, call] of calls.entries())
        byCall.set(call + shiftNs, { fromNs: froms[row] + shiftNs, toNs: tos[row] + shiftNs });
    owners.set(track, byCall);
  }
  return owners;
});
