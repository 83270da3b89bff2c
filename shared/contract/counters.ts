import { z } from 'zod';
import type { Agent } from '../model/agents';

export const counterStates = ['collected', 'zero', 'unknown', 'unsupported', 'available'] as const;
export type CounterState = (typeof counterStates)[number];

export const countersQuery = z.object({
  /** Every run if absent. */
  run: z.string().optional(),
  /** Columns to add from the catalogue alone. */
  archs: z.array(z.string()).max(64),
});
export type CountersQuery = z.infer<typeof countersQuery>;

/** One counter's values on one agent, over the dispatches that have it. */
export interface CounterTotals {
  dispatches: number;
  sum: number;
  min: number;
  max: number;
}

export interface MatrixColumn extends Agent {
  source: 'capture' | 'catalogue';
  worked: boolean;
}

export interface MatrixRow {
  name: string;
  block: string;
  /** One for each column. */
  states: CounterState[];
  totals: (CounterTotals | null)[];
}

export interface CounterMatrix {
  columns: MatrixColumn[];
  rows: MatrixRow[];
  catalogue: string;
}

export const matrixChoices = z.object({
  wholeCatalogue: z.boolean(),
  idleGpus: z.boolean(),
  search: z.string(),
  states: z.array(z.enum(counterStates)),
});
export type MatrixChoices = z.infer<typeof matrixChoices>;

export const definitionQuery = z.object({ name: z.string(), arch: z.string() });
export type DefinitionQuery = z.infer<typeof definitionQuery>;

export type CounterDefinition = { block: string; event: number } | { expression: string };
