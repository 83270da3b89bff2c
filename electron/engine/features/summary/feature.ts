import type { summaryRequests } from '../../../../shared/contract/summary';
import type { Feature } from '../../query/feature';
import { summary } from './summary';

export const summaryFeature: Feature<typeof summaryRequests> = () => ({
  answers: {
    summary,
    facts: ({ capture }, { file }) => ({
      files: capture.facts.map((one) => one.file),
      shown: capture.facts.find((one) => one.file === file) ?? capture.facts.at(0) ?? null,
    }),
  },
});
