import * as z from 'zod';
import { timeRange } from './capture';
import { matrixChoices } from './counters';
import { drawing } from './drawing';
import { eventRef } from './events';

export const trackChoices = z.object({
  /** The groups that the user has switched from how they start, which for most is open. */
  collapsed: z.array(z.string()),
  pinned: z.array(z.string()),
  hidden: z.array(z.string()),
  /** Set while only these tracks are shown, which are one rank's. */
  only: z.array(z.string()).optional(),
  filter: z.string(),
  showIdleGpus: z.boolean(),
  /** Whether markers and operators also get tracks on the GPU, where their work ran. */
  projected: z.boolean().optional(),
  /** The counters that get a track. Null until the user chooses: then all do, if they are few. */
  counters: z.array(z.string()).nullable(),
});
export type TrackChoices = z.infer<typeof trackChoices>;

/** A mark has neither name nor text, and a note on an instant no length. */
export const note = timeRange.extend({ name: z.string(), text: z.string() });
export type Note = z.infer<typeof note>;

export const pictureLimits = { leastWidth: 480, leastHeight: 200, mostPixels: 8192 } as const;

const timelinePicture = z.object({
  view: z.literal('timeline'),
  fromNs: z.number().optional(),
  toNs: z.number().optional(),
  foldGaps: z.boolean().optional(),
  tracks: trackChoices.optional(),
  selection: eventRef.optional(),
  ranges: z.array(timeRange).optional(),
  notes: z.array(note).optional(),
  search: z.string().optional(),
});
export type TimelinePicture = z.infer<typeof timelinePicture>;

const countersPicture = z.object({ view: z.literal('counters'), choices: matrixChoices.partial().optional() });
export type CountersPicture = z.infer<typeof countersPicture>;

/** A chart or a table, as the window has laid it out. */
const figurePicture = z.object({ view: z.literal('figure'), title: z.string(), note: z.string(), drawing, rowsLeftOut: z.int() });
export type FigurePicture = z.infer<typeof figurePicture>;

export const screenshotQuery = z.object({
  run: z.string().optional(),
  content: z.discriminatedUnion('view', [timelinePicture, countersPicture, figurePicture]),
  format: z.enum(['png', 'svg']),
  scale: z.union([z.literal(1), z.literal(2)]),
  theme: z.enum(['light', 'dark']),
  /** What the content needs, if absent. */
  width: z.int().min(pictureLimits.leastWidth).max(pictureLimits.mostPixels).optional(),
  height: z.int().min(pictureLimits.leastHeight).max(pictureLimits.mostPixels).optional(),
});
export type ScreenshotQuery = z.infer<typeof screenshotQuery>;

export interface Picture {
  bytes: Uint8Array;
  width: number;
  height: number;
  /** Rows that did not fit. The picture says so too. */
  rowsLeftOut: number;
}

export type ScreenshotReply = Picture | { refusal: string };
