import type { TimelineQuery, timelineRequests } from '../../../../shared/contract/timeline';
import { inRun, type Feature } from '../../query/feature';
import { busy } from './busy';
import { timeline } from './model';
import { viewport } from './viewport';

export const timelineFeature: Feature<typeof timelineRequests> = () => ({
  answers: {
    timeline: inRun((context, query: TimelineQuery) => timeline(context, query)),
    viewport: inRun(viewport),
    busy: inRun(busy),
  },
});
