import * as z from 'zod';
import { eventFields } from '../model/fields';
import { reply, type EventRef, type Refused, type Requests } from './common';

export const MOST_RESULT_ROWS = 500_000;

export const sqlQuery = z.object({
  /** All runs, if absent. */
  run: z.string().optional(),
  text: z.string().max(1 << 20),
  offset: z.int().nonnegative(),
  limit: z.int().min(1).max(MOST_RESULT_ROWS),
  /** Longer values are cut, for a table on the screen. */
  mostCharacters: z.int().positive().optional(),
});
export type SqlQuery = z.infer<typeof sqlQuery>;

/** An integer that a double cannot hold is text, and so is any other type. */
export type SqlCell = string | number | boolean | null;

export interface SqlResult {
  columns: { name: string; type: string; isNumeric: boolean }[];
  rows: SqlCell[][];
  rowCount: number;
  /** Whether the query gave more rows than are kept. */
  truncated: boolean;
}

export type SqlReply = SqlResult | Refused;

/** Reads the `event_id` column. */
export function parseEventId(id: SqlCell): EventRef | undefined {
  const match = /^(\w+):(\d+):(-?\d+)$/.exec(String(id));
  return match ? { track: match[1], row: Number(match[2]), startTicks: match[3] } : undefined;
}

const placeColumns = 'run name demangled start_ns end_ns duration_ns agent host pid rank thread track correlation dispatch';

const fieldColumns = eventFields.flatMap(({ column }) => column ?? []).join(' ');

/** The views and their columns. */
export const sqlViews = {
  events: `kind ${placeColumns} details recorded_start event_id`,
  kernels: `${placeColumns} family ${fieldColumns} recorded_start event_id`,
  agents: 'agent host node_id arch name label compute_units',
  counters: 'run pass agent host pid dispatch kernel counter value',
  runs: 'run name span_ns unit recorded_start',
} as const;

export const sqlExamples: { title: string; text: string }[] = [
  {
    title: 'Kernels by total time',
    text: 'SELECT demangled, family, count(*) AS calls, sum(duration_ns) AS total_ns, median(duration_ns) AS median_ns\nFROM kernels\nGROUP BY ALL\nORDER BY total_ns DESC',
  },
  {
    title: 'The longest dispatches',
    text: 'SELECT demangled, start_ns, duration_ns, grid, event_id\nFROM kernels\nORDER BY duration_ns DESC\nLIMIT 100',
  },
  {
    title: 'Gaps between the kernels of a queue',
    text: 'SELECT start_ns - lag(end_ns) OVER (PARTITION BY run, agent, pid, track ORDER BY start_ns) AS gap_ns, demangled AS before_kernel, event_id\nFROM kernels\nORDER BY gap_ns DESC NULLS LAST\nLIMIT 100',
  },
  {
    title: 'Kernels with the calls that launched them',
    text: "SELECT c.name AS call, k.demangled AS kernel, k.start_ns - c.end_ns AS latency_ns, k.event_id\nFROM kernels k\nJOIN events c ON c.kind IN ('hip', 'hsa') AND c.run = k.run AND c.correlation = k.correlation\n  AND c.pid IS NOT DISTINCT FROM k.pid AND c.host IS NOT DISTINCT FROM k.host\nORDER BY latency_ns DESC\nLIMIT 100",
  },
  {
    title: 'Time in each HIP call',
    text: "SELECT name, count(*) AS calls, sum(duration_ns) AS total_ns\nFROM events\nWHERE kind = 'hip'\nGROUP BY ALL\nORDER BY total_ns DESC",
  },
  {
    title: 'Mean counter values by kernel',
    text: 'SELECT kernel, counter, count(*) AS dispatches, avg(value) AS mean\nFROM counters\nGROUP BY ALL\nORDER BY ALL',
  },
  {
    title: 'Kernel time on each GPU',
    text: 'SELECT label, arch, count(duration_ns) AS kernels, sum(duration_ns) AS total_ns\nFROM agents LEFT JOIN kernels USING (agent)\nGROUP BY ALL\nORDER BY label',
  },
];

export const sqlRequests = {
  sql: { query: sqlQuery, reply: reply<SqlReply>() },
} satisfies Requests;
