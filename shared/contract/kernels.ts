import * as z from 'zod';
import { eventKinds, type EventKind } from '../model/events';
import { pageQuery, reply, runQuery, timeRange, type EventRef, type Page, type Requests } from './common';

export const statColumns = [
  'label',
  'grid',
  'calls',
  'totalNs',
  'share',
  'meanNs',
  'medianNs',
  'p95Ns',
  'minNs',
  'maxNs',
] as const;
export type StatColumn = (typeof statColumns)[number];

export const statsQuery = runQuery.extend({
  kind: z.enum(eventKinds),
  byGrid: z.boolean(),
  /** Counts the events that touch the range, each by its time inside it. */
  range: timeRange.optional(),
  filter: z.string(),
  sort: z.object({ column: z.enum(statColumns), descending: z.boolean() }),
  ...pageQuery,
});
export type StatsQuery = z.infer<typeof statsQuery>;

export interface NameStats {
  kind: EventKind;
  name: string;
  label: string;
  /** Set if the name is mangled. */
  demangled?: string;
  /** Empty unless grouped by grid. */
  grid: string;
  calls: number;
  totalNs: number;
  /** Of the total time of this kind. */
  share: number;
  meanNs: number;
  medianNs: number;
  p95Ns: number;
  minNs: number;
  maxNs: number;
}

export const namedQuery = runQuery.extend({
  kind: z.enum(eventKinds),
  name: z.string(),
  grid: z.string(),
  range: timeRange.optional(),
});
export type NamedQuery = z.infer<typeof namedQuery>;

/** Durations from `fromNs` up to, and not including, `toNs`. */
export interface HistogramBin {
  fromNs: number;
  toNs: number;
  count: number;
}

export const dispatchColumns = ['startNs', 'durationNs'] as const;
export const dispatchesQuery = namedQuery.extend({
  sort: z.object({ column: z.enum(dispatchColumns), descending: z.boolean() }),
  ...pageQuery,
});
export type DispatchesQuery = z.infer<typeof dispatchesQuery>;

export interface Dispatch extends EventRef {
  startNs: number;
  durationNs: number;
  place: string;
}

export const kernelsRequests = {
  stats: { query: statsQuery, reply: reply<Page<NameStats> | null>() },
  histogram: { query: namedQuery, reply: reply<HistogramBin[] | null>() },
  dispatches: { query: dispatchesQuery, reply: reply<Page<Dispatch> | null>() },
} satisfies Requests;
