import * as z from 'zod';
import { analysisQuery, type AnalysisReply } from './analysis';
import { openQuery, type CacheUse, type CaptureState, type FileFacts, type ImportProgress, type Indexed } from './capture';
import { counterDiffQuery, diffQuery, type DiffReply, type ValueChange } from './compare';
import { cellQuery, countersQuery, type CounterCell, type CounterMatrix } from './counters';
import { eventQuery, neighbourQuery, pickQuery, type EventDetails, type Pick, type PlacedEvent } from './events';
import { exportQuery, type ExportReply } from './export';
import { dispatchesQuery, namedQuery, statsQuery, type Dispatch, type HistogramBin, type NameStats, type Page } from './kernels';
import {
  dispatchValuesQuery,
  kernelQuery,
  metricsQuery,
  type CountedKernels,
  type DispatchValues,
  type KernelMetrics,
} from './metrics';
import { planQuery, recollectQuery, type Plan, type Recollection } from './plan';
import { offsetsQuery, ranksQuery, type RanksReply } from './ranks';
import { readDraftQuery, reportQuery, saveDraftQuery, type ReportReply } from './report';
import { samplesQuery, type Samples } from './samples';
import { screenshotQuery, type ScreenshotReply } from './screenshot';
import { searchQuery, searchStepQuery, type SearchHits, type SearchStep } from './search';
import { sqlQuery, type SqlReply } from './sql';
import { summaryQuery, type Summary } from './summary';
import { targetQuery, type Refused } from './target';
import { busyQuery, timelineQuery, viewportQuery, type GpuBusy, type TimelineModel, type ViewportReply } from './timeline';
import { instructionsQuery, type Instructions } from './waves';

const nothing = z.object({});

export const querySchemas = {
  open: openQuery,
  openOther: openQuery,
  close: nothing,
  settled: nothing,
  cancelImport: nothing,
  resumeImport: nothing,
  reconnect: nothing,
  indexed: nothing,
  writeSample: nothing,
  cacheUse: nothing,
  clearCache: nothing,
  summary: summaryQuery,
  timeline: timelineQuery,
  viewport: viewportQuery,
  busy: busyQuery,
  pick: pickQuery,
  neighbour: neighbourQuery,
  eventDetails: eventQuery,
  search: searchQuery,
  searchStep: searchStepQuery,
  stats: statsQuery,
  histogram: namedQuery,
  dispatches: dispatchesQuery,
  analysis: analysisQuery,
  ranks: ranksQuery,
  setOffsets: offsetsQuery,
  diff: diffQuery,
  counterDiff: counterDiffQuery,
  sql: sqlQuery,
  counters: countersQuery,
  counterCell: cellQuery,
  plan: planQuery,
  recollect: recollectQuery,
  countedKernels: metricsQuery,
  kernelMetrics: kernelQuery,
  dispatchValues: dispatchValuesQuery,
  instructions: instructionsQuery,
  pcSamples: samplesQuery,
  exportEvents: exportQuery,
  facts: z.object({ file: z.string().nullable() }),
  keepPaste: z.object({ text: z.string() }),
  areDefinitions: openQuery,
  checkTarget: targetQuery,
  screenshot: screenshotQuery,
  draftReport: reportQuery,
  saveDraft: saveDraftQuery,
  draftEvents: exportQuery.omit({ path: true }),
  readDraft: readDraftQuery,
} as const;

/** A query about a run or an event that is no longer there gets `null`. */
interface Replies {
  open: void;
  /** A second capture, to compare with. It is read once and not watched. No paths close it. */
  openOther: CaptureState;
  close: void;
  settled: CaptureState;
  cancelImport: void;
  resumeImport: void;
  reconnect: void;
  indexed: Indexed;
  writeSample: string;
  cacheUse: CacheUse;
  clearCache: CacheUse;
  summary: Summary;
  timeline: TimelineModel | null;
  viewport: ViewportReply | null;
  busy: GpuBusy[] | null;
  pick: Pick | null;
  neighbour: PlacedEvent | null;
  eventDetails: EventDetails | null;
  search: SearchHits | null;
  searchStep: SearchStep | null;
  stats: Page<NameStats> | null;
  histogram: HistogramBin[] | null;
  dispatches: Page<Dispatch> | null;
  analysis: AnalysisReply | null;
  ranks: RanksReply | null;
  setOffsets: void;
  diff: DiffReply | null;
  counterDiff: ValueChange[] | null;
  sql: SqlReply;
  counters: CounterMatrix;
  counterCell: CounterCell | null;
  plan: Plan;
  recollect: Recollection | null;
  countedKernels: CountedKernels | null;
  kernelMetrics: KernelMetrics | null;
  dispatchValues: Page<DispatchValues> | null;
  instructions: Instructions | null;
  pcSamples: Samples | null;
  exportEvents: ExportReply | null;
  /** The files that describe their machine, and what the chosen one, or else the first, says. */
  facts: { files: string[]; shown: FileFacts | null };
  /** The file that now holds the text; null if it is in no known format. */
  keepPaste: string | null;
  areDefinitions: boolean;
  /** Null if a file may be written there. */
  checkTarget: Refused | null;
  screenshot: ScreenshotReply;
  /** It replaces the draft before it. */
  draftReport: ReportReply;
  saveDraft: Refused | null;
  /** An export that waits like a report's draft, for a client on another machine. */
  draftEvents: { draft: string; reply: ExportReply | null };
  /** A piece of it; an empty one at its end. */
  readDraft: Uint8Array;
}

export type RequestName = keyof typeof querySchemas;
export type Query<Name extends RequestName> = z.infer<(typeof querySchemas)[Name]>;
export type Reply<Name extends RequestName> = Replies[Name];

/** What the engine offers over a port. */
export interface EngineCalls {
  request(id: number, name: RequestName, query: unknown): Promise<unknown>;
  cancel(id: number): void;
}

/** What the engine tells its client unasked. */
export interface EngineEvents {
  captureChanged(state: CaptureState): void;
  progressChanged(progress: ImportProgress | null): void;
}
