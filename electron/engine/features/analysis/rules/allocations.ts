import { gapsOfCause, idleFor, stakeOf } from './gapRule';
import type { Rule } from './rule';

export const allocations: Rule = {
  id: 'allocations',
  about: 'idling',
  find({ context, gaps }) {
    const allocation = gapsOfCause(gaps, 'allocation');
    return {
      title: 'Allocations hold up launches',
      ...stakeOf(context, allocation, () => 'allocation'),
      evidence: `${idleFor(allocation)}, while the launching thread allocated or freed memory.`,
      nextStep: 'Allocate once and reuse the buffers, or use a pool such as hipMallocAsync.',
    };
  },
};
