// Which files are one run, and what counts as a collective or a step.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { launched, rankEvents, rankRoot, span, traceText } from '../builders/chromeTrace';
import { writeRocpd } from '../builders/rocpd';
import { call, counter, kernel, textOf } from '../builders/rocprofCsv';
import { Story, US } from '../builders/story';
import { resultsText, systemText } from '../builders/workload';
import { analysisOf, folderOf, folderWith, open, tracelane } from './harness';

/** Three ranks, of which rank 1 is slow. */
function job(nameOf: (rank: number) => string, plan = {}) {
  const files = [0, 1, 2].map((rank) => [
    nameOf(rank),
    traceText(rankEvents({ rank, isSlow: rank === 1, ...plan }), rankRoot(rank, 3)),
  ]);
  return Object.fromEntries(files);
}
const usualName = (rank: number) => `rank${rank}.json`;
const ranksOf = async (files: Record<string, string>) => (await open(folderWith(files))).ask('ranks', { buckets: 1 });
const LATE_RANK_1 = { matchedCount: 10, slow: [1], mismatches: [] };

test.each([
  'mscclKernel_Sum_float_Simple_false(ncclDevComm*)',
  'void vllm::cross_device_reduce_1stage<half, 2>(vllm::RankData*)',
  'aiter::reduce_scatter_cross_device_store<half, 4>(int)',
  'void c10d::intra_node_comm::oneShotAllReduceKernel<8u, true>(c10::BFloat16*)',
  'void quickreduce::allreduce_prototype_twoshot<half>(int)',
  'void mori::moe::EpDispatchIntraNodeKernel<half>(int)',
])('%s is a collective', async (collective) => expect(await ranksOf(job(usualName, { collective }))).toMatchObject(LATE_RANK_1));

test.each([
  ['reduce_kernel<512, 1>(int)', undefined, 0],
  ['ncclKernel_SendRecv_RING_SIMPLE', 'nccl:send', 0],
  ['ncclKernel_SendRecv_RING_SIMPLE', 'nccl:all_to_all', 10],
])('%s under %s is matched %i times', async (collective, operator, matchedCount) =>
  expect(await ranksOf(job(usualName, { collective, operator }))).toMatchObject({ matchedCount }),
);

test('ranks whose files differ only after the ending are all read', async () => {
  expect(await ranksOf(job((rank) => `trace.json.${rank}`))).toMatchObject(LATE_RANK_1);
});

test('a merged file has its ranks, and beside its parts counts once', async () => {
  const tagged = [0, 1, 2].flatMap((rank) =>
    rankEvents({ rank, isSlow: rank === 1 }).map((event) => ({ ...event, pid: `[TP0${rank}] ${event.pid}` })),
  );
  const merged = { 'merged.json': traceText(tagged, rankRoot(0, 3)) };
  for (const files of [merged, { ...merged, ...job(usualName) }]) {
    const { totals, ask } = await open(folderWith(files));
    expect(totals.gemm).toEqual([30, 12_000 * US]);
    expect(await ask('ranks', { buckets: 1 })).toMatchObject(LATE_RANK_1);
  }
});

test('two jobs on one host are matched apart, and each has its late rank', async () => {
  const files = ['decode', 'prefill'].flatMap((name, at) =>
    [0, 1].map((rank) => [
      `${name}/rank${rank}.json`,
      traceText(rankEvents({ rank, isSlow: rank === at, device: 2 * at + rank }), rankRoot(rank, 2)),
    ]),
  );
  const { rows, slow, matchedCount } = await ranksOf(Object.fromEntries(files));
  expect([matchedCount, slow.map((row) => rows[row].label).toSorted()]).toEqual([
    20,
    ['decode · rank 0 · box', 'prefill · rank 1 · box'],
  ]);
});

