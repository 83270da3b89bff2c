import { greatest, sum } from 'd3-array';
import type { PickQuery, PlacedEvent } from '../../../../shared/contract/events';
import type { RunTrack } from '../../capture/runs/model';
import type { RunContext, TrackProvider } from '../../query/context';
import { toPlaced } from '../../query/placing';

function pickEvent(
  context: RunContext,
  track: RunTrack,
  { lane: ref, atNs, reach }: PickQuery,
): { event: PlacedEvent; count: number } | null {
  const lane = track.lanes.at(ref.lane);
  if (!lane) return null;
  const under = lane.find(atNs, atNs, () => true);
  if (under && under.busy >= (reach.toNs - reach.fromNs) / 2)
    return { event: toPlaced(context, track, ref.lane, under), count: 1 };

  let count = 0;
  let best = { start: 0, end: 0, longest: -1 };
  lane.walk(reach.fromNs, reach.toNs, ({ isEvent, start, end, longest, count: inside }) => {
    if (!isEvent && (start < reach.fromNs || end > reach.toNs)) return 'enter';
    count += inside;
    if (longest > best.longest) best = { start, end, longest };
    return 'pass';
  });
  let event: PlacedEvent | undefined;
  lane.walk(best.start, best.end, (node) => {
    if (node.longest < best.longest) return 'pass';
    if (!node.isEvent) return 'enter';
    if (node.start < best.start || node.end > best.end) return 'pass';
    event = toPlaced(context, track, ref.lane, node);
    return 'stop';
  });
  return count && event ? { event, count } : null;
}

/** The events that the run's files hold. It also draws the tracks that another provider has added to the run. */
export const eventTracks: TrackProvider = {
  rows: ({ run }) => ({ tracks: run.tracks }),

  content({ run }, ref, { fromNs, toNs }) {
    const tracks = run.tracksByKey.get(ref.track)?.filter((track) => track.lanes[ref.lane]);
    if (!tracks?.length) return undefined;
    const isInView = ({ extent, zeroTicks }: RunTrack): boolean =>
      !extent || (Number(extent.start - zeroTicks) <= toNs && Number(extent.end - zeroTicks) >= fromNs);
    return { parts: tracks.filter(isInView).map((track) => ({ lane: track.lanes[ref.lane], track })) };
  },

  pick(context, query) {
    const picks = (context.run.tracksByKey.get(query.lane.track) ?? []).flatMap(
      (track) => pickEvent(context, track, query) ?? [],
    );
    const longest = greatest(picks, ({ event }) => event.durationNs);
    return longest && { ...longest, count: sum(picks, ({ count }) => count) };
  },
};
