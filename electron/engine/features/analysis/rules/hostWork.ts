import { formatDuration } from '../../../../../shared/base/timeText';
import { LONG_GAP_NS } from '../tallies/gaps';
import { idleFor, stakeOf } from './gapRule';
import type { Rule } from './rule';

export const hostWork: Rule = {
  id: 'host-work',
  about: 'idling',
  find: ({ context, gaps }) => ({
    title: 'The GPU waits while the host does other work',
    ...stakeOf(context, gaps.hostWork, () => 'late'),
    evidence: `${idleFor(gaps.hostWork)} of ${formatDuration(LONG_GAP_NS)} or more, before the next launch was made.`,
    nextStep:
      'Overlap that work with the GPU’s, or move it out of the loop. If the thread was in no traced call, add markers or use a CPU profiler.',
  }),
};
