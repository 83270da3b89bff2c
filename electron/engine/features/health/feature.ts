import { healthRequests } from '../../../../shared/contract/health';
import { inRun, type Feature } from '../../query/feature';
import { health } from './health';

export const healthFeature: Feature<typeof healthRequests> = () => ({
  answers: {
    health: inRun(health),
  },
});
