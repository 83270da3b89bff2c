import type { CaptureState } from '../../../shared/contract/capture';
import type { Capture } from '../capture/capture';
import { sampleSetsOf } from '../features/waves/samples';

const MOST_LISTED_FILES = 2000;

/** What a client is told of a capture. The rest of its state is the session's. */
export function stateOf(capture: Capture): Omit<CaptureState, 'revision' | 'fileCount' | 'settled' | 'cancelled'> {
  return {
    paths: capture.paths,
    title: capture.title,
    grouping: capture.grouping,
    runs: capture.runs.map(({ info }) => info),
    newestRun: capture.newest?.info.key ?? null,
    diagnostics: capture.diagnostics,
    files: capture.files.slice(0, MOST_LISTED_FILES),
    waveTraces: capture.waveTraceInfos,
    sampleSets: sampleSetsOf(capture.processes),
    recognised: capture.recognised,
    provisional: capture.provisional,
    synthetic: capture.synthetic,
    tellsOfCounters: capture.tellsOfCounters,
    countsApart: capture.countsApart,
    hasListedKernels: capture.statistics.length > 0,
    logs: capture.logs,
    hasCacheFailed: capture.hasCacheFailed,
    report: capture.report,
  };
}
