import * as z from 'zod';
import type { Diagnostic } from '../model/diagnostics';
import { reply, runQuery, type Requests, type Target } from './common';

export const healthQuery = runQuery.extend({
  /** Checks only the counters, which takes no sweep over the run's work. */
  ofCounters: z.boolean().optional(),
});
export type HealthQuery = z.infer<typeof healthQuery>;

/** A diagnostic that can lead to its evidence. */
export type Doubt = Diagnostic & { target?: Target };

export interface Health {
  doubts: Doubt[];
  /** Whether the checked timeline has stretches to mark. */
  hasHoles: boolean;
}

export const healthRequests = {
  /** What is wrong with a run's recording, beyond what reading its files has shown. */
  health: { query: healthQuery, reply: reply<Health | null>() },
} satisfies Requests;
