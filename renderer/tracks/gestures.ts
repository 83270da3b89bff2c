import type { PointerEvent as ReactPointerEvent } from 'react';
import type { TimeScale } from '../../shared/base/axis';
import type { Move } from '../../shared/base/navigation';
import type { Picked } from '../../shared/contract/events';
import { FLAGS_HEIGHT } from '../../shared/draw/notes';
import type { Placement } from '../../shared/draw/trackLayout';
import { ask } from '../app/engine';
import { useApp } from '../app/store';
import { fitTo, move, rangeOf, scrollTo, select, selectRange } from './navigate';
import { openFlagAt } from './notes';
import { placementOf, scaleOf, useTimeline } from './store';

export const DRAG_PIXELS = 4;
const REACH_PIXELS = 3;

/** Follows a pressed pointer until it is let go. */
export function trackDrag(
  pressed: ReactPointerEvent<HTMLElement>,
  moved: (event: PointerEvent) => void,
  ended?: () => void,
): void {
  const currentTarget: HTMLElement = pressed.currentTarget;
  const controller = new AbortController();
  const { signal } = controller;
  currentTarget.setPointerCapture(pressed.pointerId);
  currentTarget.addEventListener('pointermove', moved, { signal });
  currentTarget.addEventListener('pointerup', () => ended?.(), { signal });
  currentTarget.addEventListener('lostpointercapture', () => controller.abort(), { signal });
}

export async function pickIn(run: string, placement: Placement, scale: TimeScale, x: number, y: number): Promise<Picked | null> {
  const lane = placement.laneAt(y);
  if (!lane) return null;
  return ask('pick', {
    run,
    lane,
    atNs: scale.time(x),
    reach: { fromNs: scale.time(x - REACH_PIXELS), toNs: scale.time(x + REACH_PIXELS) },
  });
}

async function pickAt(x: number, y: number): Promise<Picked | null> {
  const state = useTimeline.getState();
  const placement = placementOf(state);
  return placement && state.model && pickIn(state.model.run, placement, scaleOf(state), x, y);
}

let picking = false;

async function updateHover(): Promise<void> {
  const { pointer } = useTimeline.getState();
  if (picking || !pointer) return;
  picking = true;
  const found = await pickAt(pointer.x, pointer.y).finally(() => (picking = false));
  const now = useTimeline.getState().pointer;
  if (now) useTimeline.setState({ hover: found });
  if (now !== pointer) await updateHover();
}

export function hover({ nativeEvent: { offsetX, offsetY, buttons } }: ReactPointerEvent): void {
  useTimeline.setState({ pointer: { x: offsetX, y: offsetY } });
  if (!buttons) void updateHover();
}

export function leave(): void {
  // A context menu takes the pointer, and its commands still mean the place that was clicked.
  useTimeline.setState(useApp.getState().hasMenu ? { hover: null } : { pointer: null, hover: null });
}

/** A click selects an event and a drag a range. With Shift or the middle button, a drag pans. */
export function press(event: ReactPointerEvent<HTMLElement>): void {
  if (event.button > 1) return;
  const { offsetX: startX, offsetY: startY } = event.nativeEvent;
  const pans = event.shiftKey || event.button === 1;
  const startNs = scaleOf(useTimeline.getState()).time(startX);
  let last = { x: startX, y: startY };
  let dragged = false;
  trackDrag(
    event,
    ({ offsetX: x, offsetY: y }) => {
      const state = useTimeline.getState();
      dragged ||= Math.hypot(x - startX, pans ? y - startY : 0) >= DRAG_PIXELS;
      if (!dragged) return;
      if (pans) {
        move({ pan: (last.x - x) / state.size.width });
        scrollTo(state.scrollTop + last.y - y);
        last = { x, y };
      } else {
        const ns = scaleOf(state).time(Math.max(0, Math.min(state.size.width, x)));
        useTimeline.setState({ draft: { fromNs: Math.min(startNs, ns), toNs: Math.max(startNs, ns) }, hover: null });
      }
    },
    () => {
      const { draft, notes } = useTimeline.getState();
      if (draft) selectRange(draft);
      else if (!dragged && notes.length && startY < FLAGS_HEIGHT) openFlagAt(startX);
      else if (!dragged && !pans) void pickAt(startX, startY).then((found) => select(found?.event ?? null));
    },
  );
}

/** The menu is about the selected range if that was clicked, and else about the event under the pointer. */
export async function selectForMenu({ target, offsetX, offsetY }: MouseEvent): Promise<void> {
  if (!(target instanceof HTMLCanvasElement)) return;
  const state = useTimeline.getState();
  const ns = scaleOf(state).time(offsetX);
  if (state.range && ns >= state.range.fromNs && ns <= state.range.toNs) return;
  select((await pickAt(offsetX, offsetY))?.event ?? null);
}

export async function zoomToEventAt({ offsetX, offsetY }: MouseEvent): Promise<void> {
  const found = await pickAt(offsetX, offsetY);
  if (found?.event) fitTo(rangeOf(found.event), 1);
}

/** A pinch arrives as a wheel with Ctrl. A plain wheel is left to scroll the tracks. */
export function wheelMove(event: WheelEvent, width: number, pointerX = width / 2): Move | undefined {
  const sideways = event.shiftKey ? event.deltaX || event.deltaY : event.deltaX;
  // A pinch reports small steps, and a mouse wheel steps of a hundred or so.
  if (event.ctrlKey || event.metaKey)
    return { zoom: 2 ** Math.max(-0.6, Math.min(0.6, event.deltaY / 70)), anchor: pointerX / width };
  return event.shiftKey || Math.abs(sideways) > Math.abs(event.deltaY) ? { pan: sideways / width } : undefined;
}

export function wheel(event: WheelEvent): void {
  const { size, pointer } = useTimeline.getState();
  const change = wheelMove(event, size.width, pointer?.x);
  if (!change) return;
  move(change);
  event.preventDefault();
}
