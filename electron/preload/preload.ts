import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { DesktopBridge, DesktopEvent, EngineHandover } from '../../shared/contract/desktop';

declare const window: { location: { origin: string }; postMessage(message: unknown, origin: string, ports: unknown[]): void };

const bridge: DesktopBridge<Parameters<typeof webUtils.getPathForFile>[0]> = {
  request: (name, query) => ipcRenderer.invoke('desktop', name, query),
  listen: (listener) => void ipcRenderer.on('desktop', (_, event: DesktopEvent) => listener(event)),
  pathOf: (file) => webUtils.getPathForFile(file),
};
contextBridge.exposeInMainWorld('desktop', bridge);

// A port cannot cross the context bridge, so it is posted.
ipcRenderer.on('engine', ({ ports }, handover: EngineHandover) => window.postMessage(handover, window.location.origin, ports));
