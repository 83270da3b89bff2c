// What users keep. A file in test/stored was written by a release, and must never change.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readStored, writeWhole } from '../../electron/stored/files';
import { ViewFolder } from '../../electron/stored/viewFolder';
import { emptyView, viewFormat } from '../../shared/contract/savedView';
import { findSaved, joinRuns, restoreRun } from '../../shared/present/savedRuns';
import { agents, call, FULL_RUN_EVENTS, fullRun, GEMM, HOUR, kernel, SAXPY, writeFile } from '../builders/rocprofCsv';
import { viewOf } from '../builders/savedView';
import { folderOf, newFolder, open } from './harness';

const NOTE = { fromNs: 40_000, toNs: 70_000, name: 'Slow GEMM', text: 'Twice as long\nas before.' };
const sampleView = () => readStored(viewFormat, 'test/stored/view-v1.tracelane-view').content;

async function expectSampleChoices({ ask }, view, shiftNs = 0) {
  const model = await ask('timeline');
  const choices = await restoreRun(model, findSaved(view.runs, model), (query) => ask('neighbour', query));
  const labels = (keys: string[]) =>
    model.groups
      .flatMap(({ tracks }) => tracks)
      .filter(({ key }) => keys.includes(key))
      .map(({ label }) => label);
  expect(choices).toMatchObject({
    view: { fromNs: 20_000 + shiftNs, toNs: 80_000 + shiftNs },
    selected: { label: GEMM, startNs: 40_000 + shiftNs },
    notes: [{ ...NOTE, fromNs: 40_000 + shiftNs, toNs: 70_000 + shiftNs }],
    search: 'gemm',
  });
  expect([labels(choices.tracks.pinned), labels(choices.tracks.hidden), view.matrix.byPass]).toEqual([
    ['thread 70 · HIP'],
    ['thread 70 · HSA'],
    true,
  ]);
}

test('a view of version 1 opens whole, on a copy of its capture in another place', async () =>
  expectSampleChoices(await open(folderOf({ 70: fullRun() })), sampleView()));

test('it stays on the same recorded times when an earlier process has joined the run, and fits no other run', async () => {
  await expectSampleChoices(
    await open(
      folderOf({
        70: fullRun(),
        71: { hip_api_trace: [call('HIP_RUNTIME_API', 'hipInit', -500, 9, 1, { Process_Id: 71, Thread_Id: 71 })] },
      }),
    ),
    sampleView(),
    500,
  );
  const later = await open(
    folderOf({ 70: { agent_info: agents(['gfx942']), kernel_trace: [kernel(GEMM, HOUR, HOUR + 99_000)] } }),
  );
  expect(findSaved(sampleView().runs, await later.ask('timeline'))).toBeUndefined();
});

test('a report of version 1 opens whole', async () => {
  const opened = await open('test/stored/report-v1.zip');
  expect([opened.summary.events, opened.totals, opened.problems]).toEqual([
    FULL_RUN_EVENTS,
    { [GEMM]: [1, 30_000], [SAXPY]: [2, 30_000] },
    [{ code: 'counter-missing', line: 1, count: 1 }],
  ]);
  expect(await opened.detailsOf(GEMM)).toMatchObject({
    launchLatencyNs: 2000,
    fields: { vgprs: 40 },
    counters: [{ name: 'SQ_WAVES', value: 64 }, { value: 0 }],
  });
  expect((await opened.ask('counters', { archs: [] })).problems).toMatchObject([{ state: 'missing', names: ['SQ_INSTS_VALU'] }]);
  await expectSampleChoices(opened, opened.state.report.view);
});

test('a colleague’s view takes the place of one’s own, and the notes of both stay', async () => {
  const mine = viewOf(await (await open(folderOf({ 70: fullRun() }))).ask('timeline'), {
    notes: [NOTE, { ...NOTE, name: 'Mine' }],
  });
  expect(joinRuns(sampleView().runs, mine.runs)).toMatchObject([{ search: 'gemm', notes: [NOTE, { name: 'Mine' }] }]);
});

test.each([
  ['{"format": "tracelane-view", "version": 2}', 'newer Tracelane'],
  ['{"format": "tracelane-view", "vers', 'cut off'],
  ['{"format": "tracelane-view", "version": 1, "tab": "timeline", "runs": 7}', 'field runs'],
])('the view %s gets a message and is left as it is', (content, cause) => {
  const [home, capture] = [newFolder(), '/data/traces'];
  new ViewFolder(home).save(capture, sampleView());
  expect(new ViewFolder(home).load(capture)).toEqual({ view: sampleView() });
  const path = writeFile(join(home, 'views'), readdirSync(join(home, 'views'))[0], content);
  new ViewFolder(home).save(capture, emptyView);
  expect([new ViewFolder(home).load(capture).notice, readFileSync(path, 'utf8')]).toEqual([
    expect.stringContaining(cause),
    content,
  ]);
});

test('a write that fails leaves the old file, and no other', () => {
  const folder = newFolder();
  const path = writeFile(folder, 'kept.json', 'old');
  expect(() => writeWhole(path, 7 as never)).toThrow();
  expect([readdirSync(folder), readFileSync(path, 'utf8')]).toEqual([['kept.json'], 'old']);
});
