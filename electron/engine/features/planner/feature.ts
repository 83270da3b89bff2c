import type { plannerRequests } from '../../../../shared/contract/planner';
import type { Feature } from '../../query/feature';
import { plan } from './plan';
import { recollect } from './recollect';

export const plannerFeature: Feature<typeof plannerRequests> = () => ({
  answers: {
    plan: ({ capture }, query) => plan(capture.catalogue, { ...query, schema: query.schema ?? capture.extraSchema }),
    recollect,
  },
});
