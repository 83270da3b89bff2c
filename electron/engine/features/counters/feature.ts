import type { countersRequests } from '../../../../shared/contract/counters';
import type { Feature } from '../../query/feature';
import { counterCell, counters } from './matrix';

export const countersFeature: Feature<typeof countersRequests> = () => ({
  answers: {
    counters,
    counterCell,
  },
});
