import { greatest, least } from 'd3-array';
import type { EventRef, NeighbourQuery, Pick, PickQuery, PlacedEvent } from '../../../../shared/contract/events';
import { parseCounterTrack } from '../../../../shared/contract/timeline';
import type { RunTrack } from '../../capture/model';
import type { LaneNode } from '../../store/lane';
import type { RunContext } from '../context';
import { labelOf } from '../labels';
import { barsWithin } from '../timeline/counterTracks';

export function toPlaced(context: RunContext, track: RunTrack, lane: number, { start, end, name, row }: LaneNode): PlacedEvent {
  const { kind } = track.stored;
  const label = labelOf(context, kind, track.segment.names[name]);
  return {
    track: track.key,
    row,
    startTicks: String(track.zeroTicks + BigInt(start)),
    kind,
    label,
    lane,
    startNs: start,
    durationNs: end - start,
  };
}

/** Finds an event's lane, which only the lane file knows. */
export function place(context: RunContext, { track: key, row, startTicks }: EventRef): PlacedEvent | undefined {
  const track = context.run.trackByKey.get(key);
  if (!track) return undefined;
  const startNs = Number(BigInt(startTicks) - track.zeroTicks);
  for (const [index, lane] of track.lanes.entries()) {
    const event = lane.find(startNs, startNs, (node) => node.row === row && node.start === startNs);
    if (event) return toPlaced(context, track, index, event);
  }
  return undefined;
}

async function pickValue(context: RunContext, { lane, reach }: PickQuery): Promise<Pick | null> {
  const bars = await barsWithin(context, lane.track, reach);
  const largest = greatest(bars, ({ value }) => value);
  const event = largest && place(context, largest.event);
  return event ? { event, count: bars.length, value: largest.value } : null;
}

export function pick(context: RunContext, query: PickQuery): Pick | null | Promise<Pick | null> {
  const { lane: ref, atNs, reach } = query;
  if (parseCounterTrack(ref.track)) return pickValue(context, query);
  const track = context.run.trackByKey.get(ref.track);
  const lane = track?.lanes.at(ref.lane);
  if (!track || !lane) return null;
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

/** The next or previous event of a track, in any of its lanes, by start and then by row. */
export function neighbour(context: RunContext, { track: key, fromNs, row, direction }: NeighbourQuery): PlacedEvent | null {
  const track = context.run.trackByKey.get(key);
  if (!track) return null;
  const [lowNs, highNs] = direction > 0 ? [fromNs, Infinity] : [-Infinity, fromNs];
  const candidates = track.lanes.flatMap((lane, index) => {
    const node = lane.find(lowNs, highNs, (event) => direction * (event.start - fromNs || event.row - row) > 0, direction);
    return node ? [{ node, index }] : [];
  });
  const next = least(candidates, (a, b) => direction * (a.node.start - b.node.start || a.node.row - b.node.row));
  return next ? toPlaced(context, track, next.index, next.node) : null;
}
