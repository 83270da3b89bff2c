import { join, resolve } from 'node:path';
import { app, nativeTheme } from 'electron';
import { serveDesktop } from './desktop';
import { createWindow, PAGE_URL, registerScheme } from './page';
import { SettingsFile } from './settingsFile';

// Chromium's own switches can come anywhere. Unpackaged, the first other argument is the app's folder.
const paths = process.argv
  .slice(1)
  .filter((argument) => !argument.startsWith('-'))
  .slice(process.defaultApp ? 1 : 0)
  .map((path) => resolve(path));
const run = Number(app.commandLine.getSwitchValue('run')) || undefined;

registerScheme();
app.on('window-all-closed', () => app.quit());

void app.whenReady().then(() => {
  const settings = new SettingsFile(join(app.getPath('userData'), 'settings.json'));
  nativeTheme.themeSource = settings.settings.theme;
  const window = createWindow();
  serveDesktop(window, settings, { paths, run });
  return window.loadURL(PAGE_URL);
});
