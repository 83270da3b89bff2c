import type { View } from '../../core/views';
import { AnalysisView } from './AnalysisView';

export const analysisView = {
  place: 'analysis',
  title: 'Analysis',
  command: 'Show the analysis',
  key: 'Ctrl+9',
  needs: 'run',
  Page: AnalysisView,
} as const satisfies View;
