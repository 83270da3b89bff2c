import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { formats, writeFormat } from '../builders/formats';
import { agents, call, counter, kernel, writeCsvFiles, writeFile } from '../builders/rocprofCsv';
import { writeTroubledWorkload } from '../builders/workload';
import { folderOf, newFolder, open, openMatrix } from './harness';

const run = (more = {}) => ({
  agent_info: agents(['gfx942']),
  kernel_trace: Array.from({ length: 40 }, (_, at) =>
    kernel('k', 100 * at + 20, 100 * at + 30, { Correlation_Id: at + 1, ...more }),
  ),
  hip_api_trace: Array.from({ length: 40 }, (_, at) =>
    call('HIP_RUNTIME_API', 'hipLaunchKernel', 100 * at, 100 * at + 5, at + 1, more),
  ),
});
const ONCE = { events: { kernel: 40, hip: 40 }, agents: [{ arch: 'gfx942' }], runs: [{ name: '70' }] };

function withCopy(name: string, change = (text: string): string | Uint8Array => text) {
  const folder = folderOf({ 70: run() });
  writeFile(folder, name, change(readFileSync(join(folder, '70_kernel_trace.csv'), 'utf8')));
  return folder;
}
const rows = (choose: (lines: string[]) => string[]) => (text: string) => {
  const [header, ...lines] = text.trimEnd().split('\n');
  return `${[header, ...choose(lines)].join('\n')}\n`;
};

test.each([
  ['70_kernel_trace.csv.bak', undefined],
  ['70_kernel_trace (copy).csv', undefined],
  ['Copy of 70_kernel_trace.csv', undefined],
  ['old/70_kernel_trace.csv', undefined],
  ['sorted.csv', rows((lines) => lines.toReversed())],
  ['extract.csv', rows((lines) => lines.slice(10, 13))],
])('%s adds nothing, and is named as a copy', async (name, change) => {
  const { summary, totals, state } = await open(withCopy(name, change));
  expect([summary, totals]).toMatchObject([ONCE, { k: [40, 400] }]);
  expect(state.diagnostics).toMatchObject([{ code: 'duplicate-events', severity: 'info', file: name }]);
});

test('a file and its gzip count once, without a word', async () =>
  expect(await open(withCopy('70_kernel_trace.csv.gz', gzipSync))).toMatchObject({ summary: ONCE, problems: [] }));

test('a backup that is fuller than its original takes its place, launches and all', async () => {
  const folder = withCopy('70_kernel_trace.csv.bak');
  const path = join(folder, '70_kernel_trace.csv');
  writeFileSync(path, readFileSync(path).subarray(0, 2000));
  const { summary, detailsOf } = await open(folder);
  expect([summary, (await detailsOf('k', 80)).launchLatencyNs]).toMatchObject([ONCE, 15]);
});

test('an edited copy counts once, and says what is left out', async () => {
  const { totals, state } = await open(withCopy('70_kernel_trace.csv.bak', (text) => text.replace('"k"', '"other"')));
  expect([totals, state.diagnostics]).toMatchObject([
    { k: [40, 400] },
    [{ severity: 'warning', cause: expect.stringContaining('leaves out 1 event') }],
  ]);
});

test('processes that differ only in their threads both count', async () => {
  const { summary, problems } = await open(folderOf({ 70: run(), 71: run({ Process_Id: 71, Thread_Id: 71 }) }));
  expect([summary.events, problems]).toEqual([{ kernel: 80, hip: 80 }, []]);
});

test('runs without times and with equal counters both count', async () => {
  const untimed = (Thread_Id: number) => ({
    counter_collection: [counter(kernel('k', 0, 0, { Start_Timestamp: 0, End_Timestamp: 0, Thread_Id }), 'SQ_WAVES', 4)],
  });
  expect((await open(folderOf({ 70: untimed(70), 71: untimed(71) }))).summary.events).toEqual({ kernel: 2 });
});

test('a copied folder is no second host', async () => {
  const folder = newFolder();
  writeCsvFiles(join(folder, 'node1/70'), run());
  cpSync(join(folder, 'node1'), join(folder, 'node1 (copy)'), { recursive: true });
  expect((await open(folder)).summary).toMatchObject({ events: ONCE.events, agents: [{ host: 'node1' }] });
});

test.each(formats)('a copied folder of %s counts once', async (format) => {
  const folder = newFolder();
  writeFormat(format, join(folder, 'a'), 20);
  const alone = await open(folder);
  cpSync(join(folder, 'a'), join(folder, 'a.bak'), { recursive: true });
  const { totals, summary } = await open(folder);
  expect([totals, summary.events]).toEqual([alone.totals, alone.summary.events]);
});

test('a copied workload, or a copy of one of its files, changes no counter', async () => {
  const folder = newFolder();
  const workload = writeTroubledWorkload(join(folder, 'w'));
  const seen = async () => {
    const { engine, summary } = await openMatrix(folder);
    const { rows: all } = await engine.request('counters', { archs: [] });
    return [summary.events, all.map(({ states, totals }) => [states, totals])];
  };
  const alone = await seen();
  cpSync(join(workload, 'pmc_perf.csv'), join(workload, 'pmc_perf (copy).csv'));
  cpSync(workload, join(folder, 'w.bak'), { recursive: true });
  expect(await seen()).toEqual(alone);
});
