import { formatCount, formatShare, plural } from '../../../../../shared/base/text';
import { formatDuration, formatTime } from '../../../../../shared/base/timeText';
import type { Rule } from './rule';

export const launchBound: Rule = {
  id: 'launch-bound',
  about: 'idling',
  find: ({ time, gaps: { stretches, stretchGaps } }) => ({
    title: 'The host cannot launch as fast as the GPU works',
    atStakeNs: stretches.totalNs,
    evidence: `In ${plural(stretches.count, 'stretch', 'stretches')}, ${formatCount(stretchGaps)} launches came after the GPU had run dry, ${formatDuration(stretches.totalNs / stretchGaps || 0)} of idle time each.`,
    nextStep:
      'Replay these launches as a HIP graph, fuse kernels, or give each more work. Tracing slows launches too, so check the gain without it.',
    examples: () =>
      stretches.top.map(({ ns, item: { fromNs, toNs, gaps } }) => ({
        ns,
        text: `${plural(gaps, 'late launch', 'late launches')} from ${formatTime(fromNs, 'ns', (toNs - fromNs) / 100)} on leave ${time.label} ${formatShare(ns / (toNs - fromNs))} idle.`,
        target: { range: { fromNs, toNs } },
      })),
  }),
};
