import { range, tickStep } from 'd3-array';
import type { TimeRange, TimeScale } from '../base/axis';
import { formatDuration, formatTime } from '../base/timeText';
import { fitText, fonts, type Painter, type Point } from './painter';
import type { Theme } from './theme';

export const RULER_HEIGHT = 24;

export interface Tick {
  x: number;
  label: string;
}

export function visibleGaps({ axis, range: view }: TimeScale, gaps: TimeRange[] = axis.folds.gaps): TimeRange[] {
  return gaps.filter(({ fromNs, toNs }) => toNs > view.fromNs && fromNs < view.toNs);
}

/** Steps of 1, 2 and 5, within each stretch that is not folded. */
export function ticksOf(scale: TimeScale): Tick[] {
  const { fromNs, toNs } = scale.range;
  const labelWidth = formatTime(toNs, scale.unit, scale.nsPerPixel * 100).length * 6.5;
  const stepNs = Math.max(1, tickStep(0, scale.nsPerPixel * Math.max(100, labelWidth * 1.7), 1));
  const edges = [fromNs, ...visibleGaps(scale).flatMap((gap) => [gap.fromNs, gap.toNs]), toNs];
  return range(0, edges.length, 2).flatMap((index) =>
    range(Math.ceil(Math.max(fromNs, edges[index]) / stepNs), Math.floor(Math.min(toNs, edges[index + 1]) / stepNs) + 1).map(
      (step) => ({
        x: scale.x(step * stepNs),
        label: formatTime(step * stepNs, scale.unit, stepNs),
      }),
    ),
  );
}

/** `taken` are the places of other labels. */
export function drawRuler(
  painter: Painter,
  scale: TimeScale,
  ticks: Tick[],
  top: number,
  { colours }: Theme,
  taken: { left: number; width: number }[],
): void {
  const note = scale.unit === 'ns' ? '' : scale.unit;
  if (note) painter.text(note, scale.left + 2, top + 9, { colour: colours.warning, font: fonts.heading });
  let freeFrom = note ? scale.left + painter.measure(note, fonts.heading) + 12 : -Infinity;
  for (const { x, label } of ticks) {
    painter.rect(x, top + RULER_HEIGHT - 7, 1, 7, colours.muted);
    const width = painter.measure(label);
    const left = Math.max(scale.left + 2, Math.min(scale.right - width - 2, x - width / 2));
    if (left < freeFrom || taken.some((other) => left < other.left + other.width + 4 && left + width + 4 > other.left)) continue;
    painter.text(label, left, top + 9, { colour: colours.muted });
    freeFrom = left + width + 10;
  }
}

export function hatch(painter: Painter, from: number, to: number, top: number, height: number, colour: string): void {
  painter.clipped(from, top, to - from, height, () => {
    for (const x of range(from - height, to, 12))
      painter.line(
        [
          [x, top + height],
          [x + height, top],
        ],
        colour,
        1,
      );
  });
}

/** Hatches what lies outside the range of a report. */
export function drawOutside(
  painter: Painter,
  scale: TimeScale,
  held: TimeRange,
  top: number,
  height: number,
  { colours }: Theme,
): void {
  const sides = [
    [scale.left, Math.min(scale.right, scale.x(held.fromNs))],
    [Math.max(scale.left, scale.x(held.toNs)), scale.right],
  ];
  for (const [from, to] of sides.filter((side) => side[1] - side[0] >= 1)) {
    painter.rect(from, top, to - from, height, colours.fold);
    hatch(painter, from, to, top, height, colours.border);
    painter.text(fitText(painter, 'not in the report', to - from - 8), (from + to) / 2, top + height - 8, {
      colour: colours.text,
      align: 'center',
    });
  }
}

/** Marks each folded gap with a zigzag and each unrecorded one with hatching, and the longest, where there is room, with their length. */
export function drawBreaks(
  painter: Painter,
  scale: TimeScale,
  unrecorded: TimeRange[],
  top: number,
  height: number,
  { colours }: Theme,
): void {
  const labels: { text: string; left: number; width: number }[] = [];
  for (const gap of visibleGaps(scale, unrecorded.length ? unrecorded : undefined).toSorted(
    (a, b) => b.toNs - b.fromNs - (a.toNs - a.fromNs),
  )) {
    const from = Math.max(scale.left, scale.x(gap.fromNs));
    const to = Math.min(scale.right, scale.x(gap.toNs));
    const middle = (from + to) / 2;
    painter.rect(from, top, to - from, height, colours.fold);
    if (unrecorded.length) hatch(painter, from, to, top, height, colours.border);
    else if (to - from >= 4)
      painter.line(
        range(0, height + 5, 5).map((y, step): Point => [middle + (step % 2 ? 1.5 : -1.5), top + y]),
        colours.muted,
        0.5,
      );
    const text = `${formatDuration(gap.toNs - gap.fromNs, scale.unit)} ${unrecorded.length ? 'not recorded' : 'idle'}`;
    const width = painter.measure(text) + 8;
    const left = Math.max(scale.left, Math.min(scale.right - width, middle - width / 2));
    if (labels.every((other) => left > other.left + other.width + 4 || other.left > left + width + 4))
      labels.push({ text, left, width });
  }
  for (const { text, left, width } of labels) {
    painter.rect(left, top + height - 16, width, 15, colours.raised);
    painter.text(text, left + 4, top + height - 8, { colour: colours.muted });
  }
}
