import { create } from 'zustand';
import type { MatrixChoices } from '../../../shared/contract/counters';
import type { CountersPicture } from '../../../shared/contract/screenshot';
import { onNewCapture } from '../../app/store';

interface CounterChoices {
  /** Only what the user has changed; the rest depends on what the run holds. */
  choices: Partial<MatrixChoices>;
  /** A row, and the column that was clicked. */
  selected: { name: string; column?: string } | null;
}

export const useCounters = create<CounterChoices>(() => ({ choices: {}, selected: null }));

onNewCapture(() => useCounters.setState(useCounters.getInitialState()));

export function choose(changes: Partial<MatrixChoices>): void {
  useCounters.setState(({ choices }) => ({ choices: { ...choices, ...changes } }));
}

export function countersPicture(): CountersPicture {
  return { view: 'counters', choices: useCounters.getState().choices };
}
