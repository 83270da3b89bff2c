import { useEffect, useLayoutEffect, useRef, type ReactNode } from 'react';
import { drawTimeline } from '../../shared/draw/timeline';
import { showMenu } from '../app/contextMenu';
import { hover, leave, press, selectForMenu, wheel, zoomToEventAt } from './gestures';
import { placementOf, scaleOf, useTimeline } from './store';
import { Tooltip } from './Tooltip';
import { TrackHeaders } from './TrackHeaders';
import { useCanvas, type CanvasSpec } from './useCanvas';

export const NAMES_WIDTH = 290;

const tracksCanvas: CanvasSpec = {
  margin: 0.25,
  height: ({ size }) => size.height,
  draw(painter, state, feed, theme) {
    const { model, selected, details, notes } = state;
    const placement = placementOf(state);
    if (!model || !placement) return false;
    const scale = scaleOf(state);
    const { reply, exact } = feed.replyFor({ model, scale, lanes: placement.visibleLanes(), search: state.search.trim() });
    const range = state.draft ?? state.range ?? state.highlight;
    drawTimeline(
      painter,
      {
        scale,
        placement,
        reply,
        selected: selected ?? undefined,
        hovered: state.hover?.event ?? undefined,
        launch: details?.event === selected ? details?.launch : undefined,
        ranges: range ? [range] : [],
        hits: (state.view && state.viewHits) ?? state.runHits,
        model,
        notes,
      },
      theme,
    );
    return exact;
  },
};

/** A native scroller as tall as all tracks, with one screenful drawn in a layer that stays put. */
export function Tracks(): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const canvas = useCanvas(tracksCanvas);
  const placement = useTimeline(placementOf);
  const size = useTimeline((state) => state.size);
  const scrollTop = useTimeline((state) => state.scrollTop);

  useLayoutEffect(() => {
    const element = scroller.current as HTMLDivElement;
    const measure = (): void =>
      useTimeline.setState({ size: { width: Math.max(50, element.clientWidth - NAMES_WIDTH), height: element.clientHeight } });
    const observer = new ResizeObserver(measure);
    measure();
    observer.observe(element);
    element.addEventListener('wheel', wheel, { passive: false });
    return () => observer.disconnect();
  }, []);
  useEffect(() => {
    if (scroller.current && Math.abs(scroller.current.scrollTop - scrollTop) >= 1) scroller.current.scrollTop = scrollTop;
  }, [scrollTop, size.height]);

  const contentHeight = placement ? placement.top + placement.pinned.height + placement.layout.scrollHeight : 0;
  return (
    <div
      ref={scroller}
      className="tracks"
      tabIndex={0}
      role="group"
      aria-label="Tracks"
      aria-description="Full stop and comma select events, J and K change the track, and the question mark lists all keys."
      onContextMenu={(event) => void showMenu('tracks', event, selectForMenu(event.nativeEvent))}
      onScroll={({ currentTarget }) => useTimeline.setState({ scrollTop: Math.round(currentTarget.scrollTop), hover: null })}
    >
      <div style={{ height: Math.max(size.height, contentHeight) }}>
        <div className="tracks-screen" style={{ height: size.height }}>
          {placement && <TrackHeaders placement={placement} width={NAMES_WIDTH} />}
          <canvas
            ref={canvas}
            data-testid="tracks"
            role="img"
            aria-label="Events over time"
            style={size}
            onPointerMove={hover}
            onPointerLeave={leave}
            onPointerDown={press}
            onDoubleClick={({ nativeEvent }) => void zoomToEventAt(nativeEvent)}
          />
          <Tooltip left={NAMES_WIDTH} />
        </div>
      </div>
    </div>
  );
}
