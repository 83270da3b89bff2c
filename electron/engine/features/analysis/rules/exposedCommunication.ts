import { formatShare } from '../../../../../shared/base/text';
import { formatDuration } from '../../../../../shared/base/timeText';
import type { Rule } from './rule';

export const exposedCommunication: Rule = {
  id: 'exposed-communication',
  about: 'idling',
  find: ({ time }) => ({
    title: 'Collectives run with no compute beside them',
    atStakeNs: time.exposedCommNs,
    evidence: `No compute covers ${formatDuration(time.exposedCommNs)} of collective kernels. That includes their wait for the slowest rank.`,
    nextStep:
      'Under Collectives, compare the mean bandwidth with the best: a large difference is waiting, so look for a slow rank. Otherwise overlap them with compute, or send fewer and larger messages.',
    examples: () => [
      {
        ns: time.exposedCommNs,
        text: `${formatShare(time.exposedCommNs / time.spanNs)} of the span of ${time.label}.`,
        target: time.targets.exposedCommNs ?? {},
      },
    ],
  }),
};
