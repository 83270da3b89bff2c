import { BLOCKING_COPY, SYNCHRONISE } from '../tallies/gapCauses';
import { LEAST_REPEATS } from '../tallies/gaps';
import { idleFor, stakeOf } from './gapRule';
import type { Rule } from './rule';

export const synchroniseLoop: Rule = {
  id: 'synchronise-loop',
  about: 'idling',
  find({ context, gaps: { blocked } }) {
    if (blocked.count < LEAST_REPEATS) return undefined;
    return {
      title: 'The host synchronises again and again',
      ...stakeOf(context, blocked, ({ parts }) => (parts[SYNCHRONISE] >= parts[BLOCKING_COPY] ? 'synchronise' : 'copy')),
      evidence: `${idleFor(blocked)}, while the launching thread was in a synchronise or a blocking copy. Time in which the GPU worked is not counted.`,
      nextStep:
        'Synchronise once after the loop, and use events and asynchronous copies inside it. In PyTorch, look for .item(), .cpu() and printing.',
    };
  },
};
