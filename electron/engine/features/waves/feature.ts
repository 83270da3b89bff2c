import type { wavesRequests } from '../../../../shared/contract/waves';
import type { Feature } from '../../query/feature';
import { instructions } from './instructions';
import { pcSamples } from './samples';

export const wavesFeature: Feature<typeof wavesRequests> = () => ({
  answers: {
    instructions,
    pcSamples,
  },
});
