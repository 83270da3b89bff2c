import { renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ViewFolder } from '../../electron/stored/viewFolder';
import { findSaved, onZeroOf } from '../../shared/present/savedRuns';
import { fullRun, HOUR, kernel } from '../builders/rocprofCsv';
import { viewOf } from '../builders/savedView';
import { folderOf, newFolder, open, tracelane } from './harness';

const NOTE = { fromNs: 40_000, toNs: 70_000, name: 'Slow GEMM', text: '' };
const modelOf = async (paths: string[]) => (await open(...paths)).ask('timeline');

async function noted(folder: string, hasAnchors = true, userData = newFolder()) {
  const views = new ViewFolder(userData);
  const view = viewOf(await modelOf([folder]), { notes: [NOTE] });
  views.save(folder, hasAnchors ? view : { ...view, runs: view.runs.map((run) => ({ ...run, anchors: undefined })) });
  return views;
}

/** As the window does it: the start of each note, from the zero of what is open. */
async function noteTimes(views: ViewFolder, paths: string[]) {
  const model = await modelOf(paths);
  views.adopt(paths, model);
  const saved = findSaved(views.load(paths[0]).view.runs, model);
  return saved ? onZeroOf(model, saved).notes.map(({ fromNs }) => fromNs) : [];
}

function elsewhere(folder: string, place: (from: string, to: string) => void): string {
  const path = join(newFolder(), 'other');
  place(folder, path);
  return path;
}

const ways: [string, (folder: string) => string[], number][] = [
  ['through a link', (folder) => [elsewhere(folder, symlinkSync)], 40_000],
  ['after a renaming', (folder) => [elsewhere(folder, renameSync)], 40_000],
  ['by one of its files', (folder) => [join(folder, '70_kernel_trace.csv')], 15_000],
];

test.each(ways)('notes are found when a capture is opened %s, also those stored without anchors', async (_, reopen, fromNs) => {
  for (const hasAnchors of [true, false]) {
    const folder = folderOf({ 70: fullRun() });
    const views = await noted(folder, hasAnchors);
    expect(await noteTimes(views, reopen(folder))).toEqual([fromNs]);
  }
});

test('they keep their place when only the files of another host are opened, from a new folder', async () => {
  const later = { kernel_trace: [kernel('k', HOUR, HOUR + 90_000, { Thread_Id: 9 })] };
  const folder = folderOf({ 'node1/70': fullRun(), 'node2/9': later });
  const views = await noted(folder);
  expect(await noteTimes(views, [join(elsewhere(folder, renameSync), 'node2')])).toEqual([40_000]);
});

test('another capture of the same time gets none, and a deleted note stays deleted', async () => {
  const folder = folderOf({ 70: fullRun() });
  const views = await noted(folder);
  expect(await noteTimes(views, [folderOf({ 70: { kernel_trace: [kernel('k', 100, 80_000)] } })])).toEqual([]);
  const link = elsewhere(folder, symlinkSync);
  expect(await noteTimes(views, [link])).toEqual([40_000]);
  views.save(link, viewOf(await modelOf([link])));
  expect(await noteTimes(views, [folder])).toEqual([]);
});

test('a report takes the notes that were written under another path', async () => {
  const folder = folderOf({ 70: fullRun() });
  const config = newFolder();
  await noted(folder, true, join(config, 'Tracelane'));
  const args = ['report', elsewhere(folder, renameSync), '-o', join(newFolder(), 'bug.zip'), '--json'];
  expect(tracelane(args, { XDG_CONFIG_HOME: config }).json().notes).toBe(1);
});
