import * as z from 'zod';
import type { Page } from './kernels';

/** The PC samples of one process. */
export interface SampleSet {
  key: string;
  file: string;
  count: number;
}

export const sampleGroupings = ['instruction', 'source', 'reason'] as const;

export const samplesQuery = z.object({
  set: z.string(),
  /** Those of one dispatch, or of all dispatches of its kernel. */
  dispatch: z.int().nullable(),
  wholeKernel: z.boolean(),
  by: z.enum(sampleGroupings),
  offset: z.int().nonnegative(),
  limit: z.int().min(1).max(1000),
});
export type SamplesQuery = z.infer<typeof samplesQuery>;

export interface SampleRow {
  instruction: string;
  source: string;
  samples: number;
  /** Most frequent first. "issued" is one of them. Host-trap sampling records none. */
  reasons: [reason: string, samples: number][];
}

export interface Samples extends Page<SampleRow> {
  total: number;
  most: number;
  hasReasons: boolean;
  hasSource: boolean;
}

export interface SampleLink {
  set: string;
  dispatch: number;
  kernel: string;
  count: number;
}
