import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { resultsText, systemText, writeTroubledWorkload } from '../builders/workload';
import { folderWith, newFolder, open, openMatrix } from './harness';

const dispatches = [
  { kernel: 'fill(int*, int)', from: 0, to: 1000, values: { SQ_WAVES: 10, TCC_HIT_sum: 0 } },
  { kernel: 'fill(int*, int)', from: 2000, to: 5000, values: { SQ_WAVES: 30, TCC_HIT_sum: 0 } },
];
const system = { 'sysinfo.csv': systemText('gfx942') };
const wide = resultsText(dispatches);
const totalOf = (matrix, name) => matrix.rows.find((row) => row.name === name).totals[0];

test.each([
  ['Omniperf 1.x', 'pmc_perf.csv', resultsText(dispatches, 'omniperf')],
  ['wide', 'pmc_perf.csv', wide],
  ['long', 'pmc_perf.csv', resultsText(dispatches, 'long')],
  ['retitled', 'pmc_perf.csv', wide.replaceAll('_', ' ')],
  ['unjoined', 'results_pmc_perf_0.csv', resultsText(dispatches, 'long')],
  [
    'resaved',
    'pmc_perf.csv',
    `\uFEFFMy run\r\n\r\n${wide
      .replace(/,(?! )/g, ';')
      .toLowerCase()
      .replaceAll('\n', '\r\n\r\n')}`,
  ],
])('a %s workload gives its dispatches, its GPU and its counters', async (_, name, text) => {
  const { totals, summary, matrix, statesOf, problems } = await openMatrix(folderWith({ ...system, [name]: text }));
  expect(totals).toEqual({ 'fill(int*, int)': [2, 4000] });
  expect(summary.agents).toMatchObject([{ host: 'node1', arch: 'gfx942' }]);
  expect(statesOf(['SQ_WAVES', 'TCC_HIT_sum'])).toEqual(['collected', 'zero']);
  expect(totalOf(matrix, 'SQ_WAVES')).toEqual({ dispatches: 2, sum: 40, min: 10, max: 30 });
  expect(problems).toEqual([]);
});

test('passes are one run that counts once, timed by the timing pass, and the folder is left as it was', async () => {
  const timed = dispatches.map((one) => ({ ...one, to: one.from + 500, values: {} }));
  const folder = folderWith({ ...system, 'pmc_perf.csv': wide, 'pmc_perf_0.csv': wide, 'timestamps.csv': resultsText(timed) });
  const { totals, summary, matrix } = await openMatrix(folder);
  expect([summary.runs.length, totals, totalOf(matrix, 'SQ_WAVES').sum]).toEqual([1, { 'fill(int*, int)': [2, 1000] }, 40]);
  expect(readdirSync(folder)).toHaveLength(4);
});

test('the accumulator is named after the level counter of its pass', async () => {
  const level = [{ ...dispatches[0], values: { SQ_LEVEL_WAVES: 1, SQ_ACCUM_PREV_HIRES: 99 } }];
  const { matrix } = await openMatrix(folderWith({ ...system, 'SQ_LEVEL_WAVES.csv': resultsText(level) }));
  expect(totalOf(matrix, 'SQ_LEVEL_WAVES_ACCUM').sum).toBe(99);
});

test('an empty column is named and is not taken for zeros', async () => {
  const rows = dispatches.map((one) => ({ ...one, values: { ...one.values, SQ_INSTS: '' } }));
  const { state, statesOf } = await openMatrix(
    folderWith({ ...system, 'pmc_perf.csv': resultsText(rows), 'perfmon/pmc_perf_0.txt': 'pmc: SQ_WAVES SQ_INSTS\n' }),
  );
  expect(statesOf(['SQ_WAVES', 'SQ_INSTS'])).toEqual(['collected', 'missing']);
  expect(state.diagnostics.find(({ code }) => code === 'empty-column').message).toContain('SQ_INSTS');
});

