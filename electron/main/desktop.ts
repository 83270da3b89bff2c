import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { app, clipboard, dialog, ipcMain, nativeImage, nativeTheme, type BrowserWindow } from 'electron';
import {
  desktopSchemas,
  type DesktopEvent,
  type DesktopQuery,
  type DesktopReply,
  type DesktopRequest,
} from '../../shared/contract/desktop';
import { EngineHost } from './engineHost';
import { setMenu } from './menu';
import { PAGE_URL } from './page';
import type { SettingsFile } from './settingsFile';

type Handlers = { [Name in DesktopRequest]: (query: DesktopQuery<Name>) => DesktopReply<Name> | Promise<DesktopReply<Name>> };

/** Answers what a window's page asks of the desktop. */
export function serveDesktop(window: BrowserWindow, file: SettingsFile, opening: { paths: string[]; run?: number }): void {
  const page = window.webContents;
  const engine = new EngineHost(page);
  const send = (event: DesktopEvent): void => page.send('desktop', event);
  const showSettings = (): void => {
    nativeTheme.themeSource = file.settings.theme;
    setMenu(file.settings, send);
    send({ type: 'settings', settings: file.settings });
  };

  async function chooseTarget({ name, format }: { name: string; format: string }): Promise<string | undefined> {
    // Offered away from the capture, whose folder is not ours to write in.
    const defaultPath = join(app.getPath('downloads'), `${name.replace(/[^\p{L}\p{N}_.-]+/gu, '-')}.${format}`);
    const { canceled, filePath } = await dialog.showSaveDialog(window, {
      defaultPath,
      filters: [{ name: format.toUpperCase(), extensions: [format] }],
    });
    return canceled ? undefined : filePath;
  }

  const handlers: Handlers = {
    start() {
      engine.start();
      return { ...opening, settings: file.settings, notice: file.notice };
    },
    choosePaths: async (kind) =>
      (await dialog.showOpenDialog(window, { properties: [kind === 'folder' ? 'openDirectory' : 'openFile', 'multiSelections'] }))
        .filePaths,
    remember(paths) {
      file.remember(paths);
      showSettings();
    },
    setTheme(theme) {
      file.change({ theme });
      showSettings();
    },
    copyText: (text) => clipboard.writeText(text),
    copyPicture: (bytes) => clipboard.writeImage(nativeImage.createFromBuffer(Buffer.from(bytes))),
    chooseTarget,
    async saveFile({ bytes, ...target }) {
      const path = await chooseTarget(target);
      if (path) await writeFile(path, bytes);
      return path;
    },
  };

  ipcMain.handle('desktop', <Name extends DesktopRequest>(event: Electron.IpcMainInvokeEvent, name: Name, query: unknown) => {
    if (event.senderFrame !== page.mainFrame || event.senderFrame.url !== PAGE_URL || !Object.hasOwn(desktopSchemas, name))
      throw new Error('Refused.');
    return handlers[name](desktopSchemas[name].parse(query) as DesktopQuery<Name>);
  });
  window.on('closed', () => engine.stop());
  app.on('before-quit', () => engine.stop());
  setMenu(file.settings, send);
}
