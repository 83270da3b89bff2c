import { setImmediate as yieldToRequests } from 'node:timers/promises';
import type { Lane } from './lane';
import type { LaneIndex } from './laneIndex';
import { LaneWriter } from './laneWriter';
import { MergedEvents, type EventCursor } from './merge';
import type { PageWriter } from './pages';

const EVENTS_BETWEEN_YIELDS = 1 << 15;

/** The time covered by any of the lanes, which may come from many files. */
export async function writeUnion(lanes: Lane[], file: PageWriter, counts?: (event: EventCursor) => boolean): Promise<LaneIndex> {
  const writer = new LaneWriter(file);
  const events = new MergedEvents(lanes);
  let start = NaN;
  let end = -Infinity;
  const addSome = (): boolean => {
    for (let count = 0; count < EVENTS_BETWEEN_YIELDS; count++) {
      const event = events.next();
      if (!event) return false;
      if (counts && !counts(event)) continue;
      if (event.start > end) {
        if (end >= start) writer.add(start, end, 0, 0);
        start = event.start;
      }
      end = Math.max(end, event.end);
    }
    return true;
  };
  while (addSome()) await yieldToRequests();
  if (end >= start) writer.add(start, end, 0, 0);
  return writer.finish();
}
