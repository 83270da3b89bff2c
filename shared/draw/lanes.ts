import type { TimeScale } from '../base/axis';
import { cutMiddle } from '../base/text';
import type { BucketGrid, LaneSlices, ViewportReply } from '../contract/timeline';
import { fitText, fonts, type Painter } from './painter';
import { FADED_COLOUR, type Theme } from './theme';

export const BUCKET_PIXELS = 2;
/** However little a bucket holds, it shows. */
export const LEAST_BAR_HEIGHT = 4;
const LEAST_LABELLED_WIDTH = 30;

/** The buckets of a view and of a margin, in view widths, on each side. They stay put as the view pans, so bars do not shimmer. */
export function gridFor(scale: TimeScale, margin: number): BucketGrid {
  const bucketNs = scale.nsPerPixel * BUCKET_PIXELS;
  const first = Math.floor((scale.fromPosition - margin * scale.width * scale.nsPerPixel) / bucketNs);
  return {
    fromPosition: first * bucketNs,
    bucketNs,
    bucketCount: Math.ceil((scale.width * (1 + 2 * margin)) / BUCKET_PIXELS) + 2,
  };
}

export interface LaneBox {
  top: number;
  height: number;
  leastBar?: number;
}

/** Draws a reply at any scale, so that a frame never waits for a fresh one. */
export function drawLane(
  painter: Painter,
  slices: LaneSlices,
  { grid, names }: ViewportReply,
  scale: TimeScale,
  { top, height, leastBar = LEAST_BAR_HEIGHT }: LaneBox,
  theme: Theme,
): void {
  const origin = scale.xOfPosition(grid.fromPosition);
  const bucketWidth = grid.bucketNs / scale.nsPerPixel;
  const clampedX = (bucket: number): number => Math.max(scale.left - 2, Math.min(scale.right + 2, origin + bucket * bucketWidth));
  const barHeight = (bucket: number): number =>
    slices.busy[bucket] && Math.round(leastBar + ((height - leastBar) * slices.busy[bucket]) / 255);

  const limit = Math.min(grid.bucketCount, Math.ceil((scale.right - origin) / bucketWidth));
  const drawBars = (): void => {
    for (let bucket = Math.max(0, Math.floor((scale.left - origin) / bucketWidth)); bucket < limit;) {
      const bar = barHeight(bucket);
      const colour = slices.colour[bucket];
      const left = clampedX(bucket);
      do bucket++;
      while (bucket < limit && barHeight(bucket) === bar && slices.colour[bucket] === colour);
      if (bar) painter.rect(left, top + height - bar, clampedX(bucket) - left, bar, theme.slices[colour]);
    }
  };

  const labels: (() => void)[] = [];
  for (let index = 0; index < slices.start.length; index++) {
    const left = clampedX(slices.start[index]);
    const width = clampedX(slices.end[index]) - left;
    if (width <= 0) continue;
    const { label, colour } = names[slices.name[index]];
    // The hairline keeps neighbours of one colour apart.
    painter.rect(left, top, label && width > 5 ? width - 1 : width, height, theme.slices[colour]);
    if (!label || width < LEAST_LABELLED_WIDTH || height < fonts.label.size) continue;
    const text = fitText(painter, label, width - 8, fonts.label, width > 110 ? cutMiddle : undefined);
    const style = { colour: colour === FADED_COLOUR ? theme.colours.muted : theme.colours.onSlice };
    if (text) labels.push(() => painter.text(text, Math.max(left, scale.left) + 4, top + height / 2, style));
  }
  // After the wide events, so that one at their edge is not covered.
  drawBars();
  for (const drawLabel of labels) drawLabel();
}
