import {
  useEffect,
  useLayoutEffect,
  useMemo,
  useReducer,
  useRef,
  useState,
  type KeyboardEvent,
  type PointerEvent,
  type ReactNode,
  type WheelEvent,
} from 'react';
import { Axis, TimeScale, type TimeRange } from '../../../shared/base/axis';
import type { Move } from '../../../shared/base/navigation';
import type { TimelineModel } from '../../../shared/contract/timeline';
import type { Painter } from '../../../shared/draw/painter';
import { RULER_HEIGHT } from '../../../shared/draw/ruler';
import { themes, type Theme } from '../../../shared/draw/theme';
import { drawTimeline } from '../../../shared/draw/timeline';
import { defaultTrackChoices, isGroupRow, layOutTracks, Placement } from '../../../shared/draw/trackLayout';
import { useApp } from '../../app/store';
import { DRAG_PIXELS, pickIn, trackDrag, wheelMove } from '../../tracks/gestures';
import { NAMES_WIDTH } from '../../tracks/Tracks';
import { ViewportFeed } from '../../tracks/viewportFeed';
import { drawOn, useClientSize } from '../../ui/canvas';
import { sideTitles, type Anchor, type SideName } from './store';

const axis = new Axis();
const keyMoves: Partial<Record<string, Move>> = { w: { zoom: 0.7 }, s: { zoom: 1 / 0.7 }, a: { pan: -0.15 }, d: { pan: 0.15 } };

interface Props {
  name: SideName;
  model: TimelineModel;
  anchor: Anchor;
  range?: TimeRange;
  /** From the anchor. */
  view: TimeRange;
  onMove(move: Move): void;
  onAlign(anchor: Anchor): void;
}

export function SideTimeline({ name, model, anchor, range, view, onMove, onAlign }: Props): ReactNode {
  const [scroller, canvas] = [useRef<HTMLDivElement>(null), useRef<HTMLCanvasElement>(null)];
  const { width, height } = useClientSize(scroller, { width: NAMES_WIDTH + 800, height: 100 });
  const size = { width: Math.max(50, width - NAMES_WIDTH), height };
  const [scrollTop, setScrollTop] = useState(0);
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  const [feed] = useState(() => new ViewportFeed(0.25, redraw));
  const theme = themes[useApp((state) => state.theme)];
  const layout = useMemo(() => layOutTracks({ ...model, idleGpus: [] }, defaultTrackChoices), [model]);
  const placement = new Placement(layout, RULER_HEIGHT, size.height - RULER_HEIGHT, scrollTop);
  const scale = new TimeScale(axis, { fromNs: anchor.ns + view.fromNs, toNs: anchor.ns + view.toNs }, 0, size.width, model.unit);

  useLayoutEffect(() => {
    const element = scroller.current as HTMLDivElement;
    // React's own listener is passive, and could not stop the page from scrolling.
    element.addEventListener('wheel', (event) => wheelMove(event, 1, 0) && event.preventDefault(), { passive: false });
  }, [scroller]);

  useEffect(() => {
    const element = canvas.current as HTMLCanvasElement;
    const { reply, exact } = feed.replyFor({ model, scale, lanes: placement.visibleLanes(), search: '' });
    const draw = (target: Painter, look: Theme): void => {
      drawTimeline(target, { scale, placement, reply, ranges: range ? [range] : [], hits: null, model, notes: [] }, look);
      if (view.fromNs <= 0 && view.toNs >= 0) target.rect(scale.x(anchor.ns) - 1, 0, 2, size.height, look.colours.hit);
    };
    drawOn(element, size, theme, draw);
    element.ariaBusy = String(!exact);
  });

  function press(event: PointerEvent<HTMLElement>): void {
    const { offsetX, offsetY } = event.nativeEvent;
    let [lastX, dragged] = [offsetX, false];
    trackDrag(
      event,
      ({ offsetX: x }) => {
        dragged ||= Math.abs(x - offsetX) >= DRAG_PIXELS;
        if (!dragged) return;
        onMove({ pan: (lastX - x) / size.width });
        lastX = x;
      },
      async () => {
        const found = dragged ? null : (await pickIn(model.run, placement, scale, offsetX, offsetY))?.event;
        if (found) onAlign({ ns: found.startNs, label: found.label });
      },
    );
  }

  const move = (change: Move | undefined): void => change && onMove(change);
  const wheel = ({ nativeEvent }: WheelEvent): void => move(wheelMove(nativeEvent, size.width, nativeEvent.offsetX));
  const keyDown = ({ key, ctrlKey, metaKey }: KeyboardEvent): void => move(ctrlKey || metaKey ? undefined : keyMoves[key]);

  return (
    <div
      ref={scroller}
      className="side-timeline"
      tabIndex={0}
      role="group"
      aria-label={`Timeline ${name}`}
      onKeyDown={keyDown}
      onScroll={({ currentTarget }) => setScrollTop(Math.round(currentTarget.scrollTop))}
    >
      <div style={{ height: Math.max(size.height, RULER_HEIGHT + layout.scrollHeight) }}>
        <div className="side-screen" style={{ height: size.height }}>
          <div className="side-names" style={{ width: NAMES_WIDTH }}>
            {placement.scrolling.rows.map((row) => (
              <div
                key={row.key}
                className={isGroupRow(row) ? 'clip group' : 'clip'}
                style={{ top: placement.scrolling.origin + row.top, height: row.height }}
              >
                {row.label}
              </div>
            ))}
            <div className="clip side-title" style={{ height: RULER_HEIGHT }} title={anchor.label}>
              <strong>{sideTitles[name]}</strong>, lined up at {anchor.label}
            </div>
          </div>
          <canvas ref={canvas} style={size} onPointerDown={press} onWheel={wheel} />
        </div>
      </div>
    </div>
  );
}
