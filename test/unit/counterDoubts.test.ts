// Counter files that count a dispatch several times, or hold values that cannot be true.
import { join } from 'node:path';
import Database from 'libsql';
import { expect, test } from 'vitest';
import { tableName, writeRocpd } from '../builders/rocpd';
import { agents, counter, HOUR, kernel, writeCsvFiles } from '../builders/rocprofCsv';
import { resultsText, systemText } from '../builders/workload';
import { folderOf, folderWith, newFolder, open, tracelane } from './harness';

const gpus = (...archs) => agents(archs).map((agent) => ({ ...agent, Cu_Count: 100, Num_Xcc: 8, Max_Waves_Per_Cu: 32 }));
const dispatch = (id, more = {}) => kernel('k', id * 1e6, id * 1e6 + 1e5, { Dispatch_Id: id, ...more });
const rowsOf = (row, values) => Object.entries(values).map(([name, value]) => counter(row, name, value));
const counted = (values, arch = 'gfx942') =>
  folderOf({
    70: { agent_info: gpus(arch), counter_collection: values.flatMap((own, index) => rowsOf(dispatch(index + 1), own)) },
  });

function metricsOf(folder) {
  const { kernels, diagnostics } = tracelane(['metrics', folder, '--json']).json();
  return { ...kernels[0], kernels, doubts: diagnostics.map(({ code, count }) => [code, count]), diagnostics };
}

test('the replays of a dispatch count once, and another kernel with its id counts apart', () => {
  const rows = [
    ...rowsOf(dispatch(1), { SQ_WAVES: 32, TCC_HIT_sum: 30 }),
    ...rowsOf(dispatch(2, { Dispatch_Id: 1 }), { SQ_WAVES: 32, TCC_MISS_sum: 10 }),
    ...rowsOf(dispatch(3, { Dispatch_Id: 1, Kernel_Name: 'other' }), { SQ_INSTS: 5 }),
  ];
  const { kernels, doubts } = metricsOf(folderOf({ 70: { agent_info: gpus('gfx942'), counter_collection: rows } }));
  expect(kernels).toMatchObject([
    { name: 'k', dispatches: 1, counters: { SQ_WAVES: 32 }, metrics: { l2HitRatePct: 75 } },
    { name: 'other' },
  ]);
  expect(doubts).toEqual([['replayed-counters', 1]]);
});

/** The grid needs 32 waves. Each value is a row of the database, in this order. */
function databaseWith(rows) {
  const path = join(newFolder(), '70_results.db');
  const names = [...new Set(rows.map(([name]) => name))];
  writeRocpd(path, {
    agent_info: gpus('gfx942'),
    kernel_trace: [dispatch(1)],
    counter_collection: names.map((name) => counter(dispatch(1), name, 1)),
  });
  const database = new Database(path);
  const values = rows.map(([name, value]) => `(1, ${names.indexOf(name) + 1}, ${value})`);
  database.exec(
    `DELETE FROM ${tableName('pmc_event')}; INSERT INTO ${tableName('pmc_event')} (event_id, pmc_id, value) VALUES ${values.join()}`,
  );
  database.close();
  return path;
}

test.each([
  ['too many waves', 'SQ_WAVES=16 SQ_WAVES=16 SQ_WAVES=16 SQ_WAVES=16', { SQ_WAVES: 32 }, 1],
  ['a counter that comes again', 'A=4 A=6 B=1 A=5 A=7 C=2', { A: 11, B: 1, C: 2 }, 1],
  ['hardware instances', 'SQ_WAVES=16 SQ_WAVES=16 A=3 A=3', { SQ_WAVES: 32, A: 6 }, 0],
  ['instances that take turns', 'A=1 B=2 A=1 B=2', { A: 2, B: 4 }, 0],
])('a database’s rows with %s', (_, rows, expected, replayed) => {
  const { counters, doubts } = metricsOf(databaseWith(rows.split(' ').map((row) => row.split('='))));
  expect([counters, doubts.length]).toEqual([expected, replayed]);
});

test('a dispatch whose cycles cannot be true stays out of the metrics', () => {
  const sound = { GRBM_GUI_ACTIVE: 1_600_000, SQ_ACTIVE_INST_VALU: 10_000_000 };
  const { metrics, doubts } = metricsOf(counted([sound, { GRBM_GUI_ACTIVE: 3e9, SQ_ACTIVE_INST_VALU: 1 }, sound]));
  expect([metrics.valuUtilizationPct, doubts]).toEqual([50, [['implausible-counter', 1]]]);
});

