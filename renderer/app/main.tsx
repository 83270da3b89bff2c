import '../ui/base.css';
import './shell.css';
import { createRoot } from 'react-dom/client';
import type { EngineHandover } from '../../shared/contract/desktop';
import { App } from './App';
import { openCapture, takeEngine, tellWhatIsShown } from './capture';
import { listenToCommands, runCommand } from './commands';
import { Abandoned } from './engine';
import { keepViews } from './savedViews';
import { notify, reportFailure, useApp } from './store';
import { startTheme } from './theme';

async function start(): Promise<void> {
  window.addEventListener('unhandledrejection', (event) => {
    if (event.reason instanceof Abandoned) event.preventDefault();
    reportFailure(event.reason);
  });
  const connected = new Promise<void>((resolve) => {
    window.addEventListener('message', ({ source, data, ports }: MessageEvent<EngineHandover>) => {
      if (source === window && data.type === 'engine') void takeEngine(ports[0], data).then(resolve);
    });
  });
  window.desktop.listen((event) => {
    if (event.type === 'command') runCommand(event.id);
    else if (event.type === 'open') void connected.then(() => openCapture(event.paths, event.run));
    else useApp.setState({ settings: event.settings });
  });

  const [{ paths, run, settings, notice }] = await Promise.all([window.desktop.request('start', null), startTheme(), connected]);
  useApp.setState({ settings });
  if (notice) notify(notice, 'error');
  listenToCommands();
  keepViews();
  tellWhatIsShown();
  // Before the first paint, so that the welcome page does not flash by.
  await openCapture(paths, run).catch(reportFailure);
  createRoot(document.getElementById('root') as HTMLElement).render(<App />);
}

void start();
