import type { View } from '../../core/views';
import { RanksView } from './RanksView';

export const ranksView = {
  place: 'ranks',
  title: 'Ranks',
  command: 'Show ranks and host clocks',
  key: 'Ctrl+K',
  needs: 'run',
  Page: RanksView,
  isRelevant: ({ runs }) => runs.some(({ rankCount }) => rankCount > 1),
} as const satisfies View;
