import { create } from 'zustand';
import { lineName, type InstructionsQuery, type LineRef } from '../../../shared/contract/waves';
import { currentTrace, useApp } from '../../app/store';
import { scrollTo, select } from '../../tracks/navigate';
import { placementOf, useTimeline } from '../../tracks/store';

type WaveChoices = Pick<InstructionsQuery, 'sort' | 'executedOnly' | 'selected'>;

export const useWaves = create<WaveChoices>(() => ({
  sort: { column: 'address', descending: false },
  executedOnly: true,
  selected: null,
}));

/** Selects a line, and marks each of its executions on the waves. */
export function chooseLine(line: LineRef): void {
  select(null);
  useWaves.setState({ selected: line.line });
  useTimeline.setState({ search: lineName(line) });
  const state = useTimeline.getState();
  const placement = placementOf(state);
  const group = state.model?.groups.find(({ tracks }) => tracks.some(({ isThin }) => !isThin));
  const row = placement?.layout.scrolling.find(({ key }) => key === group?.key);
  if (row && placement && row.top > state.scrollTop + placement.scrolling.height / 2) scrollTo(row.top);
}

useTimeline.subscribe(({ details }, previous) => {
  const line = details?.inWave?.instruction?.line;
  if (details !== previous.details && line !== undefined) useWaves.setState({ selected: line });
});

useApp.subscribe((state, previous) => {
  if (currentTrace(state)?.key !== currentTrace(previous)?.key) useWaves.setState({ selected: null });
});
