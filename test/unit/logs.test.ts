import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseLog, reducedLog } from '../../electron/engine/formats/console-log/format';
import { computeLog, rejectionLine, resultLine } from '../builders/workload';
import { folderWith, open, openMatrix, tracelane } from './harness';

const v1Pass = (counters: string) =>
  `RPL: result dir '/tmp/r/input_results'\nROCProfiler: input from "/tmp/r/input.xml"\n  2 metrics\n    ${counters}\n`;
const v2Pass = (counters: string[]) =>
  `ROCProfilerV2: Collecting the following counters:\n${counters.map((name) => `- ${name}\n`).join('')}Enabling Counter Collection\n`;
const v3Start = '[rocprofv3] tool initialization ::     0.1 sec\n';
const logs = {
  'rocprof v1': `RPL: profiling '"./app"'\nRPL: input file 'in.txt'\n${v1Pass('SQ_WAVES, SQ_INSTS')}${v1Pass('TCC_HIT[0], TCC_MISS[0]')}`,
  rocprofv2: v2Pass(['SQ_WAVES', 'SQ_INSTS']) + v2Pass(['TCC_HIT[0]', 'TCC_MISS[0]']),
};
const passesOf = (text: string) => parseLog(text, () => {}).passes.map(({ counters, failure }) => [counters, failure?.text]);

test.each(Object.entries(logs))(
  'a log of %s gives its passes, and blames the last for a crash, whichever line breaks it has lost',
  (tool, log) => {
    expect(parseLog(log, () => {}).tool).toBe(tool);
    fc.assert(
      fc.property(fc.infiniteStream(fc.constantFrom('\n', '\r\n', ' ', '  ')), (breaks) => {
        const pasted = `${log}Segmentation\u00a0fault\n`.replaceAll('\n', () => breaks.next().value);
        expect(passesOf(pasted)).toEqual([
          [['SQ_WAVES', 'SQ_INSTS'], undefined],
          [['TCC_HIT[0]', 'TCC_MISS[0]'], 'a segmentation fault'],
        ]);
      }),
    );
  },
);

test.each([
  ...Object.values(logs),
  `${v3Start}${resultLine('out/pmc_1/70_counter_collection.csv')}\n`,
  computeLog({ pmc_perf_0: [resultLine('out/pmc_1/70_counter_collection.csv')] }),
])('healthy log %# raises no alarm', async (log) => {
  const { matrix, state } = await openMatrix(folderWith({ 'run.log': log }));
  expect(matrix.passes.length).toBeGreaterThan(0);
  expect([matrix.problems, state.diagnostics.filter(({ severity }) => severity !== 'info')]).toEqual([[], []]);
});

test('the ranks of one rocprofv3 pass are one pass', () => {
  const log = ['pmc_1/70', 'pmc_1/71', 'pmc_2/72']
    .map((prefix) => `${v3Start}${resultLine(`out/${prefix}_counter_collection.csv`)}\n`)
    .join('');
  expect(parseLog(log, () => {}).passes.map(({ number, prefixes }) => [number, prefixes])).toEqual([
    [1, ['70', '71']],
    [2, ['72']],
  ]);
});

test('a rejection alone names the GPU, and leaves the other counters unknown', async () => {
  const { matrix, statesOf, problems } = await openMatrix(
    folderWith({ 'run.log': `${rejectionLine('gfx950', ['SQ_WAVES', 'TCC_EA_RDREQ'], ['TCC_EA_RDREQ'])}\n` }),
  );
  expect([matrix.columns[0].arch, statesOf(['SQ_WAVES', 'TCC_EA_RDREQ'])]).toEqual(['gfx950', ['unknown', 'rejected']]);
  expect(problems).toContainEqual({ code: 'counter-rejected', line: 1, count: 1 });
});

test('secrets in a logged command are neither printed nor kept with a paste', async () => {
  const log = computeLog({ pmc_perf_0: ['Aborted (core dumped)'] }).replaceAll(
    './app',
    'env HF_TOKEN=sesame1 ./app --api-key sesame2 https://me:sesame3@example.org',
  );
  const { stdout, stderr } = tracelane(['counters', folderWith({ 'log.txt': log }), '--json']);
  const { engine } = await open();
  for (const text of [stdout + stderr, readFileSync(await engine.request('keepPaste', { text: log }), 'utf8')]) {
    expect(text).toContain('./app --api-key');
    expect(text).not.toContain('sesame');
  }
  expect(await engine.request('keepPaste', { text: 'Segmentation fault' })).toBeNull();
});

