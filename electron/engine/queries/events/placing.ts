import { greatest, least, sum } from 'd3-array';
import type { EventRef } from '../../../../shared/contract/common';
import type { NeighbourQuery, Picked, PickQuery, PlacedEvent } from '../../../../shared/contract/events';
import { parseCounterTrack } from '../../../../shared/contract/timeline';
import { trackAt, type RunTrack } from '../../capture/model';
import type { LaneNode } from '../../store/lane';
import type { RunContext } from '../context';
import { eventLabel } from '../labels';
import { barsWithin } from '../timeline/counterTracks';
import { pickSample } from '../timeline/curves';

export function toPlaced(context: RunContext, track: RunTrack, lane: number, { start, end, name, row }: LaneNode): PlacedEvent {
  const { kind } = track.stored;
  const label = eventLabel(context, track, name);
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

export function isSame(a: EventRef, b: EventRef): boolean {
  return a.track === b.track && a.row === b.row && a.startTicks === b.startTicks;
}

/** Finds an event's lane, which only the lane file knows. */
export function place(context: RunContext, ref: EventRef): PlacedEvent | undefined {
  const [{ row, startTicks }, track] = [ref, trackAt(context.run, ref)];
  if (!track) return undefined;
  const startNs = Number(BigInt(startTicks) - track.zeroTicks);
  for (const [index, lane] of track.lanes.entries()) {
    const event = lane.find(startNs, startNs, (node) => node.row === row && node.start === startNs);
    if (event) return toPlaced(context, track, index, event);
  }
  return undefined;
}

async function pickValue(context: RunContext, { lane, reach }: PickQuery): Promise<Picked | null> {
  const bars = await barsWithin(context, lane.track, reach);
  const largest = greatest(bars, ({ value }) => value);
  const event = largest && place(context, largest.event);
  return event ? { event, count: bars.length, value: largest.value } : null;
}

export function pick(context: RunContext, query: PickQuery): Picked | null | Promise<Picked | null> {
  const { lane, reach } = query;
  if (parseCounterTrack(lane.track)) return pickValue(context, query);
  const curve = context.run.curves.find(({ key }) => key === lane.track);
  if (curve) return pickSample(curve, reach);
  const picks = (context.run.tracksByKey.get(lane.track) ?? []).flatMap((track) => pickEvent(context, track, query) ?? []);
  const longest = greatest(picks, ({ event }) => event.durationNs);
  return longest ? { ...longest, count: sum(picks, ({ count }) => count) } : null;
}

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
