import type { ranksRequests } from '../../../../shared/contract/ranks';
import { inRun, type Feature } from '../../query/feature';
import { ranks } from './ranks';

export const ranksFeature: Feature<typeof ranksRequests> = () => ({
  answers: {
    ranks: inRun(ranks),
  },
});
