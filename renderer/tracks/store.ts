import { create } from 'zustand';
import { Axis, noFolds, TimeScale, type TimeRange } from '../../shared/base/axis';
import { padded } from '../../shared/base/navigation';
import type { EventDetails, Picked, PlacedEvent } from '../../shared/contract/events';
import type { SearchHits } from '../../shared/contract/search';
import type { Note, TimelineModel, TrackChoices } from '../../shared/contract/timeline';
import { headHeight } from '../../shared/draw/timeline';
import { defaultTrackChoices, layOutTracks, Placement } from '../../shared/draw/trackLayout';
import type { ManualOffset } from '../../shared/model/clocks';

/** What the user has chosen within one run. */
export interface RunChoices {
  model: TimelineModel | null;
  /** Null while the whole run is fitted. */
  view: TimeRange | null;
  /** Whether a fitted view widens as the run grows. It does while the run is still arriving and the user has not selected anything. */
  follows: boolean;
  tracks: TrackChoices;
  scrollTop: number;
  selected: PlacedEvent | null;
  range: TimeRange | null;
  /** In order of time. */
  notes: Note[];
  foldGaps: boolean;
  search: string;
  offsets: ManualOffset[];
  /** Those that it was saved with, whose files may not all be open. */
  anchors?: Record<string, number>;
}

export interface TimelineState extends RunChoices {
  /** Of the canvas, in CSS pixels. */
  size: { width: number; height: number };
  /** Set once the user has moved the splitter. */
  tracksHeight: number | null;
  details: EventDetails | null;
  /** The range while it is being dragged. */
  draft: TimeRange | null;
  /** What another view has led to. It is drawn like a range until something else is selected. */
  highlight: TimeRange | null;
  pointer: { x: number; y: number } | null;
  hover: Picked | null;
  runHits: SearchHits | null;
  viewHits: SearchHits | null;
  /** Of the selected event among the matches. */
  matchPosition: number | null;
  showsNotes: boolean;
  /** The note that gets the cursor. Each request is a new object. */
  edited: TimeRange | null;
  /** The last that was deleted, until it is brought back. */
  deleted: Note | null;
}

export const freshChoices: RunChoices = {
  model: null,
  view: null,
  follows: true,
  tracks: defaultTrackChoices,
  scrollTop: 0,
  selected: null,
  range: null,
  notes: [],
  foldGaps: false,
  search: '',
  offsets: [],
  anchors: undefined,
};

export const useTimeline = create<TimelineState>(() => ({
  ...freshChoices,
  size: { width: 1000, height: 400 },
  tracksHeight: null,
  details: null,
  draft: null,
  highlight: null,
  pointer: null,
  hover: null,
  runHits: null,
  viewHits: null,
  matchPosition: null,
  showsNotes: false,
  edited: null,
  deleted: null,
}));

/** Gives the same result object for the same arguments, which selectors and frames rely on. */
function lastResult<Args extends unknown[], Result>(compute: (...args: Args) => Result): (...args: Args) => Result {
  let last: { args: Args; result: Result } | undefined;
  return (...args) => {
    if (!last?.args.every((arg, index) => arg === args[index])) last = { args, result: compute(...args) };
    return last.result;
  };
}

const axisFor = lastResult((folds: TimelineModel['folds']) => new Axis(folds));
const wholeRunFor = lastResult((fromNs: number, toNs: number, axis: Axis) => padded({ fromNs, toNs }, 0, axis));
const layoutFor = lastResult(layOutTracks);
const placementFor = lastResult(
  (layout: Placement['layout'], top: number, height: number, scrollTop: number) =>
    new Placement(layout, top, height - top, scrollTop),
);

export function axisOf({ model, foldGaps }: TimelineState): Axis {
  return axisFor(model && foldGaps ? model.folds : noFolds);
}

export function wholeRunOf(state: TimelineState): TimeRange {
  return wholeRunFor(state.model?.fromNs ?? 0, state.model?.spanNs ?? 0, axisOf(state));
}

export function viewOf(state: TimelineState): TimeRange {
  return state.view ?? wholeRunOf(state);
}

export function scaleOf(state: TimelineState, range: TimeRange = viewOf(state)): TimeScale {
  return new TimeScale(axisOf(state), range, 0, state.size.width, state.model?.unit);
}

export function placementOf({ model, tracks, size, scrollTop, notes }: TimelineState): Placement | null {
  return model && placementFor(layoutFor(model, tracks), headHeight(notes), size.height, scrollTop);
}

export function chooseTracks(change: (choices: TrackChoices) => Partial<TrackChoices>): void {
  useTimeline.setState(({ tracks }) => ({ tracks: { ...tracks, ...change(tracks) } }));
}
