import { create } from 'zustand';
import type { PlanQuery } from '../../../shared/contract/planner';
import { onNewCapture, useApp } from '../../app/store';

interface PlannerChoices extends Pick<
  PlanQuery,
  'counters' | 'metrics' | 'format' | 'schema' | 'profiler' | 'program' | 'earlierPasses'
> {
  /** Null until it is chosen: then it is the capture's. */
  arch: string | null;
  search: string;
  /** From "Collect what is missing". */
  notes: string[];
}

export const usePlanner = create<PlannerChoices>(() => ({
  arch: null,
  counters: [],
  metrics: [],
  format: 'txt',
  search: '',
  notes: [],
}));

// These were taken from the capture. What is ticked stays.
onNewCapture(() =>
  usePlanner.setState({ arch: null, profiler: undefined, program: undefined, earlierPasses: undefined, notes: [] }),
);

useApp.subscribe(({ planned }, previous) => {
  if (!planned || planned === previous.planned) return;
  const { arch, counters = [], metrics = [], notes, profiler, program, earlierPasses } = planned;
  usePlanner.setState((old) => {
    const kept = notes ? { counters: [], metrics: [] } : old;
    return {
      ...(notes && { profiler, program, earlierPasses }),
      arch: arch ?? old.arch,
      counters: [...new Set([...kept.counters, ...counters])],
      metrics: [...new Set([...kept.metrics, ...metrics])],
      notes: notes ?? old.notes,
    };
  });
});
