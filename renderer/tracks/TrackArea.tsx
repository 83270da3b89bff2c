import './tracks.css';
import './sync';
import { useMemo, type KeyboardEvent, type PointerEvent, type ReactNode } from 'react';
import { formatDuration, formatRange, formatTime } from '../../shared/base/timeText';
import type { TimelineModel } from '../../shared/contract/timeline';
import { FLAGS_HEIGHT } from '../../shared/draw/notes';
import { OVERVIEW_HEIGHT } from '../../shared/draw/overview';
import { RULER_HEIGHT } from '../../shared/draw/ruler';
import { defaultTrackChoices, layOutTracks } from '../../shared/draw/trackLayout';
import { trackDrag } from './gestures';
import { NotesPanel } from './NotesPanel';
import { Overview } from './Overview';
import { useTimeline } from './store';
import { Toolbar } from './Toolbar';
import { Tracks } from './Tracks';

const LEAST_TRACKS_HEIGHT = 220;
const ABOVE_TRACKS = OVERVIEW_HEIGHT + 1;

function resize(event: PointerEvent<HTMLElement>): void {
  const startHeight = useTimeline.getState().size.height;
  trackDrag(event, ({ clientY }) => useTimeline.setState({ tracksHeight: startHeight + clientY - event.clientY }));
}

function resizeByKey({ key }: KeyboardEvent): void {
  const step = { ArrowUp: -40, ArrowDown: 40 }[key];
  if (step) useTimeline.setState(({ size }) => ({ tracksHeight: size.height + step }));
}

/** Tells a screen reader what is selected, which the canvas cannot. */
function Announcer(): ReactNode {
  const text = useTimeline(({ details, range, model }) => {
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

/** The search, the overview and the tracks, above a panel. `tools` go in the toolbar. */
export function TrackArea({
  model,
  tools,
  children,
}: {
  model: TimelineModel;
  tools?: ReactNode;
  children: ReactNode;
}): ReactNode {
  const chosenHeight = useTimeline((state) => state.tracksHeight);
  const [showsNotes, tracksHeight] = [useTimeline((state) => state.showsNotes), useTimeline(({ size }) => size.height)];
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
    <div className="fill">
      <Toolbar>{tools}</Toolbar>
      <div className="tracks-frame" style={{ height }}>
        <div className="fill">
          <Overview />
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
        onPointerDown={resize}
        onKeyDown={resizeByKey}
      />
      {children}
      <Announcer />
    </div>
  );
}
