import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agents, counter, HOUR, kernel, ticks } from '../builders/rocprofCsv';
import { folderOf, open } from './harness';

const one = (from: number, to: number, more = {}) => ({ kernel_trace: [kernel('k', from, to, more)] });
const counted = (from: number, to: number, name: string) => ({
  agent_info: agents(['gfx942']),
  counter_collection: [counter(kernel('k', from, to), name, 5)],
});

test('processes that overlap are one run, and the newest run is the last', async () => {
  const { summary, state } = await open(
    folderOf({ 'n/9': one(HOUR, HOUR + 10), 'n/10': one(0, 100), 'n/11': one(90, 300), 'n/12': one(250, 400) }),
  );
  expect(summary.runs.map(({ id, name, startNs, spanNs }) => [id, name, startNs, spanNs])).toEqual([
    [1, 'n/10 and 2 more', ticks(0), 400],
    [2, 'n/9', ticks(HOUR), 10],
  ]);
  expect(state.newestRun).toBe(summary.runs[1].key);
});

test('a run from after a reboot is the newest, though its times are smaller', async () => {
  const folder = folderOf({ before: one(0, 10), after: one(0, 0, { Start_Timestamp: HOUR, End_Timestamp: HOUR + 5 }) });
  const lastWeek = new Date(Date.now() - 7 * 86_400_000);
  utimesSync(join(folder, 'before_kernel_trace.csv'), lastWeek, lastWeek);
  const { state } = await open(folder);
  expect(state.runs.find(({ key }) => key === state.newestRun)?.name).toBe('after');
});

test('hosts are joined run by run, each from its own zero, and that is said', async () => {
  const { summary, problems, detailsOf } = await open(
    folderOf({
      'a/1': one(0, 10),
      'a/2': one(HOUR, HOUR + 20),
      'b/1': one(50 * HOUR, 50 * HOUR + 30),
      'b/2': one(60 * HOUR, 60 * HOUR + 40),
    }),
  );
  expect(summary.runs.map(({ hosts, spanNs }) => [hosts, spanNs])).toEqual([
    [['a', 'b'], 30],
    [['a', 'b'], 40],
  ]);
  expect((await detailsOf('k', 2)).event).toMatchObject({ startNs: 0, durationNs: 40, startTicks: ticks(60 * HOUR) });
  expect(problems.map(({ code }) => code)).toEqual(['hosts-unaligned', 'runs-assumed']);
});

test('passes are one run whose lowest-numbered pass counts, and a second round of passes is another', async () => {
  const { summary, ask } = await open(
    folderOf({
      'pmc_2/n/1': counted(0, 10, 'SQ_WAVES'),
      'pmc_10/n/2': counted(100, 120, 'GRBM_COUNT'),
      'pmc_2/n/3': counted(HOUR, HOUR + 30, 'SQ_WAVES'),
      'pmc_10/n/4': counted(HOUR + 100, HOUR + 140, 'GRBM_COUNT'),
      'pmc_11/n/5': counted(HOUR + 200, HOUR + 250, 'TCC_HIT_sum'),
    }),
  );
  expect(summary.runs.map(({ spanNs, passCount, events }) => [spanNs, passCount, events.kernel])).toEqual([
    [10, 2, 1],
    [30, 3, 1],
  ]);
  expect(
    (await ask('counters', { archs: [] })).rows.filter(({ states }) => states[0] === 'collected').map(({ name }) => name),
  ).toEqual(['GRBM_COUNT', 'SQ_WAVES', 'TCC_HIT_sum']);
});

test('a pass that only timed the run is the one that counts', async () => {
  expect((await open(folderOf({ 'pass_1/run': counted(0, 900, 'SQ_WAVES'), 'pass_2/run': one(HOUR, HOUR + 7) }))).totals).toEqual(
    { k: [1, 7] },
  );
});

test.each([
  ['Agent 2', 9],
  [2, 9],
  ['Agent 8', 8],
  ['GPU 1', 9],
])('agent "%s" is node %i', async (Agent_Id, nodeId) => {
  const { ask } = await open(folderOf({ 'n/1': { agent_info: agents(['gfx942', 'gfx950'], 8), ...one(0, 10, { Agent_Id }) } }));
  const { groups, idleGpus } = await ask('timeline');
  expect([groups.map(({ key }) => key), idleGpus.length]).toEqual([[`n/${nodeId}`], 1]);
});

test('two ranks that each see their GPU as Agent 1 are on two GPUs, and a third without a list is not guessed', async () => {
  const rank = (node: number) => ({ agent_info: agents(['gfx942'], node), ...one(0, 10 + node) });
  const { summary } = await open(folderOf({ 'n/1': rank(4), 'n/2': rank(5), 'n/3': one(0, 9) }));
  expect(summary.agents.map(({ id, arch }) => [id, arch])).toEqual([
    ['n/4', 'gfx942'],
    ['n/5', 'gfx942'],
    ['n/agent-1', null],
  ]);
});

test('a single file is read alone, with the agent list beside it', async () => {
  const folder = folderOf({
    a: { agent_info: agents(['gfx950']), ...one(0, 10) },
    b: { agent_info: agents(['gfx942'], 3), ...one(5, 20) },
  });
  const { summary } = await open(join(folder, 'a_kernel_trace.csv'));
  expect([summary.events, summary.agents.map(({ arch }) => arch)]).toEqual([{ kernel: 1 }, ['gfx950']]);
});
