import { useEffect, useState, type DragEvent, type ReactNode } from 'react';
import { showMenu } from '../core/contextMenu';
import { currentRun, useApp } from '../core/store';
import { viewAt } from '../core/views';
import { RemoteDialog } from '../parts/RemoteDialog';
import { Banners, Notices } from './Banners';
import { CommandPalette, ShortcutSheet } from './CommandDialogs';
import { DataExportDialog } from './DataExportDialog';
import { ExportDialog } from './ExportDialog';
import { Header } from './Header';
import { NoRun } from './NoRun';
import { openCapture, openDropped } from './opening';
import { ReportDialog } from './ReportDialog';
import { SettingsDialog } from './SettingsDialog';
import { Welcome } from './Welcome';

const closeDialog = (): void => useApp.setState({ dialog: null, figure: null });

function CurrentView(): ReactNode {
  const view = viewAt(useApp((state) => state.place));
  const isOpen = useApp(({ capture }) => capture !== null);
  const run = useApp((state) => currentRun(state)?.key);
  if (!isOpen && view.needs !== 'nothing') return <Welcome />;
  if (view.needs !== 'run') return <view.Page run={run} />;
  return run ? <view.Page key={view.outlivesRun ? undefined : run} run={run} /> : <NoRun />;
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
