import type { View } from '../../core/views';
import { MetricsView } from './MetricsView';

export const metricsView = {
  place: 'metrics',
  title: 'Metrics',
  command: 'Show metrics and counter values',
  key: 'Ctrl+4',
  needs: 'run',
  Page: MetricsView,
} as const satisfies View;
