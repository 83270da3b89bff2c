import type { analysisRequests } from '../../../../shared/contract/analysis';
import { inRun, type Feature } from '../../query/feature';
import { analysis } from './analysis';

export const analysisFeature: Feature<typeof analysisRequests> = () => ({
  answers: {
    analysis: inRun(analysis),
  },
});
