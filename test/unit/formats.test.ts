import { readdirSync, readFileSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { formats, pytorchText, writeFormat } from '../builders/formats';
import { CALL, launches, totalsOf } from '../builders/launches';
import { SECRET } from '../builders/rocpd';
import { GEMM, ticks, writeFile } from '../builders/rocprofCsv';
import { eventsOf, folderWith, newFolder, open } from './harness';

const COUNT = 8;
const expected = [...launches(COUNT)].flatMap(({ name, call, kernel }) => [
  ['hip', CALL, ...call.map(ticks)],
  ['kernel', name, ...kernel.map(ticks)],
]);

describe.each(formats)('%s', (format) => {
  test('holds the same events to the nanosecond, and a kernel leads to its launch', async () => {
    const opened = await open(writeFormat(format, newFolder(), COUNT));
    expect([opened.problems, opened.totals, opened.summary.runs.length]).toEqual([[], totalsOf(COUNT), 1]);
    expect(await eventsOf(opened)).toEqual(expected);
    expect(JSON.stringify([opened.state, opened.summary])).not.toContain(SECRET);
    // This file has no ids, and its arrows are flows, which have a test of their own.
    if (format !== 'rocprof v1 JSON') expect((await opened.detailsOf(GEMM)).launchLatencyNs).toBe(1000);
  });

  test('keeps what came before a cut, and says where it is', async () => {
    const folder = writeFormat(format, newFolder(), 4000);
    for (const path of readdirSync(folder).map((name) => join(folder, name)))
      truncateSync(path, Math.floor(0.93 * statSync(path).size));
    const opened = await open(folder);
    const names = Object.keys(totalsOf(3));
    expect(opened.summary.events.hip).toBeGreaterThan(3000);
    expect(Object.keys(opened.totals).filter((name) => !names.includes(name))).toEqual([]);
    const cut = opened.state.diagnostics.find(({ code }) => code === 'truncated-file');
    expect(cut.line ?? Number(/byte ([\d,]+)/.exec(cut.cause)[1].replaceAll(',', ''))).toBeGreaterThan(3000);
  });
});

test('one run in four formats counts once, and each file says what became of it', async () => {
  const folder = newFolder();
  for (const format of ['rocprofv3 CSV', 'rocprofv3 JSON', 'pftrace', 'rocpd']) writeFormat(format, folder, COUNT);
  const opened = await open(folder);
  expect([opened.problems, await eventsOf(opened)]).toEqual([[], expected]);
  expect([(await opened.detailsOf(GEMM)).file, (await opened.detailsOf(CALL)).file]).toEqual(['70_results.db', '70_results.db']);
  expect(JSON.stringify(opened.state.files.find(({ file }) => file.endsWith('.pftrace')))).toContain('70_results.db');
});

test('the gzipped ranks of a PyTorch job are one run, with a GPU each', async () => {
  const folder = newFolder();
  for (const rank of [0, 1]) writeFile(folder, `rank${rank}.json.gz`, gzipSync(pytorchText(COUNT, rank)));
  const { summary, state, ask } = await open(folder);
  expect([summary.events, summary.runs.length]).toEqual([{ kernel: 2 * COUNT, hip: 2 * COUNT }, 1]);
  // They name no host and share no collective, so nothing shows that their clocks agree.
  expect(state.diagnostics).toMatchObject([
    { code: 'hosts-unaligned', severity: 'info', cause: expect.stringContaining('recorded times') },
  ]);
  expect(summary.agents.map(({ arch }) => arch)).toEqual(['gfx942', 'gfx942']);
  const { groups } = await ask('timeline');
  expect(groups.map(({ type }) => type)).toEqual(['gpu', 'gpu', 'process', 'process']);
  expect(groups[3].label).toMatch(/rank 1/i);
});

const chrome = (traceEvents: object[]): string => folderWith({ 'trace.json': JSON.stringify({ traceEvents }) });
const span = (cat: string, name: string, ts: number, more: object = {}): object => ({
  ph: 'X',
  cat,
  name,
  pid: 7,
  tid: 7,
  ts,
  dur: 5,
  ...more,
});

test('operators have their shapes and flows, and Python frames start collapsed', async () => {
  const flow = { cat: 'fwdbwd', name: 'fwdbwd', id: 1, pid: 7 };
  const { ask, detailsOf, problems } = await open(
    chrome([
      { ph: 'M', name: 'thread_name', pid: 7, tid: 99, args: { name: 'no events' } },
      span('python_function', 'train.py(3): step', 100),
      span('cpu_op', 'aten::mm', 101, {
        args: {
          'Input Dims': [
            [2, 3],
            [3, 4],
          ],
        },
      }),
      span('cpu_op', 'MmBackward0', 200, { tid: 8 }),
      { ...flow, ph: 's', tid: 7, ts: 101 },
      { ...flow, ph: 'f', tid: 8, ts: 200 },
    ]),
  );
  const { fields, flows } = await detailsOf('aten::mm');
  expect([problems, fields.arguments, flows.map(({ label }) => label)]).toEqual([
    [],
    [['Input Dims', '[[2,3],[3,4]]']],
    ['MmBackward0'],
  ]);
  const { groups } = await ask('timeline');
  expect(groups.filter(({ startsCollapsed }) => startsCollapsed).map(({ label }) => label)).toEqual([
    expect.stringContaining('Python'),
  ]);
  expect(groups.flatMap(({ tracks }) => tracks)).toHaveLength(3);
});

test('beginnings pair with ends, and one without its end is reported', async () => {
  const mark = (ph: string, name: string, ts: number): object => ({ ph, name, pid: 1, tid: 'main', ts });
  const opened = await open(
    chrome([mark('B', 'outer', 1), mark('B', 'inner', 2.5), mark('E', '', 3.001), mark('E', '', 4), mark('B', 'open', 5)]),
  );
  expect((await eventsOf(opened)).slice(0, 2)).toEqual([
    ['other', 'outer', '1000', '4000'],
    ['other', 'inner', '2500', '3001'],
  ]);
  expect([opened.summary.events, opened.problems]).toMatchObject([{ other: 3 }, [{ code: 'unpaired-range', count: 1 }]]);
});

test('a secret in the arguments of any writer is masked, also in an export', async () => {
  const { ask } = await open(chrome([span('app', 'login', 1, { args: { HF_TOKEN: SECRET, size: 4 } })]));
  const path = join(newFolder(), 'out.json');
  await ask('exportEvents', { format: 'chrome', path });
  expect(readFileSync(path, 'utf8')).toContain('HF_TOKEN');
  expect(readFileSync(path, 'utf8')).not.toContain(SECRET);
});

test('a mangled name is shown demangled and found by either form; a broken one shows its function', async () => {
  const mangled = '_ZN4blas5saxpyIfLi2EEEvPT_i';
  const { detailsOf } = await open(chrome([span('kernel', mangled, 1), span('kernel', '_ZN2ck11kernel_gemmI?', 9)]));
  for (const text of [mangled, 'saxpy<float'])
    expect(await detailsOf(text)).toMatchObject({ name: mangled, demangled: 'blas::saxpy<float, 2>(float*, int)' });
  expect((await detailsOf('kernel_gemm')).event.label).toMatch(/^(ck::)?kernel_gemm/);
});

test.each([
  ['hipLaunchKernel', '200704 × 1 × 2', '784 × 1 × 2'],
  ['hipExtModuleLaunchKernel', '784 × 1 × 2', '4 × 1 × 2'],
])('a grid that PyTorch took from %s has the unit of that call', async (name, grid, groups) => {
  const args = { correlation: 61, grid: [784, 1, 2], block: [256, 1, 1] };
  const { detailsOf } = await open(chrome([span('cuda_runtime', name, 1, { args }), span('kernel', 'saxpy', 9, { args })]));
  expect((await detailsOf('saxpy')).fields).toMatchObject({ grid, groups });
});

test('microseconds with an exponent keep their nanoseconds, and blanks after a line of rocprof v1 do no harm', async () => {
  const folder = newFolder();
  writeFile(folder, 'trace.json', '[{"ph":"X","name":"a","pid":1,"tid":1,"ts":1.2000000000000001e+13,"dur":1}]');
  expect((await open(folder)).summary.startNs).toBe('12000000000000001');
  expect((await open(writeFile(newFolder(), 'ops.txt', '100:300 0:1 saxpy:5:70  \n'))).totals).toEqual({ saxpy: [1, 200] });
});
