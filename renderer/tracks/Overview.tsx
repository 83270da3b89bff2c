import type { PointerEvent, ReactNode } from 'react';
import { formatDuration } from '../../shared/base/timeText';
import { ACTIVITY_TRACK } from '../../shared/contract/timeline';
import { drawOverview, OVERVIEW_HEIGHT } from '../../shared/draw/overview';
import { describeClocks } from '../../shared/present/clocks';
import { useApp } from '../app/store';
import { trackDrag } from './gestures';
import { fitTo, move } from './navigate';
import { scaleOf, useTimeline, viewOf, wholeRunOf } from './store';
import { NAMES_WIDTH } from './Tracks';
import { useCanvas, type CanvasSpec } from './useCanvas';

const overviewCanvas: CanvasSpec = {
  margin: 0,
  height: () => OVERVIEW_HEIGHT,
  draw(painter, state, feed, theme) {
    if (!state.model) return false;
    const scale = scaleOf(state, wholeRunOf(state));
    const { reply, exact } = feed.replyFor({
      model: state.model,
      scale,
      lanes: [{ track: ACTIVITY_TRACK, lane: 0 }],
      search: '',
    });
    drawOverview(painter, { scale, reply, view: viewOf(state), hits: state.runHits, unrecorded: state.model.unrecorded }, theme);
    return exact;
  },
};

/** Dragging the window moves it, dragging elsewhere makes a new one, and a click centres it. */
function press(event: PointerEvent<HTMLElement>): void {
  const state = useTimeline.getState();
  const whole = scaleOf(state, wholeRunOf(state));
  const startX = event.nativeEvent.offsetX;
  const [left, right] = [whole.x(viewOf(state).fromNs), whole.x(viewOf(state).toNs)];
  const onWindow = right - left < whole.width && startX >= left - 3 && startX <= right + 3;
  const centreOn = (x: number): void => {
    const { fromNs, toNs } = viewOf(useTimeline.getState());
    move({ pan: (x - (whole.x(fromNs) + whole.x(toNs)) / 2) / (right - left) });
  };
  let dragged = false;
  trackDrag(
    event,
    ({ offsetX }) => {
      const x = Math.max(0, Math.min(whole.width, offsetX));
      dragged ||= Math.abs(x - startX) > 3;
      if (dragged && onWindow) centreOn((left + right) / 2 + x - startX);
      else if (dragged) fitTo({ fromNs: whole.time(Math.min(x, startX)), toNs: whole.time(Math.max(x, startX)) }, 0);
    },
    () => dragged || centreOn(startX),
  );
}

export function Overview(): ReactNode {
  const canvas = useCanvas(overviewCanvas);
  const width = useTimeline(({ size }) => size.width);
  const model = useTimeline((state) => state.model);
  const whole = useApp(({ tab }) =>
    tab === 'waves' ? 'First wave to last' : model?.isExcerpt ? 'The report’s range' : 'Whole run',
  );
  return (
    <div className="overview">
      <div className="muted" style={{ width: NAMES_WIDTH }}>
        <span>
          {whole}, {model && formatDuration(model.spanNs - model.fromNs, model.unit)}
          {model?.unit === 'estimated' && ', estimated'}
        </span>
        {model && model.clocks.length > 1 && (
          <button
            className="link"
            title="Each host has a clock of its own. Ranks shows their offsets."
            onClick={() => useApp.setState({ tab: 'ranks' })}
          >
            {model.clocks.some(({ method }) => method === 'unaligned') && '⚠ '}
            {describeClocks(model.clocks)}
          </button>
        )}
      </div>
      <canvas
        ref={canvas}
        data-testid="overview"
        style={{ width, height: OVERVIEW_HEIGHT }}
        onPointerDown={press}
        onDoubleClick={() => useTimeline.setState({ view: null })}
      />
    </div>
  );
}
