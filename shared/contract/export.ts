import * as z from 'zod';
import { runQuery, timeRange } from './capture';

export const exportFormats = { chrome: 'json', csv: 'csv', parquet: 'parquet' } as const;
export type ExportFormat = keyof typeof exportFormats;

export const exportQuery = runQuery.extend({
  format: z.enum(['chrome', 'csv', 'parquet']),
  path: z.string().min(1),
  /** Events that touch it are written whole. */
  range: timeRange.optional(),
});
export type ExportQuery = z.infer<typeof exportQuery>;

/** `leftOut` are events without times, which Chrome's format cannot hold. */
export type ExportReply = { events: number; leftOut: number } | { refusal: string };
