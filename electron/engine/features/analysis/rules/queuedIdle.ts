import { formatDuration } from '../../../../../shared/base/timeText';
import { idleFor, stakeOf } from './gapRule';
import type { Rule } from './rule';

export const queuedIdle: Rule = {
  id: 'queued-idle',
  about: 'idling',
  find: ({ context, gaps: { queued } }) => ({
    title: 'Launched work waits on an idle GPU',
    ...stakeOf(context, queued, () => 'waiting'),
    evidence: `${idleFor(queued)}, though the next work had been launched. That is ${formatDuration(queued.totalNs / queued.count || 0)} a gap.`,
    nextStep:
      'A few microseconds between kernels are the cost of each dispatch, which only fewer kernels save. Longer waits point to an event or a barrier that depends on another stream or GPU.',
  }),
};
