import { useMemo, type KeyboardEvent, type PointerEvent, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { formatDuration, formatRange, formatTime } from '../../shared/base/timeText';
import type { TimelineModel } from '../../shared/contract/timeline';
import { FLAGS_HEIGHT } from '../../shared/draw/notes';
import { OVERVIEW_HEIGHT } from '../../shared/draw/overview';
import { RULER_HEIGHT } from '../../shared/draw/ruler';
import { defaultTrackChoices, layOutTracks } from '../../shared/draw/trackLayout';
import { trackDrag } from './gestures';
import { NotesPanel } from './NotesPanel';
import { Overview } from './Overview';
import { TrackContext, useTracks, type TrackStore } from './store';
import { Toolbar } from './Toolbar';
import { Tracks } from './Tracks';

const LEAST_TRACKS_HEIGHT = 220;
const ABOVE_TRACKS = OVERVIEW_HEIGHT + 1;

function resize(store: TrackStore, event: PointerEvent<HTMLElement>): void {
  const startHeight = store.getState().size.height;
  trackDrag(event, ({ clientY }) => store.setState({ tracksHeight: startHeight + clientY - event.clientY }));
}

function resizeByKey(store: TrackStore, { key }: KeyboardEvent): void {
  const step = { ArrowUp: -40, ArrowDown: 40 }[key];
  if (step) store.setState(({ size }) => ({ tracksHeight: size.height + step }));
}

/** Tells a screen reader what is selected, which the canvas cannot. */
function Announcer(): ReactNode {
  const text = useTracks(({ details, range, model }) => {
    if (range) return `Selected the range ${formatRange(range.fromNs, range.toNs, model?.unit)}`;
    if (!details) return '';
    const { label, kind, durationNs, startNs } = details.event;
    return `Selected ${kind} ${label}, ${formatDuration(durationNs, model?.unit)}, at ${formatTime(startNs, model?.unit)}, on ${details.place}`;
  });
  return (
    <div className="unseen" aria-live="polite" aria-atomic="true" data-testid="announcer">
      {text}
    </div>
  );
}

interface Props {
  store: TrackStore;
  model: TimelineModel;
  /** What the overview spans, in words. */
  wholeTitle: string;
  /** They go in the toolbar. */
  tools?: ReactNode;
  children: ReactNode;
}

/** The search, the overview and the tracks, above a panel. */
export function TrackArea({ store, model, wholeTitle, tools, children }: Props): ReactNode {
  const chosenHeight = useStore(store, (state) => state.tracksHeight);
  const showsNotes = useStore(store, (state) => state.showsNotes);
  const tracksHeight = useStore(store, ({ size }) => size.height);
  // A run with few tracks leaves the room to the panel. Collapsing or hiding tracks does not move the splitter.
  const contentHeight = useMemo(
    () => FLAGS_HEIGHT + RULER_HEIGHT + layOutTracks(model, defaultTrackChoices).scrollHeight + 6,
    [model],
  );
  const height =
    chosenHeight === null
      ? `min(${ABOVE_TRACKS + Math.max(LEAST_TRACKS_HEIGHT, contentHeight)}px, 100% - 290px, 72%)`
      : `min(${ABOVE_TRACKS + chosenHeight}px, 100% - 70px)`;
  return (
    <TrackContext value={store}>
      <div className="fill">
        <Toolbar>{tools}</Toolbar>
        <div className="tracks-frame" style={{ height }}>
          <div className="fill">
            <Overview title={wholeTitle} />
            <Tracks />
          </div>
          {showsNotes && <NotesPanel />}
        </div>
        <div
          className="splitter"
          role="separator"
          aria-label="Height of the tracks"
          aria-valuenow={tracksHeight}
          aria-valuemax={innerHeight}
          tabIndex={0}
          onPointerDown={(event) => resize(store, event)}
          onKeyDown={(event) => resizeByKey(store, event)}
        />
        {children}
        <Announcer />
      </div>
    </TrackContext>
  );
}
