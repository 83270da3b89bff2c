import * as z from 'zod';

export const planQuery = z.object({
  arch: z.string(),
  counters: z.array(z.string()).max(20_000),
  /** Ids of `shared/counters/metrics`. */
  metrics: z.array(z.string()),
  format: z.enum(['txt', 'yaml']),
  /** Of the `-E` file: `map` for ROCm 6, `list` from ROCm 7. By default that of the capture's own files, else `list`. */
  schema: z.enum(['map', 'list']).optional(),
  /** What the files will be called, for the command line. */
  inputName: z.string(),
});
export type PlanQuery = z.infer<typeof planQuery>;

export interface PlannedPass {
  counters: string[];
  slots: { block: string; used: number; limit: number }[];
}

export interface Refusal {
  name: string;
  cause: string;
  remedy: string;
}

export interface PlanFile {
  name: string;
  text: string;
}

export interface Plan {
  passes: PlannedPass[];
  /** False if the search could not rule out a plan with one pass less. */
  fewest: boolean;
  refused: Refusal[];
  notes: string[];
  input: PlanFile;
  extra: PlanFile | null;
  command: string;
}

export const recollectQuery = z.object({ run: z.string().optional(), agent: z.string() });
export type RecollectQuery = z.infer<typeof recollectQuery>;

/** What to plan so as to get an agent's absent counters. */
export interface Recollection {
  counters: string[];
  /** What was left out or replaced, and why. */
  notes: string[];
}
