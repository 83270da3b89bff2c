// Captures that are opened together: each column of the matrix must be what its capture shows alone.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { emptyView } from '../../shared/contract/savedView';
import { agents, counter, kernel, writeFile } from '../builders/rocprofCsv';
import { computeLog, rejectionLine, resultLine, resultsText, systemText, writeTroubledWorkload } from '../builders/workload';
import { folderOf, folderWith, newFolder, open } from './harness';

async function columnsOf(...paths: string[]) {
  const { engine, state } = await open(...paths);
  const { columns, rows } = await engine.request('counters', { archs: [] });
  const own = (column: number) =>
    rows
      .filter(({ states }) => states[column] !== 'unsupported')
      .map(({ name, states, totals }) => [name, states[column], totals[column]]);
  return { state, byArch: Object.fromEntries(columns.map(({ arch }, column) => [arch, own(column)])) };
}

const soundWorkload = (hostname: string) =>
  folderWith({
    'sysinfo.csv': systemText('gfx942', { hostname, gpu_model: 'MI300X' }),
    'perfmon/pmc_perf_0.txt': 'pmc: SQ_WAVES TA_BUSY_avr\n',
    'pmc_perf.csv': resultsText([{ kernel: 'k', from: 0, to: 900, values: { SQ_WAVES: 3, TA_BUSY_avr: 1 } }]),
  });
const counted = (prefix: string, arch: string, names: string[], collective = false) => {
  const counter_collection = names.map((name) => counter(kernel(collective ? 'ncclDevKernel' : arch, 0, 10), name, 5));
  return folderWith(
    { 'input.txt': `pmc: ${names.join(' ')}\n` },
    folderOf({ [prefix]: { agent_info: agents([arch]), counter_collection } }),
  );
};
const troubled = () => writeTroubledWorkload(newFolder());
const loneLog = () =>
  writeFile(
    newFolder(),
    'log.txt',
    computeLog({
      pmc_perf_0: [rejectionLine('gfx950', ['SQ_WAVES', 'NO_SUCH'], ['NO_SUCH']), resultLine('out/70_counter_collection.csv')],
    }),
  );

test.each([
  ['workloads of two hosts', () => [troubled(), soundWorkload('node2')]],
  ['workloads whose hosts have one name', () => [troubled(), soundWorkload('node1')]],
  ['a workload and a rocprofv3 run', () => [troubled(), counted('out', 'gfx942', ['SQ_WAVES', 'GRBM_COUNT'])]],
  [
    'rocprofv3 runs of two hosts',
    () => [
      counted('node1/70', 'gfx950', ['SQ_WAVES', 'CPC_CANE_BUSY']),
      counted('node2/70', 'gfx942', ['SQ_WAVES', 'GRBM_COUNT']),
    ],
  ],
  [
    'rocprofv3 runs that name no host',
    () => [counted('a', 'gfx950', ['SQ_WAVES', 'CPC_CANE_BUSY']), counted('b', 'gfx942', ['SQ_WAVES'])],
  ],
  ['a log and the workload of another GPU', () => [loneLog(), soundWorkload('node2')]],
])('%s keep their own requests and definitions', async (_, make) => {
  const paths = make();
  const alone = { ...(await columnsOf(paths[0])).byArch, ...(await columnsOf(paths[1])).byArch };
  expect(Object.keys(alone).toSorted()).toEqual(['gfx942', 'gfx950']);
  expect((await columnsOf(...paths)).byArch).toEqual(alone);
});

test('two workloads are two runs that stand side by side, also within one folder', async () => {
  const folder = newFolder();
  writeTroubledWorkload(join(folder, 'a'));
  folderWith(
    {
      'sysinfo.csv': systemText('gfx942', { hostname: 'node2' }),
      'pmc_perf.csv': resultsText([{ kernel: 'k', from: 0, to: 9, values: { SQ_WAVES: 3 } }]),
    },
    join(folder, 'b'),
  );
  const { state } = await open(folder);
  expect([state.runs.map(({ name }) => name), state.countsApart]).toEqual([['a', 'b'], true]);
  expect(state.diagnostics.map(({ code }) => code)).not.toContain('hosts-unaligned');
});

test('a report of two hosts keeps whose requests are whose', async () => {
  const paths = [
    counted('node1/70', 'gfx950', ['SQ_WAVES', 'CPC_CANE_BUSY'], true),
    counted('node2/70', 'gfx942', ['GRBM_COUNT'], true),
  ];
  const { byArch } = await columnsOf(...paths);
  const { ask, engine } = await open(...paths);
  const { draft } = await ask('draftReport', { view: emptyView, theme: 'light', anonymize: false, replaceNames: false });
  const path = join(newFolder(), 'bug.zip');
  await engine.request('saveDraft', { draft, path });
  expect((await columnsOf(path)).byArch).toEqual(byArch);
});