test.each([
  ...Object.values(logs),
  computeLog({ a: [rejectionLine('gfx950', ['A', 'B'], ['B']), resultLine('o/7_counter_collection.csv')] }),
])('pasted log %# says the same without the lines that are not read', (log) => {
  const noisy = `$ PW=sesame ./run.sh\n${log}password is sesame\nSegmentation fault\n`;
  expect(reducedLog(noisy)).not.toContain('sesame');
  expect(parseLog(reducedLog(noisy), () => {})).toEqual(parseLog(noisy, () => {}));
});

test('a clean log says how many passes ran, on which GPU, and where the results are', () => {
  const wrote = [resultLine('/w/out/pmc_1/70_counter_collection.csv')];
  const log = computeLog({ pmc_perf_0: wrote, pmc_perf_1: wrote }).replace('Target: MI350', 'Path: /w\nTarget: MI300A_A1');
  const folder = folderWith({ 'log.txt': log });
  const { agents, logs: told } = tracelane(['summary', folder, '--json']).json();
  expect([agents, told]).toMatchObject([
    [{ arch: 'gfx942', name: 'MI300A_A1' }],
    [{ passCount: 2, failedCount: 0, resultsFolder: '/w' }],
  ]);
  expect(tracelane(['counters', folder]).stdout).toMatch(
    /on MI300A_A1 \(gfx942\)\. 2 passes ran, and none failed\. Open \/w along/,
  );
});

test('counters that were found are accepted, and -E is not advised to a line that has it', () => {
  const log = computeLog({ a: [rejectionLine('gfx950', ['SQ_WAVES', 'SQ_LEVEL_WAVES_ACCUM'], ['SQ_LEVEL_WAVES_ACCUM'])] });
  const answer = (text: string) => tracelane(['counters', folderWith({ 'log.txt': text }), '--json']).json();
  expect(answer(log)).toMatchObject({
    agents: [{ accepted: ['SQ_WAVES'] }],
    problems: [{ remedy: expect.stringContaining('-E') }],
  });
  expect(answer(log.replace('rocprofv3 -i', 'rocprofv3 -E x.yaml -i')).problems[0].remedy).toMatch(
    /^Add gfx950 to the definition’s architectures in that file/,
  );
});

async function planOfMissing(log: string) {
  const { ask, matrix } = await openMatrix(folderWith({ 'run.log': log }));
  const wanted = await ask('recollect', { agent: matrix.columns[0].id });
  return { wanted, plan: await ask('plan', { ...wanted, metrics: [], format: 'txt', inputName: 'counters.txt' }) };
}

test('what is missing is collected with the GPU, the profiler and the program of the log', async () => {
  const { wanted, plan } = await planOfMissing(
    `${logs['rocprof v1'].replace('./app', './transpose -n 4')}Device name Vega 10 XL/XT\nSegmentation fault\n`,
  );
  expect([wanted.arch, plan.refused, plan.extra, plan.input.text, plan.command]).toEqual([
    'gfx900',
    [],
    null,
    'pmc: TCC_HIT[0] TCC_MISS[0]\n',
    'rocprof -i counters.txt -o counters.csv ./transpose -n 4',
  ]);
});

test('where a log names no GPU, none is assumed', async () => {
  const { wanted, plan } = await planOfMissing(`${logs.rocprofv2}Input metrics out of HW limit\n`);
  expect([wanted.arch, plan.passes, plan.refused]).toMatchObject(['', [], [{ remedy: 'Choose its architecture.' }]]);
});

test('a log that was copied from a web page, with no-break spaces, is recognised', async () => {
  const { state } = await open(folderWith({ 'run.log': v1Pass('SQ_WAVES').replaceAll(' ', '\u00a0') }));
  expect(state.logs).toMatchObject([{ passCount: 1 }]);
});
