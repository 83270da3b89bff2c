import type { TimeRange } from '../../../../shared/base/axis';
import { MOST_FOLDS } from '../../../../shared/base/navigation';
import type { Lane } from '../../store/lane';

/** At least the `MOST_FOLDS` longest gaps of a band within the span, those before and after its work included. */
export function longestGaps(band: Lane, spanNs: number, firstNs = 0): TimeRange[] {
  let gaps: TimeRange[] = [];
  let leastNs = 0;
  let lastEndNs = firstNs;
  const note = (toNs: number): void => {
    if (toNs - lastEndNs > leastNs) gaps.push({ fromNs: lastEndNs, toNs });
    if (gaps.length < 2 * MOST_FOLDS) return;
    gaps = gaps.toSorted((a, b) => b.toNs - b.fromNs - (a.toNs - a.fromNs)).slice(0, MOST_FOLDS);
    leastNs = gaps[MOST_FOLDS - 1].toNs - gaps[MOST_FOLDS - 1].fromNs;
  };
  band.walk(firstNs, spanNs, (node) => {
    if (node.longestGap > leastNs) return 'enter';
    note(node.start);
    lastEndNs = node.end;
    return 'pass';
  });
  note(spanNs);
  return gaps;
}
