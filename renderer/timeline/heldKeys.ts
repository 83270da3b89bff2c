import { move } from './navigate';
import { scaleOf, type TrackStore } from './store';

/** In doublings of the view's width, and in view widths, each second. */
const speeds: Partial<Record<string, { zoom?: number; pan?: number }>> = {
  zoomIn: { zoom: -4.5 },
  zoomOut: { zoom: 4.5 },
  panLeft: { pan: -1.1 },
  panRight: { pan: 1.1 },
};
/** A tap moves as far as a key held this long. */
const TAP_SECONDS = 0.05;

const held = new Map<string, string>();
let frame: number | undefined;

/** The pointer, or else the selection, or else the middle. */
function anchor(store: TrackStore): number {
  const state = store.getState();
  const { pointer, selected, size } = state;
  const x = pointer?.x ?? (selected && scaleOf(state).x(selected.startNs + selected.durationNs / 2));
  return x !== null && x >= 0 && x <= size.width ? x / size.width : 0.5;
}

function advance(store: TrackStore, id: string, seconds: number): void {
  const { zoom = 0, pan = 0 } = speeds[id] ?? {};
  move(store, { zoom: 2 ** (zoom * seconds), pan: pan * seconds, anchor: anchor(store) });
}

function animate(store: TrackStore, lastTime: number): void {
  frame = requestAnimationFrame((time) => {
    frame = undefined;
    for (const id of held.values()) advance(store, id, Math.max(0, Math.min(0.1, (time - lastTime) / 1000)));
    if (held.size) animate(store, time);
  });
}

/** Moves the view in every frame until the key is let go. False for a command that is no movement. */
export function holdKey(store: TrackStore, id: string, { code }: KeyboardEvent): boolean {
  if (!speeds[id]) return false;
  if (!held.has(code)) advance(store, id, TAP_SECONDS);
  held.set(code, id);
  if (frame === undefined) animate(store, performance.now());
  return true;
}

export function releaseKeys(code?: string): void {
  if (code === undefined) held.clear();
  else held.delete(code);
}
