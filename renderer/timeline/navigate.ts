import type { TimeRange } from '../../shared/base/axis';
import { moved, padded, type Move } from '../../shared/base/navigation';
import type { EventRef } from '../../shared/contract/common';
import type { PlacedEvent } from '../../shared/contract/events';
import { ask } from '../core/engine';
import { axisOf, chooseTracks, placementOf, scaleOf, viewOf, type TrackStore } from './store';

const LEAST_VISIBLE_PIXELS = 6;

export function move(store: TrackStore, change: Move): void {
  const state = store.getState();
  if (!state.model) return;
  const axis = axisOf(state);
  const view = viewOf(state);
  const run = padded(state.model.extent, 0.02, axis);
  // A view that already reaches past the run, as after fitting an event at its edge, must not jump back.
  const limits = { fromNs: Math.min(run.fromNs, view.fromNs), toNs: Math.max(run.toNs, view.toNs) };
  store.setState({ view: moved(view, change, limits, axis), hover: null });
}

export function fitTo(store: TrackStore, range: TimeRange, margin: number): void {
  store.setState((state) => ({ view: padded(range, margin, axisOf(state)), hover: null }));
}

export function rangeOf({ startNs, durationNs }: PlacedEvent): TimeRange {
  return { fromNs: startNs, toNs: startNs + durationNs };
}

export function scrollTo(store: TrackStore, scrollTop: number): void {
  const placement = placementOf(store.getState());
  const most = placement ? placement.layout.scrollHeight - placement.scrolling.height : 0;
  store.setState({ scrollTop: Math.round(Math.max(0, Math.min(most, scrollTop))), hover: null });
}

/** Loads an event's details and makes it the selection, or clears the selection if the event is gone. */
export async function loadSelection(store: TrackStore, { track, row, startTicks }: EventRef): Promise<PlacedEvent | undefined> {
  const run = store.getState().model?.run;
  const details = run
    ? await ask('eventDetails', { run, event: { track, row, startTicks } }, store.getState().own.detailsSignal())
    : null;
  store.setState({ details, selected: details?.event ?? null });
  return details?.event;
}

export function select(store: TrackStore, event: PlacedEvent | null): void {
  store.getState().own.detailsSignal();
  store.setState(({ details }) => ({
    selected: event,
    details: event && details,
    range: null,
    highlight: null,
    matchPosition: null,
    follows: false,
  }));
  if (event) void loadSelection(store, event);
}

export function selectRange(store: TrackStore, range: TimeRange): void {
  select(store, null);
  store.setState({
    range: { fromNs: Math.round(range.fromNs), toNs: Math.max(Math.round(range.toNs), Math.round(range.fromNs) + 1) },
    draft: null,
  });
}

export function uncoverTrack(store: TrackStore, event: PlacedEvent): void {
  const { model, tracks } = store.getState();
  if (placementOf(store.getState())?.layout.rowOfTrack.get(event.track)?.type !== 'track') {
    const group = model?.groups.find((candidate) => candidate.tracks.some(({ key }) => key === event.track));
    const others = (keys: string[]): string[] => keys.filter((key) => key !== event.track && key !== group?.key);
    chooseTracks(store, () => ({
      hidden: others(tracks.hidden),
      only: tracks.only?.includes(event.track) ? tracks.only : undefined,
      collapsed: [...others(tracks.collapsed), ...(group?.startsCollapsed ? [group.key] : [])],
    }));
    if (!placementOf(store.getState())?.layout.rowOfTrack.has(event.track)) chooseTracks(store, () => ({ filter: '' }));
  }
  const state = store.getState();
  const placement = placementOf(state);
  const top = placement?.laneTop(event);
  if (!placement || top === undefined || placement.layout.rowOfTrack.get(event.track)?.pinned) return;
  const { scrolling } = placement;
  if (top < scrolling.top || top + placement.laneHeight(event) > scrolling.top + scrolling.height)
    scrollTo(store, state.scrollTop + top - scrolling.top - scrolling.height / 2);
}

/** Moves the view no more than it takes to show the event, and with `zoom` to make it wide enough to see. */
export function bringIntoView(store: TrackStore, event: PlacedEvent, zoom: boolean): void {
  uncoverTrack(store, event);
  const scale = scaleOf(store.getState());
  const left = scale.x(event.startNs);
  const right = scale.x(event.startNs + event.durationNs);
  const tooNarrow = right - left < LEAST_VISIBLE_PIXELS && (event.durationNs > 0 || scale.nsPerPixel > 100);
  if (zoom && (tooNarrow || right - left > scale.width))
    return fitTo(store, event.durationNs ? rangeOf(event) : { fromNs: event.startNs - 1000, toNs: event.startNs + 1000 }, 5);
  if (left >= 0 && right <= scale.width) return;
  if (right - left <= scale.width) move(store, { pan: (left + right) / 2 / scale.width - 0.5 });
  else if (right < 0 || left > scale.width) move(store, { pan: left / scale.width - 0.1 });
}

export function goTo(store: TrackStore, event: PlacedEvent | null | undefined, zoom = false): void {
  if (!event) return;
  select(store, event);
  bringIntoView(store, event, zoom);
}
