// Captures of which only a part is there: statistics, samples, or the traces of a program that never ran.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { errorOutline } from '../../electron/engine/formats/rocprof-v1/exit';
import { writeSampledRun } from '../builders/pcSamples';
import { kernel } from '../builders/rocprofCsv';
import { folderOf, folderWith, newFolder, open, tracelane } from './harness';

const statistics = (calls) =>
  `"Name","Calls","TotalDurationNs","AverageNs","MinNs","MaxNs"\n"k<a, b>",${calls},${10 * calls},10,${10 - calls},15\n`;

test('tables of kernel statistics alone show their totals, and beside their trace they add nothing', async () => {
  const files = {
    '70_kernel_stats.csv': statistics(2),
    '71_kernel_stats.csv': `${statistics(3)}Total,3,30,10,7,15\n`,
    '70_hip_api_stats.csv': statistics(9),
  };
  const { kernels, diagnostics } = tracelane(['summary', folderWith(files), '--json']).json();
  expect(kernels).toEqual([{ name: 'k<a, b>', calls: 5, totalNs: 50, minNs: 7, maxNs: 15, medianNs: null }]);
  expect(diagnostics).toMatchObject([{ severity: 'info', code: 'no-events' }]);
  const traced = await open(
    folderWith({ '70_kernel_stats.csv': statistics(2) }, folderOf({ 70: { kernel_trace: [kernel('k', 0, 9)] } })),
  );
  expect([traced.totals, traced.summary.listedKernels, traced.problems]).toEqual([{ k: [1, 9] }, [], []]);
});

test('PC samples alone are a run, and beside a kernel trace they add no events', async () => {
  const folder = writeSampledRun(newFolder());
  expect((await open(folder)).summary.events).toEqual({ kernel: 3 });
  rmSync(join(folder, '70_kernel_trace.csv'));
  const { summary, detailsOf } = await open(folder);
  expect([summary.events, (await detailsOf('sampled')).samples.count]).toEqual([{ other: 3 }, 4]);
});

test('a program that failed under rocprof v1 is named with its status and its error', async () => {
  const raw = (status) =>
    folderWith({
      'rpl_data_1_2_3/input_results_1_2/exit.txt': `exit(${status})\n`,
      'rpl_data_1_2_3/input_results_1_2/log.txt': 'hello\n./app: command not found\n',
    });
  const [crash] = (await open(raw(127))).state.diagnostics;
  expect(crash).toMatchObject({
    code: 'pass-crashed',
    cause: 'The program ended with exit(127). Its log.txt says: “… command not found”',
  });
  expect((await open(raw(0))).problems.map(({ code }) => code)).toEqual(['no-events']);
});

test.each([
  ['OSError: cannot open "/home/ann/x y": No such file', '… cannot open … No such file'],
  ['error: bad password swordfish', undefined],
  ['Error at https://u:p@h with hf_AbCdEfGhIjKlMnOp and XKCDqwertyZZ', 'Error at … with … and …'],
])('of %s only plain words are quoted', (line, outline) => expect(errorOutline(line)).toBe(outline));

test('rocprofv3’s JSON: streamed counters are curves, and records of an unknown kind are counted', async () => {
  const dispatch_info = { agent_id: { handle: 9 }, kernel_id: 1, dispatch_id: 1 };
  const records = [1000, 1000, 2000].map((timestamp) => ({ counter_id: { handle: 1 }, timestamp, value: 4 }));
  const process = {
    agents: [{ id: { handle: 9 }, type: 2, node_id: 2, name: 'gfx942' }],
    counters: [{ id: { handle: 1 }, name: 'SQ_WAVES' }],
    callback_records: { spm_counter_collection: [{ dispatch_data: { dispatch_info }, records }], novel: [{}, {}] },
    buffer_records: { kernel_dispatch: [{ start_timestamp: 900, end_timestamp: 2500, dispatch_info }] },
  };
  const { ask, state } = await open(folderWith({ '70_results.json': JSON.stringify({ 'rocprofiler-sdk-tool': [process] }) }));
  expect((await ask('timeline')).groups.flatMap(({ curves }) => curves)).toMatchObject([{ name: 'SQ_WAVES', max: 8 }]);
  expect(state.diagnostics).toMatchObject([{ code: 'records-skipped', count: 2, cause: expect.stringContaining('novel') }]);
});
