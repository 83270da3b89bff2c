import { create } from 'zustand';
import type { TimeRange } from '../../../shared/base/axis';
import type { RankRow } from '../../../shared/contract/ranks';
import type { HeatPart } from '../../../shared/draw/heatMap';
import { onNewCapture } from '../../core/store';
import { navigate } from '../../core/views';

export const pages = {
  heat: 'Heat map',
  ranks: 'Waiting by rank',
  collectives: 'Matched collectives',
  hosts: 'Host clocks',
} as const;
export type PageName = keyof typeof pages;

export const useRanks = create<{ page: PageName; part: HeatPart | null }>(() => ({ page: 'heat', part: null }));

export function openRank({ tracks }: RankRow, range?: TimeRange): void {
  navigate({ place: 'timeline', item: { type: 'rank', tracks }, range });
}

onNewCapture(() => useRanks.setState(useRanks.getInitialState()));
