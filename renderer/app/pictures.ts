import type { Picture, ScreenshotQuery, TimelinePicture } from '../../shared/contract/screenshot';
import { timelinePicture } from '../tracks/picture';
import { countersPicture } from '../views/counters/store';
import { ask } from './engine';
import { figurePicture, isTable, tableMarkdown, type Look } from './figures';
import { drawnRun, hasTracks, notify, saveFile, useApp } from './store';

/** What a picture can be of. */
export type Subject = 'timeline' | 'counters' | HTMLElement;

export function titleOf(subject: Subject): string {
  return typeof subject === 'string'
    ? { timeline: 'Timeline', counters: 'Counter matrix' }[subject]
    : (subject.dataset.figure ?? '');
}

/** The matrix has a sheet of its own, with all its rows and its problems. */
const isMatrix = (figure: HTMLElement): boolean => figure.dataset.figure === titleOf('counters');

const figuresInSight = (): HTMLElement[] => [...document.querySelectorAll<HTMLElement>('main [data-figure]')];

/** The likeliest comes first. */
export function subjectsInSight(): Subject[] {
  const { tab, figure } = useApp.getState();
  const figures = [...(figure ? [figure] : []), ...figuresInSight()].map((one) => (isMatrix(one) ? 'counters' : one));
  const all: Subject[] = [
    ...(hasTracks(tab) && !figure && drawnRun(useApp.getState()) ? (['timeline'] as const) : []),
    ...figures,
  ];
  return [...new Set<Subject>([...all, drawnRun(useApp.getState()) ? 'timeline' : 'counters'])];
}

export function tableInSight(): HTMLElement | undefined {
  const { figure } = useApp.getState();
  const focused = document.activeElement?.closest<HTMLElement>('[data-figure]');
  return (figure ? [figure] : [...(focused ? [focused] : []), ...figuresInSight()]).find(isTable);
}

export interface PictureChoices extends Partial<Look>, Pick<ScreenshotQuery, 'format' | 'scale'> {
  /** Changes to the timeline as it is on the screen. */
  timeline?: Partial<TimelinePicture>;
}

export function pictureQuery(
  subject: Subject,
  { timeline, theme = useApp.getState().theme, ...choices }: PictureChoices,
): ScreenshotQuery {
  const query = { run: drawnRun(useApp.getState()) ?? undefined, theme, ...choices };
  if (subject === 'counters') return { ...query, content: countersPicture() };
  if (subject !== 'timeline') return { ...query, content: figurePicture(subject, query) };
  const { content, width } = timelinePicture();
  return { ...query, width: query.width ?? width, content: { ...content, ...timeline } };
}

async function render(query: ScreenshotQuery): Promise<Picture | undefined> {
  const reply = await ask('screenshot', query);
  if (!('refusal' in reply)) return reply;
  notify(reply.refusal);
  return undefined;
}

export async function copyPicture(query: ScreenshotQuery): Promise<void> {
  const picture = await render({ ...query, format: 'png' });
  if (!picture) return;
  await window.desktop.request('copyPicture', new Uint8Array(picture.bytes));
  notify('The picture is on the clipboard.');
}

export async function copyTable(table: HTMLElement | undefined): Promise<void> {
  if (table) await window.desktop.request('copyText', tableMarkdown(table));
  notify(table ? 'The table is on the clipboard, as Markdown.' : 'This view has no table.');
}

export async function savePicture(query: ScreenshotQuery): Promise<void> {
  const [picture, { content, format }] = [await render(query), query];
  const name = `${useApp.getState().capture?.title ?? 'catalogue'}-${content.view === 'figure' ? content.title.slice(0, 40).toLowerCase() : content.view}`;
  if (picture) await saveFile(name, format, 'inert', picture.bytes);
}
