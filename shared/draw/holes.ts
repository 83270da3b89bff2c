import { TimeScale } from '../base/axis';
import type { Hole } from '../contract/analysis';
import type { Painter } from './painter';
import { hatch } from './ruler';
import type { Theme } from './theme';

const titles: Record<Hole['why'], string> = {
  paused: 'not recorded: profiler paused',
  'missing work': 'not recorded: launches without kernels',
  'earlier work': 'not recorded: perhaps earlier work',
  'late start': 'a rank was not yet recording',
  'implausible times': 'times cannot be true',
};
const LEAST_MARK_WIDTH = 3;

/** Hatches a GPU's holes in one of its rows. Its own row, which is `titled`, also says what they are. */
export function drawHoles(
  painter: Painter,
  scale: TimeScale,
  holes: Hole[],
  { top, height, titled }: { top: number; height: number; titled: boolean },
  { colours }: Theme,
): void {
  for (const { why, fromNs, toNs } of holes) {
    const isStray = why === 'implausible times';
    const from = Math.max(scale.left, scale.x(fromNs));
    const to = Math.min(scale.right, Math.max(scale.x(toNs), scale.x(fromNs) + (isStray ? LEAST_MARK_WIDTH : 0)));
    // A stray event covers sound ones, which are not to be marked.
    if (to - from < 1 || (isStray && !titled)) continue;
    if (titled) painter.rect(from, top, to - from, height, isStray ? colours.warning : colours.fold);
    if (!isStray) hatch(painter, from, to, top, height, colours.border);
    const text = titled && [titles[why], titles[why].split(':')[0]].find((one) => painter.measure(one) + 16 < to - from);
    if (!text) continue;
    const width = painter.measure(text) + 8;
    const left = (from + to - width) / 2;
    painter.rect(left, top + (height - 15) / 2, width, 15, colours.raised);
    painter.text(text, left + 4, top + height / 2, { colour: isStray ? colours.warning : colours.muted });
  }
}
