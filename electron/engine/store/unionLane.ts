import { join } from 'node:path';
import { setImmediate as yieldToRequests } from 'node:timers/promises';
import { cacheKey, removeFolder, type Cache } from './cache';
import { Lane } from './lane';
import { LaneWriter } from './laneWriter';
import { LANE_FILE, type LaneIndex, type Stored } from './manifest';
import { MergedEvents } from './merge';
import { PageWriter } from './pages';

const EVENTS_BETWEEN_YIELDS = 1 << 15;

interface StoredUnion extends Stored {
  lane: LaneIndex;
}

async function writeUnion(lanes: Lane[], file: PageWriter): Promise<LaneIndex> {
  const writer = new LaneWriter(file);
  const events = new MergedEvents(lanes);
  let [start, end] = [NaN, -Infinity];
  const addSome = (): boolean => {
    for (let count = 0; count < EVENTS_BETWEEN_YIELDS; count++) {
      const event = events.next();
      if (!event) return false;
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

/** The time covered by any of the lanes, which may come from many files. It is kept in the cache like a segment. */
export async function unionLane(cache: Cache, lanes: Lane[]): Promise<{ key: string; lane: Lane }> {
  const key = cacheKey(
    'union',
    lanes.map(({ path, index, offsetNs }) => [path, index.pageOffsets[0]?.[0], offsetNs]),
  );
  let index = (await cache.load<StoredUnion>(key))?.lane;
  if (!index) {
    const folder = await cache.makeWorkFolder();
    try {
      const file = new PageWriter(join(folder, LANE_FILE));
      index = await writeUnion(lanes, file).finally(() => file.close());
      await cache.publish<StoredUnion>(key, folder, { lane: index });
    } finally {
      await removeFolder(folder);
    }
  }
  return { key, lane: new Lane(join(cache.folderOf(key), LANE_FILE), index, 0) };
}
