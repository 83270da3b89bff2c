import * as z from 'zod';
import type { EventFields, EventKind } from '../model/events';
import type { InstructionClass } from '../model/instructions';
import { runQuery, timeRange } from './capture';
import type { SampleLink } from './samples';
import { laneRef } from './timeline';
import type { TraceLink } from './waves';

/** Finds the same event after its file has grown, and nothing once the file holds another one in that row. */
export const eventRef = z.object({ track: z.string(), row: z.int().nonnegative(), startTicks: z.string().regex(/^-?\d+$/) });
export type EventRef = z.infer<typeof eventRef>;

export interface PlacedEvent extends EventRef {
  kind: EventKind;
  label: string;
  lane: number;
  startNs: number;
  durationNs: number;
}

export const pickQuery = runQuery.extend({ lane: laneRef, atNs: z.number(), reach: timeRange });
export type PickQuery = z.infer<typeof pickQuery>;

/** The event under the pointer, or else the longest of the `count` within its reach. */
export interface Pick {
  /** Null on a sampled curve. */
  event: PlacedEvent | null;
  count: number;
  /** On a counter track, where the event is the one with the largest value. */
  value?: number;
  curve?: { name: string; unit?: string; description?: string };
}

export const eventQuery = runQuery.extend({ event: eventRef });
export type EventQuery = z.infer<typeof eventQuery>;

export const direction = z.union([z.literal(1), z.literal(-1)]);

export const neighbourQuery = runQuery.extend({ track: z.string(), fromNs: z.number(), row: z.number(), direction });
export type NeighbourQuery = z.infer<typeof neighbourQuery>;

export interface Launch {
  /** Outermost first: the HIP call, then the HSA call inside it. */
  calls: PlacedEvent[];
  /** Pairs of events, from cause to effect. */
  arrows: [PlacedEvent, PlacedEvent][];
  work: PlacedEvent[];
  /** More than `work` holds when a graph launch owns very many. */
  workCount: number;
}

export interface CounterValue {
  name: string;
  value: number;
  pass: string | null;
}

export interface EventDetails {
  event: PlacedEvent;
  name: string;
  place: string;
  file: string;
  reversed: boolean;
  correlation: number | null;
  thread: number | null;
  dispatch: number | null;
  fields: EventFields;
  launch: Launch;
  /** From the end of the launching call to the start of the GPU work. Negative if the call had not returned yet. */
  launchLatencyNs: number | null;
  counters: CounterValue[];
  demangled?: string;
  trace?: TraceLink;
  samples?: SampleLink;
  /** The other ends of the arrows that the file itself draws. */
  flows?: PlacedEvent[];
  /** Set in the Waves view. */
  inWave?: {
    role: 'waves' | 'states' | 'instructions';
    wave: PlacedEvent | null;
    instruction: { line: number | null; type: InstructionClass; stall: number } | null;
  };
}
