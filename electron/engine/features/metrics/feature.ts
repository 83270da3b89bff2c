import type { metricsRequests } from '../../../../shared/contract/metrics';
import { inRun, type Feature } from '../../query/feature';
import { dispatchValues } from './dispatchValues';
import { countedKernels, kernelMetrics } from './metrics';

export const metricsFeature: Feature<typeof metricsRequests> = () => ({
  answers: {
    countedKernels: inRun(countedKernels),
    kernelMetrics: inRun(kernelMetrics),
    dispatchValues: inRun(dispatchValues),
  },
});
