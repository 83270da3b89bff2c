import * as z from 'zod';
import type { CycleRange } from '../base/axis';
import type { TimeUnit } from '../base/timeText';
import type { InstructionClass, InstructionTotals } from '../model/instructions';
import { pageQuery, reply, type EventRef, type Page, type Requests } from './common';

/** What a kind of wave trace cannot show, in its format's words. */
export interface WaveTraceLimits {
  /** How little of a program it holds. */
  extent: string;
  /** Why waves that were traced in detail have no table of instructions. */
  withoutCode: string;
}

export interface EngineInfo {
  number: number;
  /** Stands for a run in the timeline's queries, which then count in this engine's cycles. */
  run: string;
  waves: number;
  detailedWaves: number;
}

/** An .rgp capture, or the thread trace of one dispatch. */
export interface WaveTraceInfo {
  key: string;
  file: string;
  /** Its kind, as `summary` prints it. */
  source: string;
  limits: WaveTraceLimits;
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
export interface WaveTraceLink {
  run: string;
  cycles?: CycleRange;
  event?: EventRef;
}

export const lineColumns = ['address', 'hits', 'latency', 'stall', 'idle'] as const;
export type LineColumn = (typeof lineColumns)[number];

export const instructionsQuery = z.object({
  waveTrace: z.string(),
  sort: z.object({ column: z.enum(lineColumns), descending: z.boolean() }),
  executedOnly: z.boolean(),
  selected: z.int().nullable(),
  ...pageQuery,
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
  ...pageQuery,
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

export const wavesRequests = {
  instructions: { query: instructionsQuery, reply: reply<Instructions | null>() },
  pcSamples: { query: samplesQuery, reply: reply<Samples | null>() },
} satisfies Requests;
