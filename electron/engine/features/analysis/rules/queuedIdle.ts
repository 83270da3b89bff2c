import { formatShare } from '../../../../../shared/base/text';
import { formatDuration } from '../../../../../shared/base/timeText';
import type { FoundGap, Ranking } from '../tallies/gaps';
import { idleFor, stakeOf } from './gapRule';
import type { Rule } from './rule';

/** A mean that one gap makes up says nothing of the others. */
function perGap({ totalNs, count, top }: Ranking<FoundGap>): string {
  const longestNs = top.at(0)?.ns ?? 0;
  return 2 * longestNs > totalNs
    ? `The longest makes up ${formatShare(longestNs / totalNs)} of that.`
    : `That is ${formatDuration(totalNs / count || 0)} a gap.`;
}

export const queuedIdle: Rule = {
  id: 'queued-idle',
  about: 'idling',
  find: ({ context, gaps: { queued } }) => ({
    title: 'Launched work waits on an idle GPU',
    ...stakeOf(context, queued, () => 'waiting'),
    evidence: `${idleFor(queued)}, though the next work had been launched. ${perGap(queued)}`,
    nextStep:
      'A few microseconds between kernels are the cost of each dispatch, which only fewer kernels save. Longer waits point to an event or a barrier that depends on another stream or GPU.',
  }),
};
