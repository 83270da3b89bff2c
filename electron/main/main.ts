import { join } from 'node:path';
import { app, nativeTheme } from 'electron';
import { resolveGiven } from '../engine/remote/paths';
import { SettingsFile } from '../stored/settingsFile';
import { serveDesktop, type Opening } from './desktop';
import { createWindow, PAGE_URL, registerScheme } from './page';

// Chromium's own switches can come anywhere. Unpackaged, the first other argument is the app's folder.
const paths = process.argv
  .slice(1)
  .filter((argument) => !argument.startsWith('-'))
  .slice(process.defaultApp ? 1 : 0)
  .map(resolveGiven);
let first: Opening = { paths, run: Number(app.commandLine.getSwitchValue('run')) || undefined };
let open = (opening: Opening): void => void (first = opening.paths.length ? opening : first);

async function start(): Promise<void> {
  registerScheme();
  app.on('window-all-closed', () => app.quit());
  app.on('second-instance', (_event, _arguments, _folder, opening) => open(opening as Opening));
  app.on('open-file', (event, path) => {
    event.preventDefault();
    open({ paths: [path] });
  });
  await app.whenReady();
  const settings = new SettingsFile(join(app.getPath('userData'), 'settings.json'));
  nativeTheme.themeSource = settings.settings.theme;
  const window = createWindow();
  open = serveDesktop(window, settings, first);
  // Only a parent with a channel can ask, as `npm run dev` does. The new page starts a new engine.
  process.on('message', (message) => message === 'reload' && window.reload());
  await window.loadURL(PAGE_URL);
}

if (app.requestSingleInstanceLock(first)) void start();
else {
  console.log(paths.length ? 'Opened in the Tracelane that is running.' : 'Tracelane is running already.');
  app.exit();
}
