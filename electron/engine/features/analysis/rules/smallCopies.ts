import { formatBytes, formatCount } from '../../../../../shared/base/text';
import { formatDuration } from '../../../../../shared/base/timeText';
import { SHORT_NS } from '../tallies/launchShapes';
import type { Rule } from './rule';
import { shapeRule } from './shapeRule';

const SMALL_COPY_BYTES = 64 << 10;
const LEAST_COPIES = 100;

export const smallCopies: Rule = shapeRule({
  id: 'small-copies',
  title: 'Many small copies',
  leastCalls: LEAST_COPIES,
  test({ track, name, fields: { bytes }, calls, totalNs, shortCalls, shortNs }) {
    if (track.stored.kind !== 'copy' && !name.startsWith('__amd_rocclr_copy')) return false;
    if (bytes === undefined)
      return { calls: shortCalls, ns: shortNs, text: `each under ${formatDuration(SHORT_NS)}; their size was not recorded` };
    return bytes <= SMALL_COPY_BYTES && { calls, ns: totalNs, text: `most of the time in copies of ${formatBytes(bytes)}` };
  },
  evidence: (calls, ns) =>
    `${formatCount(calls)} copies take ${formatDuration(ns / calls)} each, which is the fixed cost of a copy more than its bytes.`,
  nextStep: 'Gather them into one buffer and copy that once, or keep the data where it is used.',
});
