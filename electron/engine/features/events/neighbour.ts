import { least } from 'd3-array';
import type { NeighbourQuery, PlacedEvent } from '../../../../shared/contract/events';
import type { RunContext } from '../../query/context';
import { toPlaced } from '../../query/placing';

/** The next or previous event of a track, in any of its lanes, by start and then by row. */
export function neighbour(context: RunContext, { track: key, fromNs, row, direction }: NeighbourQuery): PlacedEvent | null {
  const [lowNs, highNs] = direction > 0 ? [fromNs, Infinity] : [-Infinity, fromNs];
  const candidates = (context.run.tracksByKey.get(key) ?? []).flatMap((track) =>
    track.lanes.flatMap((lane, index) => {
      const node = lane.find(lowNs, highNs, (event) => direction * (event.start - fromNs || event.row - row) > 0, direction);
      return node ? [{ track, node, index }] : [];
    }),
  );
  const next = least(candidates, (a, b) => direction * (a.node.start - b.node.start || a.node.row - b.node.row));
  return next ? toPlaced(context, next.track, next.index, next.node) : null;
}
