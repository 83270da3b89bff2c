import type { Summary, SummaryQuery } from '../../../../shared/contract/summary';
import { gpusOf } from '../../capture/capture';
import { countEvents } from '../../capture/runs/buildRun';
import { joinSpans } from '../../capture/runs/model';
import { runsOf, type Context } from '../../query/context';
import { aggregate } from '../kernels/stats';
import { listedTotals } from './listedTotals';

export async function summary(context: Context, { run }: SummaryQuery): Promise<Summary> {
  const { capture } = context;
  const runs = runsOf(context, run);
  const tracks = runs.flatMap((one) => one.tracks);
  const timed = runs.filter(({ info }) => info.unit !== 'cycles');
  // A wave trace has the GPU's clock, which says nothing of a span on the host's.
  const onHost = timed.filter(({ isWaveTrace }) => !isWaveTrace);
  const span = joinSpans((onHost.length ? onHost : timed).map((one) => one.span));
  const [kernels, kernelsInCycles] = await Promise.all(
    [timed, runs.filter((one) => !timed.includes(one))].map((some) =>
      aggregate(
        context,
        some.flatMap((one) => one.tracks),
        'kernel',
      ),
    ),
  );
  return {
    startNs: span && String(span.start),
    endNs: span && String(span.end),
    events: countEvents(tracks),
    runs: runs.map(({ info }) => info),
    agents: gpusOf(capture, run === undefined ? capture.processes : runs.flatMap(({ processes }) => processes)),
    kernels,
    kernelsInCycles,
    listedKernels: run === undefined ? listedTotals(capture) : [],
    waveTraces: capture.waveTraceInfos.filter((waveTrace) => run === undefined || waveTrace.run === run),
  };
}
