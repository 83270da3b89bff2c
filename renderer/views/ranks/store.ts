import { create } from 'zustand';
import type { TimeRange } from '../../../shared/base/axis';
import type { RankRow } from '../../../shared/contract/ranks';
import type { HeatPart } from '../../../shared/draw/heatMap';
import { onNewCapture, useApp } from '../../app/store';
import { fitTo } from '../../tracks/navigate';
import { useTimeline } from '../../tracks/store';

export const pages = {
  heat: 'Heat map',
  ranks: 'Waiting by rank',
  collectives: 'Matched collectives',
  hosts: 'Host clocks',
} as const;
export type PageName = keyof typeof pages;

export const useRanks = create<{ page: PageName; part: HeatPart | null }>(() => ({ page: 'heat', part: null }));

export function openRank({ tracks: only }: RankRow, range?: TimeRange): void {
  useApp.setState({ tab: 'timeline' });
  useTimeline.setState(({ tracks }) => ({
    tracks: { ...tracks, only, filter: '', hidden: tracks.hidden.filter((key) => !only.includes(key)) },
    scrollTop: 0,
  }));
  if (range) fitTo(range, 0);
}

onNewCapture(() => useRanks.setState(useRanks.getInitialState()));
