import type { DiagnosticCode } from '../../../shared/model/diagnostics';
import { problemsOf } from '../../core/health';
import './metrics.css';
import type { ReactNode } from 'react';
import { cutEnd, formatCount, listed, plural } from '../../../shared/base/text';
import { formatDuration } from '../../../shared/base/timeText';
import type { CountedKernel, KernelMetrics, KernelQuery } from '../../../shared/contract/metrics';
import { useApp } from '../../core/store';
import { useQuery } from '../../core/useQuery';
import { planFor } from '../../parts/links';
import { PageButtons } from '../../ui/PageButtons';
import { VirtualTable, type Column } from '../../ui/VirtualTable';
import { Swatch } from '../../ui/widgets';
import { figuresOf } from './figures';
import { MemoryChart } from './MemoryChart';
import { MetricTable } from './MetricTable';
import { Roofline } from './Roofline';
import { SpeedOfLight, speedOfLightIds } from './SpeedOfLight';
import { useMetrics } from './store';
import { Values } from './Values';

const doubtCodes: DiagnosticCode[] = ['doubtful-hardware', 'implausible-counter', 'replayed-counters'];
const pages = { overview: 'Overview', metrics: 'All metrics', values: 'Counter values' } as const;

function Page({ kernel, query }: { kernel: KernelMetrics; query: KernelQuery }): ReactNode {
  const page = useMetrics((state) => state.page);
  const figures = figuresOf(kernel);
  if (page === 'values') return <Values kernel={kernel} query={query} />;
  if (page === 'metrics') return <MetricTable figures={figures} arch={kernel.arch} />;
  if (!kernel.counters.length) {
    return (
      <div className="empty">
        <h2>No counters were collected for this kernel</h2>
        <p>Metrics are worked out from hardware counters. The planner gives the passes that collect them.</p>
        <button className="primary" onClick={() => planFor({ arch: kernel.arch, metrics: speedOfLightIds })}>
          Plan the main metrics
        </button>
      </div>
    );
  }
  return (
    <div className="metric-overview">
      <SpeedOfLight figures={figures} arch={kernel.arch} />
      <Roofline figures={figures} ceilings={kernel.ceilings} arch={kernel.arch} />
      <MemoryChart figures={figures} />
    </div>
  );
}

export function MetricsView({ run }: { run: string }): ReactNode {
  const { kernel: wanted, siblings, page } = useMetrics();
  const counted = useQuery('countedKernels', { run, siblings }).reply;
  const capture = useApp((state) => state.capture);
  const health = useApp((state) => state.health);
  const doubts = capture && problemsOf(capture, health).filter(({ code }) => doubtCodes.includes(code));
  const kernels = counted?.kernels ?? [];
  const chosen = kernels.find(({ name, gpuKind }) => name === wanted?.name && gpuKind === wanted.gpuKind) ?? kernels.at(0);
  const { reply: kernel, query } = useQuery(
    'kernelMetrics',
    chosen ? { run, siblings, name: chosen.name, gpuKind: chosen.gpuKind } : null,
  );
  if (!chosen)
    return (
      <div className="empty muted">{counted ? 'This run has no kernels, so it has no metrics.' : 'Joining the passes…'}</div>
    );

  const severalKinds = kernels.some(({ gpuKind }) => gpuKind !== chosen.gpuKind);
  const columns: Column<CountedKernel, never>[] = [
    {
      key: 'name',
      title: 'Kernel',
      width: 'minmax(0, 1fr)',
      cell: ({ name, label, gpuKind }) => (
        <span className="row" title={cutEnd(name, 600)}>
          <Swatch name={name} />
          {severalKinds && <span className="muted">{gpuKind}</span>}
          <span className="clip">{label}</span>
        </span>
      ),
    },
    {
      key: 'total',
      title: 'Total',
      width: '78px',
      numeric: true,
      cell: ({ totalNs }) => (totalNs ? formatDuration(totalNs) : ''),
    },
  ];
  return (
    <div className="split metrics">
      <div className="metric-kernels">
        <VirtualTable
          label="Kernels with metrics"
          columns={columns}
          rowCount={kernels.length}
          rowAt={(index) => kernels[index]}
          isSelected={(row) => row === chosen}
          onActivate={({ name, gpuKind }) => useMetrics.setState({ kernel: { name, gpuKind } })}
        />
      </div>
      <div className="fill" data-figure-note={`${chosen.label} on ${chosen.gpuKind ?? 'an unknown GPU'}`}>
        <div className="toolbar">
          <PageButtons titles={pages} page={page} onChoose={(chosenPage) => useMetrics.setState({ page: chosenPage })} />
          <span className="muted clip">
            {chosen.gpuKind ?? 'Unknown GPU'} ·{' '}
            {chosen.dispatches > 1
              ? `means of ${formatCount(chosen.dispatches)} dispatches`
              : plural(chosen.dispatches, 'dispatch', 'dispatches')}
            {chosen.byKernelOnly && ' · joined by kernel, since the passes have different dispatches'}
          </span>
          <span className="spacer" />
          {counted && counted.siblings.length > 0 && (
            <label>
              <input
                type="checkbox"
                checked={siblings}
                onChange={({ target }) => useMetrics.setState({ siblings: target.checked })}
              />
              Add counters of {cutEnd(listed(counted.siblings, 2), 50)}
            </label>
          )}
        </div>
        {doubts?.map(({ file, message }) => (
          <div key={`${file} ${message}`} className="banner">
            {file && `${file}: `}
            {message}
          </div>
        ))}
        {kernel && query && <Page kernel={kernel} query={query} />}
      </div>
    </div>
  );
}
