import type { View } from '../../core/views';
import { KernelsView } from './KernelsView';

export const kernelsView = {
  place: 'kernels',
  title: 'Kernels',
  command: 'Show kernels',
  key: 'Ctrl+3',
  needs: 'run',
  Page: KernelsView,
} as const satisfies View;
