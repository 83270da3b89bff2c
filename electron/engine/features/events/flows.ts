import { groups, least, pairs } from 'd3-array';
import type { PlacedEvent } from '../../../../shared/contract/events';
import type { RunTrack } from '../../capture/runs/model';
import type { RunContext } from '../../query/context';
import { eventsAt, isSame } from '../../query/placing';
import { sqlInteger } from '../../query/tables';
import { readParquet } from '../../store/duckdb';

const MOST_FLOWS = 200;
/** Some writers give a flow's time in whole microseconds, and so up to this much before its event. */
const ROUNDING_NS = 999;

interface FlowPoint {
  id: number;
  thread: number;
  time: number;
}

/** Chrome's format draws an arrow between points in time on two threads. Each belongs to the innermost event there. */
export async function flowArrows(
  context: RunContext,
  { segment, stored, zeroTicks }: RunTrack,
  event: PlacedEvent,
): Promise<[PlacedEvent, PlacedEvent][]> {
  const files = segment.parquetFiles('flows');
  if (!files.length || stored.flowThread === undefined) return [];
  const offsetNs = Number(segment.baseTicks - zeroTicks);
  const [from, to] = [event.startNs - ROUNDING_NS, event.startNs + event.durationNs].map((ns) => sqlInteger(ns - offsetNs));
  const points = await context.sql<FlowPoint>(
    `WITH flows AS (FROM ${readParquet(files)}) SELECT id, thread, time + ${offsetNs} AS time FROM flows
    WHERE id IN (SELECT id FROM flows WHERE thread = ${stored.flowThread} AND time BETWEEN ${from} AND ${to} LIMIT ${MOST_FLOWS})
    ORDER BY phase, time LIMIT ${10 * MOST_FLOWS}`,
  );
  const eventOf = ({ thread, time }: FlowPoint): PlacedEvent[] => {
    const tracks = context.run.tracks.filter((track) => track.segment === segment && track.stored.flowThread === thread);
    const near = eventsAt(context, tracks, time);
    const isRounded = (time - offsetNs) % 1000 === 0;
    const candidates = near.length || !isRounded ? near : eventsAt(context, tracks, time, time + ROUNDING_NS);
    return [least(candidates, ({ durationNs }) => durationNs) ?? []].flat();
  };
  return groups(points, ({ id }) => id)
    .flatMap(([, same]) => pairs(same.flatMap(eventOf)))
    .filter(([cause, effect]) => isSame(cause, event) !== isSame(effect, event));
}
