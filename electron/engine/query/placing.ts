import type { EventRef } from '../../../shared/contract/common';
import type { PlacedEvent } from '../../../shared/contract/events';
import { trackAt, type RunTrack } from '../capture/runs/model';
import type { LaneNode } from '../store/lane';
import type { RunContext } from './context';
import { eventLabel } from './labels';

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
  const { row, startTicks } = ref;
  const track = trackAt(context.run, ref);
  if (!track) return undefined;
  const startNs = Number(BigInt(startTicks) - track.zeroTicks);
  for (const [index, lane] of track.lanes.entries()) {
    const event = lane.find(startNs, startNs, (node) => node.row === row && node.start === startNs);
    if (event) return toPlaced(context, track, index, event);
  }
  return undefined;
}

/** The events of some tracks that are under way at a time. */
export function eventsAt(context: RunContext, tracks: RunTrack[], fromNs: number, toNs = fromNs): PlacedEvent[] {
  return tracks.flatMap((track) =>
    track.lanes.flatMap((lane, index) => {
      const node = lane.find(fromNs, toNs, () => true);
      return node ? [toPlaced(context, track, index, node)] : [];
    }),
  );
}
