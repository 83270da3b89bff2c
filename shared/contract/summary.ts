import * as z from 'zod';
import type { Agent } from '../model/agents';
import type { EventCounts, NameTotal } from '../model/events';
import type { FileFacts, RunInfo } from './capture';
import { noQuery, reply, type Requests } from './common';
import type { NameStats } from './kernels';
import type { WaveTraceInfo } from './waves';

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
  /** From tables of statistics that have no trace beside them. */
  listedKernels: NameTotal[];
  waveTraces: WaveTraceInfo[];
}

export const summaryRequests = {
  summary: { query: summaryQuery, reply: reply<Summary>() },
  listedKernels: { query: noQuery, reply: reply<(NameTotal & { label: string })[]>() },
  /** The files that describe their machine, and what the chosen one, or else the first, says. */
  facts: { query: z.object({ file: z.string().nullable() }), reply: reply<{ files: string[]; shown: FileFacts | null }>() },
} satisfies Requests;
