import * as z from 'zod';
import type { StoredFormat } from '../base/storedFormat';
import { manualOffset } from '../model/clocks';
import { timeRange } from './common';
import { matrixChoices } from './counters';
import { note, trackChoices } from './timeline';

export const VIEW_ENDING = 'tracelane-view';

export const tabs = [
  'timeline',
  'analysis',
  'ranks',
  'waves',
  'counters',
  'kernels',
  'metrics',
  'planner',
  'compare',
  'sql',
  'capture',
  'problems',
] as const;
export type Tab = (typeof tabs)[number];

const ticks = z.string().regex(/^-?\d{1,20}$/);

/** It holds no path and no key, so it fits the same run on another machine. Times count from `zeroTicks`, and tracks go by their places. */
export const savedRun = z.object({
  name: z.string(),
  unit: z.enum(['ns', 'estimated', 'cycles']),
  zeroTicks: ticks,
  extent: timeRange,
  view: timeRange.nullable(),
  range: timeRange.nullable(),
  selection: z.object({ place: z.string(), startNs: z.number(), durationNs: z.number() }).nullable(),
  tracks: trackChoices,
  scrollTop: z.number().nonnegative(),
  foldGaps: z.boolean(),
  search: z.string(),
  notes: z.array(note),
  offsets: z.array(manualOffset).default([]),
  /** For each of its files, a hash of the events there, and when the first of them starts. It is how the run is known under another path. */
  anchors: z.record(z.string(), z.number()).optional(),
});
export type SavedRun = z.infer<typeof savedRun>;

export const runIdentity = savedRun.pick({ name: true, unit: true, zeroTicks: true, extent: true, anchors: true });
export type RunIdentity = z.infer<typeof runIdentity>;

export const savedView = z.object({
  tab: z.enum(tabs),
  /** The one that was shown comes first. */
  runs: z.array(savedRun),
  matrix: matrixChoices.partial(),
  /** The ids of the reports whose own view has been taken in. */
  reports: z.array(z.string()),
});
export type SavedView = z.infer<typeof savedView>;

export const emptyView: SavedView = { tab: 'timeline', runs: [], matrix: {}, reports: [] };

export const viewFormat: StoredFormat<SavedView> = {
  mark: 'tracelane-view',
  migrations: [],
  title: 'saved view',
  schema: savedView,
};
