import * as z from 'zod';
import { withCycleNames } from '../base/cycleNames';
import type { StoredFormat, StoredJson } from '../base/storedFormat';
import { manualOffset } from '../model/clocks';
import { timeRange } from './common';
import { matrixChoices } from './counters';
import { note, trackChoices } from './timeline';

export const VIEW_ENDING = 'tracelane-view';

/** The views that a released file can name. Renaming one needs a migration, and the window's list of views is checked against this. */
export const storedPlaces = [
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
  /** The view that was in front. */
  place: z.string(),
  /** The one that was shown comes first. */
  runs: z.array(savedRun),
  /** What each view saves, by its place. The engine reads that of the counter matrix, for reports. */
  choices: z.looseObject({ counters: matrixChoices.partial().optional() }),
  /** The ids of the reports whose own view has been taken in. */
  reports: z.array(z.string()),
});
export type SavedView = z.infer<typeof savedView>;

export const emptyView: SavedView = { place: 'timeline', runs: [], choices: {}, reports: [] };

export function viewToVersion2({ tab, matrix, ...rest }: StoredJson): StoredJson {
  return { ...withCycleNames(rest), place: tab, choices: { counters: matrix } };
}

export const viewFormat: StoredFormat<SavedView> = {
  mark: 'tracelane-view',
  migrations: [viewToVersion2],
  title: 'saved view',
  schema: savedView,
};
