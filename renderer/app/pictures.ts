import type { Picture, ScreenshotQuery } from '../../shared/contract/screenshot';
import { countersPicture } from '../views/counters/store';
import { timelinePicture } from '../tracks/picture';
import { ask } from './engine';
import { drawnRun, notify, useApp } from './store';

/** Of the matrix if that is in front, else of the tracks. */
export function pictureQuery(format: ScreenshotQuery['format'], scale: ScreenshotQuery['scale']): ScreenshotQuery {
  const { tab, theme } = useApp.getState();
  return {
    run: drawnRun(useApp.getState()) ?? undefined,
    format,
    scale,
    theme,
    ...(tab === 'counters' ? { content: countersPicture() } : timelinePicture()),
  };
}

async function render(query: ScreenshotQuery): Promise<Picture | undefined> {
  const reply = await ask('screenshot', query);
  if (!('refusal' in reply)) return reply;
  notify(reply.refusal);
  return undefined;
}

export async function copyPicture(scale: ScreenshotQuery['scale']): Promise<void> {
  const picture = await render(pictureQuery('png', scale));
  if (!picture) return;
  await window.desktop.request('copyPicture', new Uint8Array(picture.bytes));
  notify('The picture is on the clipboard.');
}

export async function savePicture(query: ScreenshotQuery): Promise<void> {
  const picture = await render(query);
  const name = `${useApp.getState().capture?.title ?? 'catalogue'}-${query.content.view}`;
  const path =
    picture && (await window.desktop.request('saveFile', { bytes: new Uint8Array(picture.bytes), name, format: query.format }));
  if (path) notify(`Saved ${path}`);
}
