import type { View } from '../../core/views';
import { PlannerView } from './PlannerView';
import { takePlan } from './store';

export const plannerView = {
  place: 'planner',
  title: 'Planner',
  command: 'Show the pass planner',
  key: 'Ctrl+5',
  needs: 'nothing',
  Page: PlannerView,
  show({ item }) {
    if (item?.type === 'plan') takePlan(item.plan);
  },
} as const satisfies View;
