import { quantile } from 'd3-array';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { quantilesOf, SHARES } from '../../electron/engine/features/kernels/quantiles';
import { noFolds } from '../../shared/base/axis';
import { chooseMatrix, defaultMatrixChoices } from '../../shared/present/matrixView';
import { writeLargeTrace } from '../builders/largeTrace';
import { agents, counter, fullRun, GEMM, HOUR, kernel, SAXPY } from '../builders/rocprofCsv';
import { folderOf, newFolder, open } from './harness';

const byTotal = {
  kind: 'kernel',
  byGrid: false,
  filter: '',
  sort: { column: 'totalNs', descending: true },
  offset: 0,
  limit: 100,
};
const labelsOf = (events) => events.map(({ label }) => label);

test('busy time is the union of kernels and copies over queues and processes', async () => {
  const { ask } = await open(
    folderOf({
      'n/1': { ...fullRun() },
      // It overlaps the first process's kernels from 30 to 35 µs and from 40 to 42 µs.
      'n/2': { agent_info: agents(['gfx942', 'gfx942']), kernel_trace: [kernel('x', 30_000, 42_000, { Queue_Id: 2 })] },
    }),
  );
  expect(await ask('busy')).toEqual([{ label: 'GPU 0 · gfx942 · Agent 1', busyNs: 75_000, share: 0.75 }]);
  expect(await ask('busy', { range: { fromNs: 60_000, toNs: 80_000 } })).toMatchObject([{ busyNs: 15_000, share: 0.75 }]);
});

test('statistics by name, by grid and within a range', async () => {
  const rows = [10, 20, 30, 40, 1000].map((length, at) =>
    kernel('k', at * 2000, at * 2000 + length, { Grid_Size_X: at < 2 ? 1 : 2 }),
  );
  const { ask } = await open(folderOf({ 1: { kernel_trace: [...rows, kernel('j', 9000, 9900)] } }));
  const [k] = (await ask('stats', byTotal)).rows;
  expect(k).toMatchObject({ name: 'k', calls: 5, totalNs: 1100, share: 0.55, meanNs: 220, medianNs: 30, minNs: 10, maxNs: 1000 });
  expect(k.p95Ns).toBeCloseTo(808);
  expect(
    (await ask('stats', { ...byTotal, byGrid: true, filter: 'K' })).rows.map(({ grid, totalNs }) => [grid, totalNs]),
  ).toEqual([
    ['2 × 2 × 1', 1070],
    ['1 × 2 × 1', 30],
  ]);
  expect((await ask('stats', { ...byTotal, range: { fromNs: 6030, toNs: 9000 } })).rows).toMatchObject([
    { name: 'k', calls: 2, totalNs: 1010 },
  ]);

  const named = { kind: 'kernel', name: 'k', grid: '' };
  const bins = (await ask('histogram', named)).filter(({ count }) => count);
  expect(
    bins.map(
      ({ fromNs, toNs, count }, at) => count === 1 && fromNs <= [10, 20, 30, 40, 1000][at] && [10, 20, 30, 40, 1000][at] < toNs,
    ),
  ).toEqual(Array(5).fill(true));
  const page = await ask('dispatches', {
    ...named,
    grid: '2 × 2 × 1',
    sort: { column: 'durationNs', descending: true },
    offset: 1,
    limit: 1,
  });
  expect(page).toMatchObject({ rowCount: 3, rows: [{ startNs: 6000, durationNs: 40 }] });
});

test('a launch is followed through the HSA call, both ways, to one kernel or many, and to a copy', async () => {
  const { detailsOf } = await open(folderOf({ 70: fullRun() }));
  const saxpy = await detailsOf('saxpy');
  expect(saxpy.launch.arrows.map(labelsOf)).toEqual([
    ['hipLaunchKernel', 'hsa_signal_store_screlease'],
    ['hsa_signal_store_screlease', 'saxpy<float, 2>'],
  ]);
  expect(saxpy.launchLatencyNs).toBe(3000);
  expect((await detailsOf('hipLaunchKernel')).launch).toEqual(saxpy.launch);
  expect((await detailsOf('hsa_signal')).launch).toEqual(saxpy.launch);
  expect(labelsOf((await detailsOf('hipGraphLaunch')).launch.work)).toEqual([GEMM, 'saxpy<float, 2>']);
  expect(labelsOf((await detailsOf('HOST_TO')).launch.calls)).toEqual(['hipMemcpyAsync', 'hsa_amd_memory_async_copy']);
  expect((await detailsOf('ncclAllReduce')).launch.arrows).toEqual([]);
});

test('a dispatch gets the counters of its replays by name, grid and occurrence, and none from a pass that differs', async () => {
  const pass = (at: number, name: string, dispatches: [string, number][]) => ({
    counter_collection: dispatches.map(([kernelName, value], index) =>
      counter(kernel(kernelName, at + index * 10, at + index * 10 + 5, { Dispatch_Id: index + 1 }), name, value),
    ),
  });
  const { detailsOf } = await open(
    folderOf({
      'pmc_1/1': pass(0, 'A', [
        ['kern', 1],
        ['kern', 2],
      ]),
      'pmc_2/2': pass(HOUR, 'B', [
        ['warm_up', 9],
        ['kern', 3],
        ['kern', 4],
      ]),
      'pmc_3/3': pass(2 * HOUR, 'C', [
        ['kern', 5],
        ['kern', 6],
        ['kern', 7],
      ]),
    }),
  );
  expect((await detailsOf('kern', 2)).counters).toEqual([
    { name: 'A', value: 2, pass: 'pass 1' },
    { name: 'B', value: 4, pass: 'pass 2' },
  ]);
});

