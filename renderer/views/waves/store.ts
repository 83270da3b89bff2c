import { create } from 'zustand';
import { lineName, type InstructionsQuery, type LineRef } from '../../../shared/contract/waves';
import { noteChange } from '../../core/history';
import { useApp } from '../../core/store';
import { FollowingTracks } from '../../timeline/following';
import { scrollTo, select } from '../../timeline/navigate';
import { placementOf } from '../../timeline/store';
import { currentEngine, currentTrace, onSubjectChange, PLACE, useSubject } from './subject';

type WaveChoices = Pick<InstructionsQuery, 'sort' | 'executedOnly' | 'selected'>;

export const useWaves = create<WaveChoices>(() => ({
  sort: { column: 'address', descending: false },
  executedOnly: true,
  selected: null,
}));

/** They are loaded only while the view is in front. */
export const waveTracks = new FollowingTracks(PLACE, () => (useApp.getState().place === PLACE && currentEngine()?.run) || null);
export const useWaveTracks = waveTracks.store;

/** Selects a line, and marks each of its executions on the waves. */
export function chooseLine(line: LineRef): void {
  select(useWaveTracks, null);
  useWaves.setState({ selected: line.line });
  useWaveTracks.setState({ search: lineName(line) });
  const state = useWaveTracks.getState();
  const placement = placementOf(state);
  const group = state.model?.groups.find(({ tracks }) => tracks.some(({ isThin }) => !isThin));
  const row = placement?.layout.scrolling.find(({ key }) => key === group?.key);
  if (row && placement && row.top > state.scrollTop + placement.scrolling.height / 2) scrollTo(useWaveTracks, row.top);
}

useWaveTracks.subscribe(({ details }, previous) => {
  const line = details?.inWave?.instruction?.line;
  if (details !== previous.details && line !== undefined) useWaves.setState({ selected: line });
});

useSubject.subscribe(() => {
  waveTracks.follow();
  noteChange(waveTracks.runOf() ? 'gesture' : 'none');
});

let shownTrace: string | undefined;
onSubjectChange(() => {
  if (currentTrace()?.key !== shownTrace) useWaves.setState({ selected: null });
  shownTrace = currentTrace()?.key;
});
