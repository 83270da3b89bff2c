import './tracks.css';
import './sync';
import { useMemo, type KeyboardEvent, type PointerEvent, type ReactNode } from 'react';
import type { TimelineModel } from '../../shared/contract/timeline';
import { RULER_HEIGHT } from '../../shared/draw/ruler';
import { defaultTrackChoices, layOutTracks } from '../../shared/draw/trackLayout';
import { trackDrag } from './gestures';
import { Overview } from './Overview';
import { useTimeline } from './store';
import { Toolbar } from './Toolbar';
import { Tracks } from './Tracks';

const LEAST_TRACKS_HEIGHT = 220;

function resize(event: PointerEvent<HTMLElement>): void {
  const startHeight = useTimeline.getState().size.height;
  trackDrag(event, ({ clientY }) => useTimeline.setState({ tracksHeight: startHeight + clientY - event.clientY }));
}

function resizeByKey({ key }: KeyboardEvent): void {
  const step = { ArrowUp: -40, ArrowDown: 40 }[key];
  if (step) useTimeline.setState(({ size }) => ({ tracksHeight: size.height + step }));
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
  // A run with few tracks leaves the room to the panel. Collapsing or hiding tracks does not move the splitter.
  const contentHeight = useMemo(() => RULER_HEIGHT + layOutTracks(model, defaultTrackChoices).scrollHeight + 24, [model]);
  const height =
    chosenHeight === null
      ? `min(${Math.max(LEAST_TRACKS_HEIGHT, contentHeight)}px, 100% - 330px)`
      : `min(${chosenHeight}px, 100% - 110px)`;
  return (
    <div className="fill">
      <Toolbar>{tools}</Toolbar>
      <Overview />
      <div className="tracks-frame" style={{ height }}>
        <Tracks />
      </div>
      <div
        className="splitter"
        role="separator"
        aria-label="Height of the tracks"
        tabIndex={0}
        onPointerDown={resize}
        onKeyDown={resizeByKey}
      />
      {children}
    </div>
  );
}
