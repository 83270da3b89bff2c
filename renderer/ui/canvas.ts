// A canvas that React draws on, as large as the element around it.
import { useLayoutEffect, useState, type RefObject } from 'react';
import { CanvasPainter } from '../../shared/draw/canvasPainter';
import type { Painter } from '../../shared/draw/painter';
import type { Theme } from '../../shared/draw/theme';
import { canvasDrawings } from './figure';

interface Size {
  width: number;
  height: number;
}

/** `first` stands in until the element has been measured. */
export function useClientSize(ref: RefObject<HTMLElement | null>, first: Size): Size {
  const [size, setSize] = useState(first);
  useLayoutEffect(() => {
    const element = ref.current as HTMLElement;
    const observer = new ResizeObserver(() => setSize({ width: element.clientWidth, height: element.clientHeight }));
    observer.observe(element);
    return () => observer.disconnect();
  }, [ref]);
  return size;
}

/** `draw` must cover the whole canvas. It is kept for exports. */
export function drawOn(
  canvas: HTMLCanvasElement,
  { width, height }: Size,
  theme: Theme,
  draw: (painter: Painter, theme: Theme) => void,
): void {
  Object.assign(canvas, { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) });
  draw(new CanvasPainter(canvas.getContext('2d', { alpha: false }) as CanvasRenderingContext2D, devicePixelRatio), theme);
  canvasDrawings.set(canvas, draw);
}
