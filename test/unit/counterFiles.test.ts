import { expect, test } from 'vitest';
import { agents, counter, kernel } from '../builders/rocprofCsv';
import { folderOf, folderWith, openMatrix, tracelane } from './harness';

const dispatch = kernel('k', 0, 10);
const run = (more = {}) => ({
  agent_info: agents(['gfx942', 'gfx942']),
  counter_collection: [counter(dispatch, 'SQ_WAVES', 4)],
  ...more,
});
const withRun = (files) => folderWith(files, folderOf({ 70: run() }));

test.each([
  ['in.txt', '# wanted\r\n\r\nPMC : SQ_WAVES, SQ_INSTS # both\r\n'],
  ['in.yaml', 'jobs:\n  - pmc:\n      - SQ_WAVES\n      - SQ_INSTS\n'],
  ['in.json', '{ "jobs": [{ "pmc": ["SQ_WAVES", "SQ_INSTS"] }] }'],
])('%s is a request: missing where the GPU worked, unknown where it was idle', async (name, text) => {
  const { statesOf, problems } = await openMatrix(withRun({ [name]: text }));
  expect([statesOf(['SQ_WAVES', 'SQ_INSTS']), statesOf(['SQ_INSTS'], 1)]).toEqual([['collected', 'missing'], ['unknown']]);
  expect(problems).toMatchObject([{ code: 'counter-missing', count: 1 }]);
});

test('a request for another device, or the input file of another run, raises no alarm', async () => {
  const { statesOf, problems } = await openMatrix(
    withRun({ 'in.txt': 'pmc: SQ_WAVES SQ_INSTS:device=1\n', 'old.txt': 'pmc: TCC_HIT_sum\n' }),
  );
  expect([statesOf(['SQ_INSTS', 'TCC_HIT_sum']), problems]).toEqual([['available', 'unknown'], []]);
});

test.each([
  ['TCC_EA_RDREQ_sum', /TCC_EA_\* is called TCC_EA0_\*/],
  ['L2CacheHit', /its inputs exist\. Collect TCC_HIT and TCC_MISS/],
  ['SQ_WAVS', /Near matches: SQ_WAVES/],
])('the remedy for %s is specific', async (name, remedy) => {
  const { advice } = await (await openMatrix(withRun({ 'in.txt': `pmc: SQ_WAVES ${name}\n` }))).cellOf(name);
  expect(`${advice.cause} ${advice.remedy}`).toMatch(remedy);
});

const mapSchema = 'MINE:\n  architectures:\n    gfx942/gfx90a:\n      block: SQ\n      event: 9\n  description: My own\n';
const listSchema = `rocprofiler-sdk:
  counters-schema-version: 1
  counters:
    - name: MINE
      description: My own
      definitions:
        - architectures: [gfx942]
          block: SQ
          event: 9
`;
const listing = 'GPU : 0\nName : gfx942\n\nCounter_Name : MINE\nDescription : My own\nBlock : SQ\n';

test.each([
  ['counter_defs.yaml', mapSchema, 9, 'unsupported'],
  ['config.yaml', listSchema, 9, 'unsupported'],
  ['avail.txt', listing, null, 'unsupported'],
  ['old-mac.txt', listing.replaceAll('\n', '\r'), null, 'unsupported'],
  ['extra.yaml', mapSchema, 9, 'available'],
])('%s defines counters, in place of the bundled table unless it holds extras', async (name, text, event, bundledState) => {
  const { matrix, cellOf, ask } = await openMatrix(withRun({ [name]: text }));
  expect(matrix.rows.find((row) => row.name === 'MINE')).toMatchObject({
    description: 'My own',
    states: ['available', 'available'],
  });
  expect(await cellOf('MINE')).toMatchObject({ definition: { block: 'SQ', event }, definedBy: name });
  const { rows } = await ask('counters', { archs: ['gfx950'] });
  expect(rows.find((row) => row.name === 'SQ_INSTS').states[0]).toBe(bundledState);
});

test('the definitions under ROCM_PATH are used, and named with their version', () => {
  const ROCM_PATH = folderWith({ 'share/rocprofiler-sdk/config.yaml': listSchema, '.info/version': '7.2.1-40\n' });
  const [agent] = tracelane(['counters', '--arch', 'gfx942', '--json'], { ROCM_PATH }).json().agents;
  expect([agent.counters.MINE, agent.definitions]).toEqual(['available', expect.stringMatching(/^ROCm 7\.2\.1 /)]);
});

const formula = (name, expression) => `${name}:\n  architectures:\n    gfx942:\n      expression: ${expression}\n`;

test.each([
  ['a cycle', formula('A', 'B + 1') + formula('B', '2 * A'), 'bad-formula'],
  ['code', formula('A', 'process.exit(1)'), 'bad-formula'],
  ['broken YAML', `${formula('A', '1')}B: [\n`, 'decode-failed'],
  ['tabs', formula('A', '1').replaceAll('  ', '\t'), 'decode-failed'],
  ['an incomplete entry', `${formula('A', '1')}B: 3\n`, 'bad-row'],
])('%s gets a message with its line, and the rest loads', async (_, text, code) => {
  const { problems, statesOf } = await openMatrix(withRun({ 'extra.yaml': text }));
  expect([problems, statesOf(['SQ_WAVES'])]).toMatchObject([[{ code, line: expect.any(Number) }], ['collected']]);
});
