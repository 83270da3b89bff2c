import type { SourceFile } from '../formats/common/sourceFile';

export interface ImportJob {
  file: SourceFile;
  key: string;
  cacheRoot: string;
  /** Made and deleted by the engine, which outlives a killed importer. */
  workFolder: string;
  preview: boolean;
}

/** A job, or how many more threads it may use from now on. */
export type ImporterOrder = ImportJob | { helpers: number };

export type ImporterMessage =
  { type: 'progress'; share: number } | { type: 'done'; residentBytes: number } | { type: 'failed'; reason: string };
