// What the user can say of a capture: what its names mean, and which of its files are one run.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { classifyKernel } from '../../shared/model/nameRules';
import { rankEvents, rankRoot, traceText } from '../builders/chromeTrace';
import { HOUR, kernel, writeCsvFiles } from '../builders/rocprofCsv';
import { Story, US } from '../builders/story';
import { folderOf, folderWith, open, tracelane } from './harness';

const rule = (kind, text) => ({ kind, text });

test.each([
  [[], 'aiter::cross_device_reduce_2stage<half>', 'collective', 'the built-in rule for “cross_device_reduce”'],
  [[rule('collective', 'RING*sum')], 'my::ring_f16_sum(int)', 'collective', 'your rule collective=RING*sum'],
  [[rule('collective', 'sum*ring')], 'ring_total', 'other', undefined],
  [[rule('compute', 'nccl_local')], 'nccl_local_gemm', 'GEMM', 'your rule compute=nccl_local'],
  [[rule('gemm', 'mm<int>(a[')], 'mm<int>(a[2])', 'GEMM', 'your rule gemm=mm<int>(a['],
])('with %j, %s is of the family %s', (rules, name, family, why) =>
  expect(classifyKernel(rules, name)).toMatchObject({ family, rule: why }),
);

test('rules make collectives, copies and steps, in every answer', () => {
  const story = new Story()
    .marker('frame', 0, 90 * US)
    .launch('shuffle', US, 10 * US, 30 * US)
    .launch('mover', 3 * US, 30 * US, 40 * US);
  const folder = folderOf({ 70: story.records });
  const rules = ['--rule', 'collective=shuf', '--rule', 'Copy=mover', '--rule', 'step=frame', '--json'];
  const { gpus, steps } = tracelane(['analyze', folder, ...rules]).json();
  expect(gpus).toMatchObject([{ computeNs: 0, exposedCommNs: 20 * US, exposedCopyNs: 10 * US }]);
  expect(steps).toMatchObject([{ name: 'frame', gpuNs: 30 * US }]);
  const { rows } = tracelane(['sql', folder, '--query', "SELECT name FROM kernels WHERE family = 'collective'", ...rules]).json();
  expect([rows, tracelane(['analyze', folder, '--rule', 'fast=k']).status]).toEqual([[{ name: 'shuffle' }], 2]);
});

test('a changed rule changes the answers about what is open, and details name it', async () => {
  const traces = [0, 1].map((rank) => [
    `${rank}.json`,
    traceText(rankEvents({ rank, isSlow: rank === 1, collective: 'xchg' }), rankRoot(rank, 2)),
  ]);
  const { ask, engine, detailsOf } = await open(folderWith(Object.fromEntries(traces)));
  expect((await ask('ranks', { buckets: 1 })).matchedCount).toBe(0);
  await engine.request('setRules', { rules: [rule('collective', 'xchg')] });
  const { matchedCount, slow, rows } = await ask('ranks', { buckets: 1 });
  const { sort } = await detailsOf('xchg');
  await engine.request('setRules', { rules: [] });
  expect([matchedCount, slow, rows[0].communicationNs]).toEqual([10, [1], 4000 * US]);
  expect(sort).toBe('collective, by your rule collective=xchg');
});

test('a kept analysis is of its rules, and of the files as they are', () => {
  const kernels = Array.from({ length: 50_000 }, (_, index) => kernel('k', 10 * index, 10 * index + 5));
  const folder = folderOf({ 70: { kernel_trace: kernels } });
  const computeNs = (...more) => tracelane(['analyze', folder, '--json', ...more]).json().gpus[0].computeNs;
  expect([computeNs(), computeNs(), computeNs('--rule', 'copy=k')]).toEqual([250_000, 250_000, 0]);
  writeCsvFiles(join(folder, '70'), { kernel_trace: [...kernels, kernel('k', 600_000, 600_007)] });
  expect(computeNs()).toBe(250_007);
});

const ranAt = (from) => ({ kernel_trace: [kernel('k', from, from + 1000)] });
function runsOf(folder, ...more) {
  const { runs, diagnostics } = tracelane(['summary', folder, '--json', ...more]).json();
  const assumed = diagnostics.filter(({ code }) => code === 'runs-assumed');
  return { kernels: runs.map(({ events }) => events.kernel), assumed: assumed.map(({ message }) => message).join() };
}

test('folders that only overlap in time are one run, that is said, and each grouping keeps every event', () => {
  const folder = folderOf({ 'a/x': ranAt(0), 'a/y': ranAt(HOUR), 'b/z': ranAt(500) });
  expect(runsOf(folder)).toEqual({ kernels: [2, 1], assumed: expect.stringContaining('only because their times overlap') });
  const grouped = (how) => runsOf(folder, '--grouping', how);
  expect(['together', 'folder', 'process'].map(grouped)).toEqual(
    [[3], [2, 1], [1, 1, 1]].map((kernels) => ({ kernels, assumed: '' })),
  );
});

test('ranks that miss each other in time are separate runs, and that is said', () => {
  expect(runsOf(folderOf({ rank0: ranAt(0), rank1: ranAt(HOUR) })).assumed).toContain('hold different ranks');
  expect(runsOf(folderOf({ rank0: ranAt(0), rank1: ranAt(10) }))).toEqual({ kernels: [2], assumed: '' });
});

test('together, each run of passes still counts one pass', () => {
  const folder = folderOf({ 'a/pmc_1/70': ranAt(0), 'a/pmc_2/71': ranAt(5000), 'b/72': ranAt(HOUR) });
  expect(runsOf(folder, '--grouping', 'together').kernels).toEqual([2]);
});
