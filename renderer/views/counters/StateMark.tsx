import type { ReactNode } from 'react';
import type { CounterState } from '../../../shared/counters/states';
import { stateMarks } from '../../../shared/draw/stateMarks';

export function StateMark({ state }: { state: CounterState }): ReactNode {
  const { points, filled } = stateMarks[state];
  const colour = `var(--${state})`;
  return (
    <svg className="icon" viewBox="-6 -6 12 12" aria-hidden="true">
      <polyline points={points.join(' ')} style={filled ? { fill: colour, stroke: 'none' } : { stroke: colour }} />
    </svg>
  );
}
