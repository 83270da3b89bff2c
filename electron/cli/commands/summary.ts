import { Command } from 'commander';
import type { Summary } from '../../../shared/contract/summary';
import type { EventCounts } from '../../../shared/model/events';
import { formatCount, formatShare, plural } from '../../../shared/model/text';
import { formatDuration } from '../../../shared/time/format';
import { print, printDiagnostics, printJson, table } from '../output';
import { addCaptureOptions, withCapture, type CaptureOptions } from '../withCapture';

const LISTED_KERNELS = 25;

function describeCounts(counts: EventCounts): string {
  return (
    Object.entries(counts)
      .map(([kind, count]) => `${formatCount(count)} ${kind}`)
      .join(', ') || 'none'
  );
}

function toJson({ startNs, endNs, events, runs, agents, kernels }: Summary): object {
  return {
    startNs,
    endNs,
    events,
    runs: runs.map((run) => ({ id: run.id, name: run.name, startNs: run.startNs, endNs: run.endNs, events: run.events })),
    agents: agents.map(({ id, host, nodeId, arch, name }) => ({ id, host, nodeId, arch, name })),
    kernels: kernels.map(({ name, calls, totalNs, minNs, maxNs, medianNs }) => ({
      name,
      calls,
      totalNs,
      minNs,
      maxNs,
      medianNs,
    })),
  };
}

function printSummary(title: string, { events, runs, agents, kernels }: Summary): void {
  print(`${title}: ${plural(runs.length, 'run')}`, `Events: ${describeCounts(events)}`);
  const runRows = runs.map(({ id, name, spanNs, passCount, events: counts }) => [
    String(id),
    passCount > 1 ? `${name} (${passCount} passes)` : name,
    spanNs === null ? 'no times' : formatDuration(spanNs),
    describeCounts(counts),
  ]);
  if (runs.length) print('', 'Runs', ...table([['run', 'name', 'span', 'events'], ...runRows], 'rlr'));
  if (agents.length) print('', 'GPUs', ...table(agents.map(({ id, label, name }) => [id, label, name ?? 'not described'])));
  if (!kernels.length) return;
  const kernelRows = kernels
    .slice(0, LISTED_KERNELS)
    .map(({ label, calls, totalNs, share, meanNs, medianNs, minNs, maxNs }) => [
      label,
      formatCount(calls),
      formatDuration(totalNs),
      formatShare(share),
      ...[meanNs, medianNs, minNs, maxNs].map(formatDuration),
    ]);
  print(
    '',
    'Kernels',
    ...table([['name', 'calls', 'total', 'share', 'mean', 'median', 'min', 'max'], ...kernelRows], 'lrrrrrrr'),
  );
  if (kernels.length > LISTED_KERNELS)
    print(`  and ${formatCount(kernels.length - LISTED_KERNELS)} more; --json lists all, by their full names`);
}

export function runSummary(paths: string[], options: CaptureOptions): Promise<void> {
  return withCapture(paths, options, async ({ engine, state, run }) => {
    const summary = await engine.request('summary', { run: run?.key });
    if (options.json) return printJson(toJson(summary), state.diagnostics);
    printSummary(state.title, summary);
    printDiagnostics(state.diagnostics);
  });
}

export const summaryCommand: Command = addCaptureOptions(new Command('summary'))
  .description('runs, span, agents, event counts, kernels and problems')
  .argument('<PATH...>', 'folders or files')
  .action(runSummary);
