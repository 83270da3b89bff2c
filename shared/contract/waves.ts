import * as z from 'zod';
import type { InstructionClass, InstructionTotals } from '../model/instructions';
import type { TimeRange } from '../time/axis';
import type { TimeUnit } from '../time/format';
import type { EventRef } from './events';
import type { Page } from './kernels';

export type TraceSource = 'rgp' | 'raw' | 'decoded' | 'statistics';

export interface EngineInfo {
  number: number;
  /** Stands for a run in the timeline's queries, which then count in this engine's cycles. */
  run: string;
  waves: number;
  detailedWaves: number;
}

/** An .rgp capture, or the thread trace of one dispatch. */
export interface TraceInfo {
  key: string;
  file: string;
  source: TraceSource;
  /** The run whose timeline shows it. */
  run: string | null;
  dispatch: number | null;
  /** A label of the kernel with the most waves. */
  kernel: string | null;
  dispatchCount: number;
  engines: EngineInfo[];
  /** Of the whole GPU. */
  engineCount: number | null;
  unit: TimeUnit;
  /** How long it recorded, in its unit. */
  recorded: number | null;
}

/** Where the Waves view shows what an event of the timeline stands for. */
export interface TraceLink {
  run: string;
  /** In cycles. */
  range?: TimeRange;
  event?: EventRef;
}

export const lineColumns = ['address', 'hits', 'latency', 'stall', 'idle'] as const;
export type LineColumn = (typeof lineColumns)[number];

export const instructionsQuery = z.object({
  trace: z.string(),
  sort: z.object({ column: z.enum(lineColumns), descending: z.boolean() }),
  executedOnly: z.boolean(),
  selected: z.int().nullable(),
  offset: z.int().nonnegative(),
  limit: z.int().min(1).max(1000),
});
export type InstructionsQuery = z.infer<typeof instructionsQuery>;

export interface LineRef {
  line: number;
  address: string;
  text: string;
}

export interface InstructionRow extends LineRef, InstructionTotals {
  /** It names the kernel whose instructions follow. */
  isLabel: boolean;
  source: string;
  type: InstructionClass | null;
  waitsFor: LineRef[];
}

export interface Instructions extends Page<InstructionRow> {
  /** Over all lines. */
  most: InstructionTotals;
  total: InstructionTotals;
  hasSource: boolean;
  /** Whether the text is AMD's disassembly, not just encodings. */
  hasText: boolean;
  selected: (InstructionRow & { index: number; awaitedBy: LineRef[] }) | null;
  mix: ({ type: InstructionClass } & InstructionTotals)[];
}

/** What searching the waves for finds just this line's executions. */
export function lineName({ address, text }: Pick<LineRef, 'address' | 'text'>): string {
  return `${address} ${text}`;
}