test('a description whose dies and shader engines disagree is doubted', async () => {
  const { problems } = await open(folderWith({ 'sysinfo.csv': systemText('gfx950', { se_per_gpu: 16 }), 'pmc_perf.csv': wide }));
  expect(problems).toMatchObject([{ code: 'doubtful-hardware', line: 2 }]);
});

test.each([
  ['sysinfo.csv', systemText('gfx942', { max_sclk: '2,100' })],
  ['roofline.csv', 'device,HBMBw\n0,#VALUE!\n'],
])('a figure of %s that cannot be read is reported', async (name, text) => {
  const { problems } = await open(folderWith({ ...system, 'pmc_perf.csv': wide, [name]: text }));
  expect(problems).toMatchObject([{ code: 'bad-row', count: 1 }]);
});

test('results that lack a column say which', async () => {
  const { state } = await open(folderWith({ ...system, 'pmc_perf.csv': wide.replace('Kernel_Name', 'What') }));
  expect(state.diagnostics.map(({ message }) => message)).toContainEqual(expect.stringContaining('lacks Kernel_Name'));
});

test('each absent counter has its state, evidence and remedy, and problems are grouped by cause', async () => {
  const { matrix, statesOf, cellOf, ask } = await openMatrix(writeTroubledWorkload(newFolder()));
  const states = {
    SQ_WAVES: 'collected',
    SQ_INSTS_LDS: 'zero',
    SQ_LEVEL_WAVES_ACCUM: 'rejected',
    SQ_INSTS: 'crashed',
    'TCC_HIT[1]': 'missing',
    SQ_INSTS_SALU: 'available',
  };
  expect(statesOf(Object.keys(states))).toEqual(Object.values(states));
  expect(matrix.problems.map(({ state, names }) => [state, names.length])).toEqual([
    ['rejected', 1],
    ['crashed', 2],
    ['missing', 16],
  ]);

  expect([(await cellOf('SQ_INSTS')).passes, (await cellOf('SQ_INSTS_SALU')).passes]).toEqual([['pmc_perf_1'], []]);
  const rejected = await cellOf('SQ_LEVEL_WAVES_ACCUM');
  expect(rejected.advice.cause).toContain('leaves out gfx950');
  expect(rejected.evidence.map(({ file, line }) => `${file}:${line}`).toSorted()).toEqual([
    'log.txt:7',
    'perfmon/SQ_LEVEL_WAVES.txt:1',
    'perfmon/SQ_LEVEL_WAVES.yaml:1',
  ]);
  expect((await cellOf('SQ_INSTS')).advice.command).toBe('rocprofv3 --pmc SQ_INSTS SQ_BUSY_CU_CYCLES -d rerun -- ./app');
  expect((await cellOf('TCC_HIT[1]')).advice.cause).toContain('can read double');
  expect(matrix.passes.map(({ name, command }) => command.includes(`${name}.txt`))).toEqual([true, true, true]);

  const { counters, notes } = await ask('recollect', { agent: matrix.columns[0].id });
  expect(counters.toSorted()).toEqual(['SQ_BUSY_CU_CYCLES', 'SQ_INSTS', 'SQ_LEVEL_WAVES_ACCUM']);
  expect(notes).toEqual([expect.stringMatching(/would fail again: TCC_HIT\[1\]/)]);
});

test('times that are means over passes keep their durations, and say nothing of idle time', async () => {
  const { totals, problems, ask } = await open(folderWith({ ...system, 'pmc_perf.csv': wide.replace(/\b(\d{17})\b/g, '$1.5') }));
  expect([totals, problems]).toMatchObject([{ 'fill(int*, int)': [2, 4000] }, [{ code: 'mean-timestamps' }]]);
  expect(await ask('analysis')).toMatchObject({
    gpus: [],
    gaps: [],
    causes: [],
    families: [{ totalNs: 4000 }],
    headline: expect.not.stringContaining('idle'),
  });
  expect([await ask('busy'), (await ask('timeline')).groups[0].busy]).toEqual([[], undefined]);
});