test('traces that count from different base times are runs of their own, in the order of the time of day', async () => {
  const trace = (name: string, ts: number, baseTimeNanoseconds: number) =>
    traceText(launched(name, 1, ts, ts + 5, 50), { baseTimeNanoseconds });
  const { state, ask } = await open(folderWith({ 'a.json': trace('new', 0, 1.8e18), 'b.json': trace('old', 20, 1.7e18) }));
  expect([state.runs.length, (await ask('analysis')).kernels.map(({ name }) => name)]).toEqual([2, ['new']]);
});

test.each([
  [['out/a', 'out/b'], 'k', 1],
  [['monday/a', 'friday/b'], 'k', 2],
  [['node1/a', 'node2/b'], 'ncclDevKernel', 1],
])('hosts in %j that run %s are %i runs', async (folders, name, count) => {
  const processes = folders.map((folder, at) => [`${folder}/15`, new Story().kernel(name, at, 100 + at).records]);
  expect((await open(folderOf(Object.fromEntries(processes)))).state.runs).toHaveLength(count);
});

test('a pass’s database and markers join their workload', async () => {
  const passes = [0, 1].map((pass) => ({ kernel: 'halo', from: pass * 1e9, to: pass * 1e9 + 100, values: { [`C${pass}`]: 1 } }));
  const folder = folderWith({
    'sysinfo.csv': systemText('gfx942'),
    ...Object.fromEntries(
      passes.flatMap((one, pass) => [
        [`results_pmc_perf_${pass}.csv`, resultsText([one], 'long')],
        [
          `torch_trace_pmc_perf_${pass}_marker_api_trace.csv`,
          textOf('marker_api_trace', [call('MARKER_CORE_RANGE_API', 'op', one.from, one.to, 1)]),
        ],
      ]),
    ),
  });
  writeRocpd(join(folder, 'pmc_perf_1_71.db'), new Story().kernel('halo', 1e9, 1e9 + 100).records);
  expect((await open(folder)).state.runs).toMatchObject([{ passCount: 2, events: { kernel: 1, marker: 1 } }]);
});

test.each([
  [{}, 7],
  [{ Grid_Size: 4096 }, undefined],
  [{ VGPR_Count: 64 }, undefined],
])('a kernel whose earlier run had %j borrows the value %s', (more, value) => {
  const folder = folderOf({
    70: { counter_collection: [counter(kernel('k', 0, 100, more), 'SQ_INSTS', 7)] },
    71: { counter_collection: [counter(kernel('k', 1e9, 1e9 + 100), 'SQ_WAVES', 32)] },
  });
  expect(tracelane(['metrics', folder, '--json']).json().kernels[0].counters.SQ_INSTS).toBe(value);
});

test('a rate uses the time of the dispatches that were counted', () => {
  const story = new Story().kernel('k', 0, 1000).kernel('k', 2000, 2100, 0, { Dispatch_Id: 2 });
  const withCounter = { ...story.records, counter_collection: [counter(story.records.kernel_trace[0], 'TCC_REQ_sum', 1000)] };
  const { kernels } = tracelane(['metrics', folderOf({ 70: withCounter }), '--json']).json();
  expect(kernels[0].metrics.l2GBs).toBe(128);
});

test.each(['step[DECODE bs=2]', 'prefill[bs=2 tok=96]'])('%s is a step', async (name) => {
  const { steps } = await analysisOf(new Story().marker(name, 0, 50 * US).launch('k', US, 5 * US, 9 * US));
  expect(steps).toMatchObject([{ kind: 'step', name, gpuNs: 4 * US }]);
});

test('a comparison pairs two spellings of a kernel', () => {
  const sides = [
    ['_Z4tilePfi.kd', 'norm.kd', '_Z4tilePdi.kd'],
    ['tile(float*, int)', 'norm'],
  ].map((names) => folderWith({ 't.json': traceText(names.map((name, at) => span('kernel', name, 10 * at, 5))) }));
  const { kernels } = tracelane(['diff', ...sides, '--json']).json();
  expect(Object.fromEntries(kernels.map(({ beforeName, afterName }) => [beforeName, afterName]))).toEqual({
    '_Z4tilePfi.kd': 'tile(float*, int)',
    'norm.kd': 'norm',
    '_Z4tilePdi.kd': null,
  });
});
