import { Command } from 'commander';
import { sum } from 'd3-array';
import { formatCount, formatShare, plural } from '../../../shared/base/text';
import { formatDuration, type TimeUnit } from '../../../shared/base/timeText';
import type { Summary } from '../../../shared/contract/summary';
import type { WaveTraceInfo } from '../../../shared/contract/waves';
import type { EventCounts, NameTotal } from '../../../shared/model/events';
import { describeRecording } from '../../../shared/present/recording';
import { readableLabels } from '../../engine/codecs/demangle';
import { print, printDiagnostics, printJson, printLogs, table } from '../common/output';
import { addCaptureOptions, withCapture, type CaptureOptions } from '../common/withCapture';

const LISTED_KERNELS = 25;

function describeCounts(counts: EventCounts): string {
  return (
    Object.entries(counts)
      .map(([kind, count]) => `${formatCount(count)} ${kind}`)
      .join(', ') || 'none'
  );
}

/** A name that has only cycles has `null` for its times. */
function* kernelsJson({ kernels, kernelsInCycles }: Summary): Generator<object> {
  const counted = new Map(kernelsInCycles.map(({ name, calls, totalNs }) => [name, { calls, total: totalNs }]));
  for (const { name, calls, totalNs, minNs, maxNs, medianNs } of kernels) {
    yield { name, calls, totalNs, minNs, maxNs, medianNs, cycles: counted.size ? counted.get(name) : undefined };
    if (counted.size) counted.delete(name);
  }
  for (const [name, cycles] of counted)
    yield { name, calls: cycles.calls, totalNs: null, minNs: null, maxNs: null, medianNs: null, cycles };
}

function traceJson({ file, source, dispatchCount, engines, engineCount, unit, recorded }: WaveTraceInfo): object {
  return {
    file,
    source,
    unit,
    recordedNs: unit === 'cycles' ? null : recorded,
    dispatches: dispatchCount,
    engines: engines.map(({ number, waves, detailedWaves }) => ({ number, waves, detailedWaves })),
    engineCount,
  };
}

function toJson(summary: Summary): object {
  const { startNs, endNs, events, runs, agents, waveTraces, listedKernels } = summary;
  return {
    startNs,
    endNs,
    events,
    runs: runs.map((run) => ({
      id: run.id,
      name: run.name,
      startNs: run.startNs,
      endNs: run.endNs,
      unit: run.unit,
      events: run.events,
    })),
    agents: agents.map(({ id, host, nodeId, arch, name }) => ({ id, host, nodeId, arch, name })),
    kernels: runs.length ? [...kernelsJson(summary)] : listedKernels.map((kernel) => ({ ...kernel, medianNs: null })),
    listedKernels: listedKernels.length ? listedKernels : undefined,
    traces: waveTraces.map(traceJson),
  };
}

function printSummary(
  title: string,
  { events, runs, agents, kernels, kernelsInCycles, listedKernels, waveTraces }: Summary,
): void {
  print(`${title}: ${plural(runs.length, 'run')}`, `Events: ${describeCounts(events)}`);
  const runRows = runs.map(({ id, name, spanNs, unit, passCount, events: counts }) => [
    String(id),
    passCount > 1 ? `${name} (${passCount} passes)` : name,
    spanNs === null ? 'no times' : `${formatDuration(spanNs, unit)}${unit === 'estimated' ? ', estimated' : ''}`,
    describeCounts(counts),
  ]);
  if (runs.length) print('', 'Runs', ...table([['run', 'name', 'span', 'events'], ...runRows], 'rlr'));
  if (agents.length) print('', 'GPUs', ...table(agents.map(({ id, label, name }) => [id, label, name ?? 'not described'])));
  if (waveTraces.length)
    print(
      '',
      'Wave traces',
      ...table(waveTraces.slice(0, LISTED_KERNELS).map((waveTrace) => [waveTrace.file, describeRecording([waveTrace])])),
    );
  if (waveTraces.length > LISTED_KERNELS) print(`  and ${formatCount(waveTraces.length - LISTED_KERNELS)} more`);
  printKernels('Kernels', kernels, 'ns');
  printKernels('Kernels', kernelsInCycles, 'cycles');
  printKernels('Kernels, from statistics alone', listedKernels, 'ns');
}

function printKernels(title: string, kernels: (NameTotal & { medianNs?: number })[], unit: TimeUnit): void {
  if (!kernels.length) return;
  const labels = readableLabels(kernels.map(({ name }) => name));
  const allNs = sum(kernels, ({ totalNs }) => totalNs);
  const kernelRows = kernels
    .slice(0, LISTED_KERNELS)
    .map(({ name, calls, totalNs, medianNs = null, minNs, maxNs }) => [
      labels.get(name) ?? '',
      formatCount(calls),
      formatDuration(totalNs, unit),
      formatShare(allNs && totalNs / allNs),
      ...[totalNs / calls, medianNs, minNs, maxNs].map((length) => (length === null ? '' : formatDuration(length, unit))),
    ]);
  print('', title, ...table([['name', 'calls', 'total', 'share', 'mean', 'median', 'min', 'max'], ...kernelRows], 'lrrrrrrr'));
  if (kernels.length > LISTED_KERNELS)
    print(`  and ${formatCount(kernels.length - LISTED_KERNELS)} more; --json lists all, by their full names`);
}

export function summarise(paths: string[], options: CaptureOptions): Promise<void> {
  return withCapture(paths, options, async ({ engine, state, run }) => {
    const summary = await engine.request('summary', { run: run?.key });
    if (options.json) return printJson({ ...toJson(summary), logs: state.logs }, state.diagnostics);
    printSummary(state.title, summary);
    printLogs(state.logs);
    printDiagnostics(state.diagnostics);
  });
}

export const summaryCommand: Command = addCaptureOptions(new Command('summary'))
  .description('runs, span, agents, event counts, kernels and problems')
  .argument('<PATH...>', 'folders or files')
  .action(summarise);
