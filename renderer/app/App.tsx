import { useEffect, useState, type DragEvent, type ReactNode } from 'react';
import { AnalysisView } from '../views/analysis/AnalysisView';
import { CaptureView } from '../views/capture/CaptureView';
import { CompareView } from '../views/compare/CompareView';
import { CountersView } from '../views/counters/CountersView';
import { KernelsView } from '../views/kernels/KernelsView';
import { MetricsView } from '../views/metrics/MetricsView';
import { PlannerView } from '../views/planner/PlannerView';
import { ProblemsView } from '../views/problems/ProblemsView';
import { RanksView } from '../views/ranks/RanksView';
import { SqlView } from '../views/sql/SqlView';
import { TimelineView } from '../views/timeline/TimelineView';
import { WavesView } from '../views/waves/WavesView';
import { WelcomeView } from '../views/welcome/WelcomeView';
import { Banners, Notices } from './Banners';
import { openCapture, openDropped } from './capture';
import { CommandPalette, ShortcutSheet } from './CommandDialogs';
import { showMenu } from './contextMenu';
import { DataExportDialog } from './DataExportDialog';
import { ExportDialog } from './ExportDialog';
import { Header } from './Header';
import { NoRun } from './NoRun';
import { RemoteDialog } from './RemoteDialog';
import { ReportDialog } from './ReportDialog';
import { SettingsDialog } from './SettingsDialog';
import { currentRun, useApp } from './store';

const closeDialog = (): void => useApp.setState({ dialog: null, figure: null });

function CurrentView(): ReactNode {
  const tab = useApp((state) => state.tab);
  const isOpen = useApp(({ capture }) => capture !== null);
  const run = useApp((state) => currentRun(state)?.key);
  if (tab === 'counters') return <CountersView run={run} />;
  if (tab === 'planner') return <PlannerView run={run} />;
  if (!isOpen) return <WelcomeView />;
  if (tab === 'problems') return <ProblemsView />;
  if (tab === 'capture') return <CaptureView />;
  if (tab === 'waves') return <WavesView />;
  if (!run) return <NoRun />;
  if (tab === 'analysis') return <AnalysisView key={run} run={run} />;
  if (tab === 'ranks') return <RanksView key={run} run={run} />;
  if (tab === 'compare') return <CompareView run={run} />;
  if (tab === 'sql') return <SqlView key={run} run={run} />;
  if (tab === 'metrics') return <MetricsView key={run} run={run} />;
  return tab === 'kernels' ? <KernelsView key={run} run={run} /> : <TimelineView run={run} />;
}

export function App(): ReactNode {
  const title = useApp(({ capture }) => capture?.title);
  const dialog = useApp((state) => state.dialog);
  const [dragging, setDragging] = useState(false);
  useEffect(() => void (document.title = title ? `${title} – Tracelane` : 'Tracelane'), [title]);

  function dragOver(event: DragEvent): void {
    if (!event.dataTransfer.types.includes('Files')) return;
    event.preventDefault();
    setDragging(true);
  }

  function drop(event: DragEvent): void {
    event.preventDefault();
    setDragging(false);
    void openDropped([...event.dataTransfer.files].map((file) => window.desktop.pathOf(file)).filter(Boolean), event.shiftKey);
  }

  return (
    <div className="app" onDragEnter={dragOver} onDragOver={dragOver} onDrop={drop}>
      <Header />
      <Banners />
      <main className="fill" onContextMenu={(event) => void showMenu('figure', event)}>
        <CurrentView />
      </main>
      <Notices />
      {dialog === 'export' && <ExportDialog onClose={closeDialog} />}
      {dialog === 'events' && <DataExportDialog onClose={closeDialog} />}
      {dialog === 'report' && <ReportDialog onClose={closeDialog} />}
      {dialog === 'remote' && (
        <RemoteDialog title="Open remote" onOpen={(paths) => void openCapture(paths)} onClose={closeDialog} />
      )}
      {dialog === 'palette' && <CommandPalette onClose={closeDialog} />}
      {dialog === 'settings' && <SettingsDialog onClose={closeDialog} />}
      {dialog === 'shortcuts' && <ShortcutSheet onClose={closeDialog} />}
      {dragging && (
        <div className="drop-cover" onDragLeave={() => setDragging(false)}>
          Drop to open, or with Shift to add to what is open
        </div>
      )}
    </div>
  );
}
