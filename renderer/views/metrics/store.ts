import { create } from 'zustand';
import { onNewCapture } from '../../core/store';

interface MetricChoices {
  kernel: { name: string; gpuKind: string | null } | null;
  siblings: boolean;
  page: 'overview' | 'metrics' | 'values';
  metric: string | null;
  filter: string;
}

export const useMetrics = create<MetricChoices>(() => ({
  kernel: null,
  siblings: true,
  page: 'overview',
  metric: null,
  filter: '',
}));

onNewCapture(() => useMetrics.setState(useMetrics.getInitialState()));

export function openMetric(metric: string): void {
  useMetrics.setState({ page: 'metrics', metric });
}
