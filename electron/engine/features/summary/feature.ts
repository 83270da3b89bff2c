import type { summaryRequests } from '../../../../shared/contract/summary';
import { readableLabels } from '../../codecs/demangle';
import type { Feature } from '../../query/feature';
import { listedTotals } from './listedTotals';
import { summary } from './summary';

export const summaryFeature: Feature<typeof summaryRequests> = () => ({
  answers: {
    summary,
    listedKernels({ capture }) {
      const totals = listedTotals(capture);
      const labels = readableLabels(totals.map(({ name }) => name));
      return totals.map((total) => ({ ...total, label: labels.get(total.name) ?? total.name }));
    },
    facts: ({ capture }, { file }) => ({
      files: capture.facts.map((one) => one.file),
      shown: capture.facts.find((one) => one.file === file) ?? capture.facts.at(0) ?? null,
    }),
  },
});