test('search counts, steps in order through events that start together, and wraps', async () => {
  const rows = [
    kernel('Hit b', 50, 60),
    kernel('hit a', 0, 10),
    kernel('miss', 20, 30),
    kernel('hit c', 50, 55),
    kernel('hit d', 50, 52, { Queue_Id: 2 }),
  ];
  const { ask } = await open(folderOf({ 1: { kernel_trace: rows } }));
  const range = { fromNs: 0, toNs: 60 };
  expect([
    (await ask('search', { text: 'HIT', range })).count,
    (await ask('search', { text: "%' or 1=1", range })).count,
  ]).toEqual([4, 0]);
  for (const [direction, expected] of [
    [1, '2b 3c 4d 1a 2b'],
    [-1, '1a 4d 3c 2b 1a'],
  ]) {
    const steps = [];
    for (let count = 0; count < 5; count++)
      steps.push(await ask('searchStep', { text: 'hit', fromNs: 20, after: steps.at(-1)?.event, direction }));
    expect(steps.map(({ position, event }) => position + event.label.at(-1)).join(' ')).toBe(expected);
  }
});

test('picking and stepping reach every lane', async () => {
  const { ask } = await open(
    folderOf({
      1: {
        kernel_trace: [
          kernel('outer', 0, 1000),
          kernel('short', 100, 102),
          kernel('longer', 104, 109),
          kernel('last', 2000, 2001),
        ],
      },
    }),
  );
  const [{ key: track, laneCount }] = (await ask('timeline')).groups[0].tracks;
  const pick = (lane: number, atNs: number) =>
    ask('pick', { lane: { track, lane }, atNs, reach: { fromNs: atNs - 20, toNs: atNs + 20 } });
  expect(laneCount).toBe(2);
  expect([await pick(0, 101), await pick(1, 101), await pick(1, 500)]).toMatchObject([
    { count: 1, event: { label: 'outer' } },
    { count: 2, event: { label: 'longer' } },
    null,
  ]);
  const next = (fromNs: number, row: number, direction: number) => ask('neighbour', { track, fromNs, row, direction });
  expect(labelsOf([await next(0, 0, 1), await next(104, 2, 1), await next(100, 1, -1)])).toEqual(['short', 'last', 'outer']);
});

test('the matrix tells five states apart, and opens on the counters and GPUs of the run', async () => {
  const records = { ...fullRun(), agent_info: agents(['gfx942', 'gfx950', 'gfx9999']) };
  const matrix = await (await open(folderOf({ 70: records }))).ask('counters', { archs: ['gfx950'] });
  const states = (name: string) => matrix.rows.find((row) => row.name === name).states;
  expect(states('SQ_WAVES')).toEqual(['collected', 'available', 'unknown', 'available']);
  expect(states('TCC_MISS_sum')[0]).toBe('zero');
  expect(states('SQ_INSTS_VALU_MFMA_MOPS_F6F4')).toEqual(['unsupported', 'available', 'unknown', 'available']);
  const view = chooseMatrix(matrix, defaultMatrixChoices(matrix));
  expect([view.columns.length, view.lines.map((line) => (line.type === 'heading' ? line.title : line.name))]).toEqual([
    1,
    ['SQ', 'SQ_WAVES', 'TCC', 'TCC_MISS_sum'],
  ]);
});

test('a trace of several batches has exact totals, and its needle can be found and launched back', async () => {
  const folder = newFolder();
  const truth = writeLargeTrace(folder, 1_300_000);
  const { summary, totals, detailsOf, ask } = await open(folder);
  expect(summary).toMatchObject({ events: truth.events, startNs: truth.startNs, endNs: truth.endNs });
  expect(totals).toEqual(Object.fromEntries(truth.kernels.map(({ name, calls, totalNs }) => [name, [calls, totalNs]])));
  const needle = await detailsOf('needle');
  expect(needle).toMatchObject({ event: { startTicks: truth.needleStartNs, durationNs: 3 }, launchLatencyNs: 3000 });
  const grid = { fromPosition: needle.event.startNs - 2500, bucketNs: 1000, bucketCount: 5 };
  const { lanes } = await ask('viewport', { grid, folds: noFolds, lanes: [{ track: needle.event.track, lane: 0 }], search: '' });
  expect([...lanes[0].busy]).toEqual([0, 0, 1, 0, 0]);
});

test('a request with a wrong payload is refused', async () => {
  const { ask } = await open(folderOf({ 70: fullRun() }));
  await expect(
    ask('dispatches', {
      kind: 'kernel',
      name: SAXPY,
      grid: '',
      sort: { column: '1; DROP', descending: true },
      offset: 0,
      limit: 1,
    }),
  ).rejects.toThrow('column');
});

test('quantiles equal those of a sort, with many ties too', () => {
  const lengths = fc.integer({ min: 0, max: 40 }).chain((bits) =>
    fc.array(
      fc.maxSafeNat().map((value) => value % 2 ** bits),
      { minLength: 1, maxLength: 300 },
    ),
  );
  fc.assert(
    fc.property(lengths, (values) => {
      const padded = Float64Array.from([-1, ...values, -1]);
      const found = quantilesOf(padded, 1, 1 + values.length);
      for (const [index, share] of SHARES.entries()) expect(found[index]).toBeCloseTo(quantile(values, share), 2);
    }),
    { numRuns: 2000 },
  );
});
