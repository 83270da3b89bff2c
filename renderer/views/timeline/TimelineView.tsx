import './timeline.css';
import './sync';
import { useMemo, type KeyboardEvent, type PointerEvent, type ReactNode } from 'react';
import { RULER_HEIGHT } from '../../../shared/draw/ruler';
import { defaultTrackChoices, layOutTracks } from '../../../shared/draw/trackLayout';
import { recordCommands } from '../../../shared/model/recording';
import { CommandLine } from '../../ui/Copy';
import { EventPanel } from './EventPanel';
import { trackDrag } from './gestures';
import { Overview } from './Overview';
import { RangePanel } from './RangePanel';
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

function Panel({ run }: { run: string }): ReactNode {
  const details = useTimeline((state) => state.details);
  const range = useTimeline((state) => state.range);
  return details ? <EventPanel details={details} /> : <RangePanel run={run} range={range ?? undefined} />;
}

export function TimelineView({ run }: { run: string }): ReactNode {
  const model = useTimeline((state) => state.model);
  const chosenHeight = useTimeline((state) => state.tracksHeight);
  // A run with few tracks leaves the room to the panel. Collapsing or hiding tracks does not move the splitter.
  const contentHeight = useMemo(
    () => (model ? RULER_HEIGHT + layOutTracks(model, defaultTrackChoices).scrollHeight + 24 : 0),
    [model],
  );
  if (model?.run !== run) return <div className="empty muted">Preparing the timeline…</div>;
  if (!model.groups.length) {
    return (
      <div className="empty">
        <h2>This run’s events have no times</h2>
        <p>Its counters are under Counters. To get a timeline, record a trace:</p>
        <CommandLine text={recordCommands.trace} />
      </div>
    );
  }
  const height =
    chosenHeight === null
      ? `min(${Math.max(LEAST_TRACKS_HEIGHT, contentHeight)}px, 100% - 330px)`
      : `min(${chosenHeight}px, 100% - 110px)`;
  return (
    <div className="fill">
      <Toolbar />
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
      <Panel run={run} />
    </div>
  );
}
