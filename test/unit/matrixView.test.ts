import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { cellText, chooseMatrix, defaultMatrixChoices } from '../../shared/present/matrixView';
import { agents, counter, kernel } from '../builders/rocprofCsv';
import { writeTroubledWorkload } from '../builders/workload';
import { folderOf, newFolder, open, openMatrix, tracelane } from './harness';

const linesOf = (matrix, choices = {}) => chooseMatrix(matrix, { ...defaultMatrixChoices(matrix), ...choices }).lines;
const namesOf = (matrix, choices) => linesOf(matrix, choices).flatMap((line) => (line.type === 'counter' ? line.name : []));

test('a counter’s forms fold into one row, and the filters choose among rows', async () => {
  const { matrix } = await openMatrix(writeTroubledWorkload(newFolder()));
  const hit = linesOf(matrix).find(({ name }) => name === 'TCC_HIT');
  expect([hit.members.length, cellText(hit.cells[0])]).toEqual([33, expect.stringMatching(/^collected 300.*16 of 32 channels/)]);
  expect(namesOf(matrix, { problemsOnly: true })).toEqual(['SQ_BUSY_CU_CYCLES', 'SQ_INSTS', 'SQ_LEVEL_WAVES_ACCUM', 'TCC_HIT']);
  expect(namesOf(matrix, { search: 'summed over cycles' })).toEqual(['SQ_LEVEL_WAVES_ACCUM']);
  const byPass = linesOf(matrix, { byPass: true }).map((line) => line.title ?? line.name);
  expect(byPass.slice(byPass.indexOf('pmc_perf_1')).slice(0, 3)).toEqual(['pmc_perf_1', 'SQ_BUSY_CU_CYCLES', 'SQ_INSTS']);
});

test('differences are the counters that one architecture lacks', async () => {
  const { engine } = await open();
  const names = namesOf(await engine.request('counters', { archs: ['gfx942', 'gfx950'] }), { differencesOnly: true });
  expect(['SQ_INSTS_VALU_MFMA_MOPS_F6F4', 'SQ_WAVES'].map((name) => names.includes(name))).toEqual([true, false]);
});

test('a name stays text in a spreadsheet and in Markdown', () => {
  const name = '=X|<b>![a](b)';
  const folder = folderOf({ 70: { agent_info: agents(['gfx942']), counter_collection: [counter(kernel('k', 0, 9), name, 2)] } });
  const textOf = (format) => tracelane(['counters', folder, '--format', format]).stdout;
  expect(Papa.parse(textOf('csv')).data[1].slice(1)).toEqual([`'${name}`, expect.any(String), 'collected', '2']);
  expect(textOf('markdown')).toContain(String.raw`| =X\|\<b\>\!\[a\](b) | collected 2 |`);
});
