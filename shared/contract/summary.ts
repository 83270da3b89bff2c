import * as z from 'zod';
import type { Agent } from '../model/agents';
import type { EventCounts } from '../model/events';
import type { RunInfo } from './capture';
import type { NameStats } from './kernels';
import type { TraceInfo } from './waves';

export const summaryQuery = z.object({ run: z.string().optional() });
export type SummaryQuery = z.infer<typeof summaryQuery>;

export interface Summary {
  startNs: string | null;
  endNs: string | null;
  events: EventCounts;
  runs: RunInfo[];
  agents: Agent[];
  kernels: Omit<NameStats, 'label'>[];
  /** Of the runs that have no time. */
  kernelsInCycles: Omit<NameStats, 'label'>[];
  traces: TraceInfo[];
}
