import type { searchRequests } from '../../../../shared/contract/search';
import { inRun, type Feature } from '../../query/feature';
import { search, searchStep } from './search';

export const searchFeature: Feature<typeof searchRequests> = () => ({
  answers: {
    search: inRun(search),
    searchStep: inRun(searchStep),
  },
});
