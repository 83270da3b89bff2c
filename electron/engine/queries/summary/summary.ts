import type { Summary, SummaryQuery } from '../../../../shared/contract/summary';
import { kernelLabels } from '../../../../shared/model/labels';
import { countEvents } from '../../capture/buildRun';
import { joinSpans } from '../../capture/model';
import { runsOf, type Context } from '../context';
import { aggregate } from '../kernels/stats';

export async function summary(context: Context, { run }: SummaryQuery): Promise<Summary> {
  const { capture } = context;
  const runs = runsOf(context, run);
  const tracks = runs.flatMap((one) => one.tracks);
  const span = joinSpans(runs.map((one) => one.span));
  const kernels = await aggregate(context.sql, tracks, 'kernel');
  const labels = kernelLabels(kernels.map(({ name }) => name));
  return {
    startNs: span && String(span.start),
    endNs: span && String(span.end),
    events: countEvents(tracks),
    runs: runs.map(({ info }) => info),
    agents: capture.agents.of(run === undefined ? capture.processes : runs.flatMap(({ processes }) => processes)),
    kernels: kernels.map((kernel) => ({ ...kernel, label: labels.get(kernel.name) ?? '' })),
  };
}
