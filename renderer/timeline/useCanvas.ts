import { useEffect, useRef, type RefObject } from 'react';
import { CanvasPainter } from '../../shared/draw/canvasPainter';
import type { Painter } from '../../shared/draw/painter';
import { themes, type Theme } from '../../shared/draw/theme';
import { useApp } from '../core/store';
import { canvasDrawings } from '../ui/figure';
import type { TrackState, TrackStore } from './store';
import { ViewportFeed } from './viewportFeed';

export interface CanvasSpec {
  /** How much to fetch on each side of the view, in view widths. */
  margin: number;
  height(state: TrackState): number;
  /** Returns whether the picture is final. */
  draw(painter: Painter, state: TrackState, feed: ViewportFeed, theme: Theme): boolean;
}

/** Redraws a canvas once a frame while the stores change, without involving React. */
export function useCanvas(store: TrackStore, { margin, height, draw }: CanvasSpec): RefObject<HTMLCanvasElement | null> {
  const ref = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const canvas = ref.current;
    const context = canvas?.getContext('2d', { alpha: false });
    if (!canvas || !context) return undefined;
    let frame: number | undefined;
    let stopped = false;
    const paint = (): void => {
      frame = undefined;
      const state = store.getState();
      const [width, tall] = [state.size.width, height(state)].map((pixels) => Math.round(pixels * devicePixelRatio));
      if (canvas.width !== width || canvas.height !== tall) Object.assign(canvas, { width, height: tall });
      canvas.ariaBusy = String(!draw(new CanvasPainter(context, devicePixelRatio), state, feed, themes[useApp.getState().theme]));
    };
    const requestFrame = (): void => {
      if (!stopped) frame ??= requestAnimationFrame(paint);
    };
    const feed = new ViewportFeed(margin, requestFrame);
    const unsubscribes = [
      store.subscribe(requestFrame),
      useApp.subscribe(({ theme }, previous) => theme !== previous.theme && requestFrame()),
    ];
    canvasDrawings.set(canvas, (painter, theme) => void draw(painter, store.getState(), feed, theme));
    paint();
    return () => {
      stopped = true;
      for (const unsubscribe of unsubscribes) unsubscribe();
      if (frame !== undefined) cancelAnimationFrame(frame);
    };
  }, [store, margin, height, draw]);
  return ref;
}