test('lost, doubled and wrapped counts are doubted, and waves that were only restored are not', () => {
  const waves = (...counts) => metricsOf(counted(counts.map((SQ_WAVES) => ({ SQ_WAVES }))));
  expect(waves(32, 0, 32, 64, 32)).toMatchObject({ counters: { SQ_WAVES: 32 }, doubts: [['implausible-counter', 2]] });
  expect(waves(32, 34, 36)).toMatchObject({ counters: { SQ_WAVES: 34 }, doubts: [] });
  expect(metricsOf(counted([{ A: 7 }, { A: '18446744073709551610' }]))).toMatchObject({
    counters: { A: 7 },
    doubts: [['implausible-counter', 1]],
  });
});

test('counters that no kernel can leave at 0 are doubted, with the remedy on RDNA', () => {
  const { diagnostics } = metricsOf(counted([{ SQ_WAVES: 64, GL2C_HIT_sum: 0, GL2C_MISS_sum: 0 }], 'gfx1201'));
  expect(diagnostics).toMatchObject([
    { code: 'implausible-counter', count: 2, message: expect.stringContaining('profile_standard') },
  ]);
  const allHits = metricsOf(counted([{ TCC_HIT_sum: 9, TCC_MISS_sum: 0 }]));
  expect([allHits.doubts, allHits.flags.l2HitRatePct]).toEqual([[], ['zeroInput']]);
});

test('each dispatch is measured against its own GPU', () => {
  const agent_info = gpus('gfx942', 'gfx942').map((agent, index) =>
    index === 2 ? { ...agent, Cu_Count: 40, Num_Xcc: 4 } : agent,
  );
  const counter_collection = [
    ...rowsOf(dispatch(1), { GRBM_GUI_ACTIVE: 8000, SQ_ACTIVE_INST_VALU: 50_000 }),
    ...rowsOf(dispatch(2, { Agent_Id: 'Agent 2' }), { GRBM_GUI_ACTIVE: 4000, SQ_ACTIVE_INST_VALU: 10_000 }),
  ];
  const { kernels } = metricsOf(folderOf({ 70: { agent_info, counter_collection } }));
  expect(Object.fromEntries(kernels.map(({ gpuKind, metrics }) => [gpuKind, metrics.valuUtilizationPct]))).toEqual({
    'gfx942, 100 CUs': 50,
    'gfx942, 40 CUs': 25,
  });
});

const numbered = (folder, from, hits, hostname = 'node1') => ({
  [`w/${folder}/sysinfo.csv`]: systemText('gfx942', { hostname }),
  [`w/${folder}/pmc_perf_0.csv`]: resultsText([{ kernel: 'k', from, to: from + 900 + hits, values: { TCC_HIT_sum: hits } }]),
  [`w/${folder}/pmc_perf_1.csv`]: resultsText([
    { kernel: 'k', from: from + 5000, to: from + 6000, values: { TCC_MISS_sum: 100 - hits } },
  ]),
});

test('numbered workloads are the ranks of one run if they ran together, and else experiments', async () => {
  for (const other of [numbered(1, 100, 10), numbered(1, HOUR, 10, 'node2')])
    expect(metricsOf(folderWith({ ...numbered(0, 0, 90), ...other }))).toMatchObject({
      dispatches: 2,
      metrics: { l2HitRatePct: 50 },
    });
  expect((await open(folderWith({ ...numbered(0, 0, 90), ...numbered(1, HOUR, 10) }))).state.runs).toHaveLength(2);
});

test('the database’s LDS, which has the launch’s share, is kept beside a CSV, unless it spells kernels in another way', async () => {
  for (const [name, ldsBytes] of [
    ['k', 4096],
    ['_Z1k', 512],
  ]) {
    const folder = newFolder();
    writeCsvFiles(join(folder, '70'), { agent_info: gpus('gfx942'), kernel_trace: [dispatch(1)] });
    writeRocpd(join(folder, '70_results.db'), {
      agent_info: gpus('gfx942'),
      kernel_trace: [dispatch(1, { Kernel_Name: name, LDS_Block_Size: 4096 })],
    });
    const { totals, detailsOf } = await open(folder);
    expect([totals, (await detailsOf('k')).fields.ldsBytes]).toEqual([{ k: [1, 1e5] }, ldsBytes]);
  }
});
