import { pictureLimits, type TimelinePicture } from '../../shared/contract/screenshot';
import { PICTURE_NAMES_WIDTH } from '../../shared/draw/timelineSheet';
import { viewOf, type TrackStore } from './store';

/** The timeline as it is on the screen, with the tracks that are scrolled away too. */
export function timelinePicture(store: TrackStore): { content: TimelinePicture; width: number } {
  const state = store.getState();
  const { foldGaps, tracks, selected, range, notes, search, size } = state;
  return {
    width: Math.min(pictureLimits.mostPixels, Math.max(1000, Math.round(size.width) + PICTURE_NAMES_WIDTH)),
    content: {
      view: 'timeline',
      ...viewOf(state),
      foldGaps,
      tracks,
      selection: selected ?? undefined,
      ranges: range ? [range] : [],
      notes,
      search,
    },
  };
}
