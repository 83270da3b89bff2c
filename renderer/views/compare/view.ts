import type { View } from '../../core/views';
import { CompareView } from './CompareView';

export const compareView = {
  place: 'compare',
  title: 'Compare',
  command: 'Compare runs, captures or ranges',
  key: 'Ctrl+D',
  needs: 'run',
  Page: CompareView,
  outlivesRun: true,
} as const satisfies View;
