import { join } from 'node:path';
import type { Cache } from './cache';
import { Lane } from './lane';
import type { LaneIndex } from './laneIndex';
import { LANE_FILE, type Stored } from './manifest';
import { PageWriter } from './pages';

interface StoredLanes extends Stored {
  lanes: LaneIndex[][];
}

export type LaneSource = (file: PageWriter) => Promise<LaneIndex[][]>;

/** Lanes that are worked out from segments, and then kept in the cache like one. Their times are run time. */
export async function derivedLanes(cache: Cache, key: string, write: LaneSource): Promise<Lane[][]> {
  const { lanes } =
    (await cache.load<StoredLanes>(key)) ??
    (await cache.make<StoredLanes>(key, async (folder) => {
      const file = new PageWriter(join(folder, LANE_FILE));
      return { lanes: await write(file).finally(() => file.close()) };
    }));
  return lanes.map((own) => own.map((index) => new Lane(join(cache.folderOf(key), LANE_FILE), index, 0)));
}
