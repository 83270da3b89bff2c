import type { SourceFile } from '../sources/scan';

export interface ImportJob {
  file: SourceFile;
  key: string;
  cacheRoot: string;
  /** Made and deleted by the engine, which outlives a killed importer. */
  workFolder: string;
  preview: boolean;
}

export type ImporterMessage = { type: 'progress'; share: number } | { type: 'done' } | { type: 'failed'; reason: string };
