import * as z from 'zod';
import { direction, eventRef, reply, runQuery, timeRange, type Requests } from './common';
import type { PlacedEvent } from './events';

export const searchQuery = runQuery.extend({ text: z.string().min(1), range: timeRange });
export type SearchQuery = z.infer<typeof searchQuery>;

export interface SearchHits {
  count: number;
  /** For each track, match times: one for each thousandth of the range that has any. */
  tracks: { track: string; timesNs: Float64Array }[];
}

export const searchStepQuery = runQuery.extend({
  text: z.string().min(1),
  after: eventRef.optional(),
  fromNs: z.number(),
  direction,
});
export type SearchStepQuery = z.infer<typeof searchStepQuery>;

export interface SearchStep {
  event: PlacedEvent;
  /** Counts from 1. */
  position: number;
}

export const searchRequests = {
  search: { query: searchQuery, reply: reply<SearchHits | null>() },
  searchStep: { query: searchStepQuery, reply: reply<SearchStep | null>() },
} satisfies Requests;
