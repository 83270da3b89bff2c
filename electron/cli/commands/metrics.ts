import { Command } from 'commander';
import { formatShare, formatValue, listed, plural } from '../../../shared/base/text';
import { formatDuration } from '../../../shared/base/timeText';
import {
  metricFlags,
  shownFlags,
  type CountedKernel,
  type KernelMetrics,
  type MetricFlag,
  type MetricsQuery,
  type MetricValue,
} from '../../../shared/contract/metrics';
import { metrics } from '../../../shared/metrics/metrics';
import { Router } from '../../engine/remote/router';
import { print, printDiagnostics, printJson, table } from '../common/output';
import { addCaptureOptions, problemsOf, withCapture, type CaptureOptions } from '../common/withCapture';

const LISTED_KERNELS = 10;
const KERNELS_AT_ONCE = 8;

function toJson({ name, arch, gpuKind, dispatches, totalNs, byKernelOnly, metrics: values, counters }: KernelMetrics): object {
  function byId(pick: (value: MetricValue) => unknown): object {
    const picked: Record<string, unknown> = {};
    for (const value of values) {
      const own = pick(value);
      if (own !== undefined) picked[value.id] = own;
    }
    return picked;
  }
  return {
    name,
    arch,
    gpuKind,
    dispatches,
    totalNs,
    byKernelOnly,
    metrics: byId(({ value }) => value),
    unavailable: byId(({ unavailable }) => unavailable),
    peaks: byId(({ peak }) => peak ?? undefined),
    flags: byId(({ flags }) => (flags.length ? flags : undefined)),
    counters: Object.fromEntries(counters.map((counter) => [counter.name, counter.value])),
  };
}

/** A few at a time, since there can be many, and each can be a request to another machine. */
async function* metricsOf(engine: Router, query: MetricsQuery, kernels: CountedKernel[]): AsyncGenerator<KernelMetrics[]> {
  for (let first = 0; first < kernels.length; first += KERNELS_AT_ONCE) {
    const part = kernels.slice(first, first + KERNELS_AT_ONCE);
    const all = await Promise.all(part.map(({ name, gpuKind }) => engine.request('kernelMetrics', { ...query, name, gpuKind })));
    yield all.filter((kernel) => kernel !== null);
  }
}

async function* inJson(parts: AsyncIterable<KernelMetrics[]>): AsyncGenerator<object[]> {
  for await (const part of parts) yield part.map(toJson);
}

function printKernel({ label, gpuKind, dispatches, totalNs, metrics: values }: KernelMetrics): void {
  const rows = values.flatMap(({ value, peak }, index) => {
    const { title, unit } = metrics[index];
    const flags = shownFlags(values[index], unit);
    return value === null
      ? []
      : [[title, formatValue(value), unit, peak && unit !== '%' ? `${formatShare(value / peak)} of peak` : '', flags.join(', ')]];
  });
  print(
    '',
    `${label} on ${gpuKind ?? 'an unknown GPU'}: ${plural(dispatches, 'dispatch', 'dispatches')}, ${formatDuration(totalNs)}`,
    ...table(rows, 'lr'),
  );
  const absent = values.filter(({ value }) => value === null).map(({ id }) => id);
  if (absent.length) print(`  Unavailable: ${listed(absent, 6)}. --json says why, and "tracelane plan" takes these ids.`);
}

export const metricsCommand: Command = addCaptureOptions(new Command('metrics'))
  .description('derived metrics for each kernel of the newest run')
  .argument('<PATH...>', 'folders or files')
  .option('--no-siblings', 'take no counters from other runs in the same folder')
  .action((paths: string[], options: CaptureOptions & { siblings: boolean }) =>
    withCapture(paths, options, async (opened) => {
      const { engine, state, run: picked, shown: run } = opened;
      const problems = await problemsOf(opened, [run], { ofCounters: true });
      const query = { run: run?.key ?? '', siblings: options.siblings };
      const counted = await engine.request('countedKernels', query);
      const kernels = counted?.kernels ?? [];
      const siblings = options.siblings ? (counted?.siblings ?? []) : [];
      if (options.json)
        return printJson({ run: run?.id ?? null, siblings, kernels: inJson(metricsOf(engine, query, kernels)) }, problems);

      print(
        run
          ? `${state.title}, run ${run.id} of ${state.runs.length}${picked || state.runs.length < 2 ? '' : ', the newest; --run picks another'}`
          : 'There are no kernels.',
      );
      if (siblings.length) print(`Counters that it lacks are taken from ${listed(siblings)}; --no-siblings stops that.`);
      const shown: KernelMetrics[] = [];
      for await (const part of metricsOf(engine, query, kernels.slice(0, LISTED_KERNELS))) shown.push(...part);
      shown.forEach(printKernel);
      const flags = new Set<MetricFlag>(
        shown.flatMap((kernel) => kernel.metrics.flatMap((metric, index) => shownFlags(metric, metrics[index].unit))),
      );
      if (kernels.length > shown.length) print('', `--json lists ${plural(kernels.length - shown.length, 'more kernel')}.`);
      if (flags.size) print('', ...[...flags].map((flag) => `${flag}: ${metricFlags[flag]}`));
      printDiagnostics(problems);
    }),
  );
