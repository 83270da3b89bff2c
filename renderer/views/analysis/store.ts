import { create } from 'zustand';
import type { TimeRange } from '../../../shared/base/axis';
import type { Target } from '../../../shared/contract/common';
import { onNewCapture, useApp } from '../../core/store';
import { revealTarget } from '../../parts/links';
import { useTimeline } from '../../timeline/following';

export const pages = {
  overview: 'Overview',
  gaps: 'Idle gaps',
  steps: 'Steps',
  flame: 'Flame graph',
  collectives: 'Collectives',
  launches: 'Launches',
} as const;
export type PageName = keyof typeof pages;

interface AnalysisState {
  page: PageName;
  step: string;
  /** The timeline shows a figure by selecting it, which clears its range. That range stays the one analysed. */
  keptRange: TimeRange | null;
}

export const useAnalysis = create<AnalysisState>(() => ({ page: 'overview', step: '', keptRange: null }));

export function useAnalysedRange(): TimeRange | undefined {
  const selected = useTimeline(({ range }) => range);
  const kept = useAnalysis(({ keptRange }) => keptRange);
  return selected ?? kept ?? undefined;
}

export function analyseWholeRun(): void {
  useAnalysis.setState({ keptRange: null });
  useTimeline.setState({ range: null });
}

export function show(target: Target): void {
  useAnalysis.setState(({ keptRange }) => ({ keptRange: useTimeline.getState().range ?? keptRange }));
  revealTarget(target);
}

onNewCapture(() => useAnalysis.setState(useAnalysis.getInitialState()));
useApp.subscribe(({ run }, previous) => run !== previous.run && useAnalysis.setState({ keptRange: null }));
useTimeline.subscribe(({ range, model }, previous) => {
  const isOutdated = (range && range !== previous.range) || model?.zeroTicks !== previous.model?.zeroTicks;
  if (isOutdated) useAnalysis.setState({ keptRange: null });
});
