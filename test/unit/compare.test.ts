import { quantile } from 'd3-array';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { judge } from '../../electron/engine/features/compare/noise';
import { counter, HOUR, kernel } from '../builders/rocprofCsv';
import { folderOf, folderWith, tracelane } from './harness';

/** Each name with the lengths of its dispatches, 10 µs apart. */
function run(kernels: Record<string, number[]>, startNs = 0) {
  const all = Object.entries(kernels).flatMap(([name, lengths]) => lengths.map((length) => [name, length] as const));
  return {
    kernel_trace: all.map(([name, length], index) =>
      kernel(name, startNs + index * 10_000, startNs + index * 10_000 + length, { Dispatch_Id: index + 1 }),
    ),
  };
}
const around = (ns: number, spread: number): number[] => [-2, -1, 0, 1, 2].map((step) => ns + step * spread);
const earlier = {
  steady: around(1000, 5),
  wild: around(1000, 300),
  quick: around(1000, 5),
  once: [500],
  'old_norm<a == b>': around(600, 1),
};
const later = { steady: around(1200, 5), wild: around(1200, 300), quick: around(800, 5), once: [5000], new_norm: around(200, 1) };
const before = folderOf({ 70: run(earlier) });
const after = folderOf({ 70: run(later) });
const diff = (...args: string[]) => tracelane(['diff', ...args, '--json']);
const verdicts = (json) => Object.fromEntries(json.kernels.map(({ name, verdict }) => [name, verdict]));

test('the same change is real for a steady kernel and noise for a wild one', () => {
  const json = diff(before, after).json();
  expect(verdicts(json)).toEqual({
    steady: 'slower',
    wild: 'noise',
    quick: 'faster',
    once: 'few',
    'old_norm<a == b>': 'gone',
    new_norm: 'added',
  });
  expect([json.beforeNs, json.afterNs, json.kernels[0].name]).toEqual([18_500, 22_000, 'once']);
  expect(json.kernels.find(({ name }) => name === 'steady')).toMatchObject({
    beforeNs: 5000,
    afterNs: 6000,
    beforeCalls: 5,
    afterCalls: 5,
    beforeMedianNs: 1000,
    afterMedianNs: 1200,
  });
});

test('two samples of one distribution are seldom called a change', () => {
  const draws = fc.sample(
    fc.noBias(fc.array(fc.noBias(fc.integer({ min: 1000, max: 3000 })), { minLength: 30, maxLength: 30 })),
    600,
  );
  const spreads = draws.map((lengths) => ({
    calls: 30,
    medianNs: quantile(lengths, 0.5),
    spreadNs: quantile(lengths, 0.75) - quantile(lengths, 0.25),
  }));
  const changed = (shiftNs: number): number =>
    spreads
      .slice(0, 300)
      .filter((one, index) => judge(spreads[300 + index], { ...one, medianNs: one.medianNs + shiftNs }).verdict !== 'noise')
      .length;
  expect(changed(0)).toBeLessThan(9);
  expect(changed(1500)).toBeGreaterThan(290);
});

test('kernels are paired by parts of their names, unless a part is unclear', () => {
  expect(
    diff(before, after, '--map', 'norm<a == b>=new')
      .json()
      .kernels.filter(({ name }) => name.includes('norm')),
  ).toMatchObject([{ name: 'new_norm', beforeName: 'old_norm<a == b>', beforeNs: 3000, afterNs: 1000, verdict: 'faster' }]);
  expect(diff(before, after, '--map', 'i=new')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('fits several kernels before'),
  });
  expect(diff(before, after, '--map', 'old=absent')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('No kernel after'),
  });
});

test('the gate fails above its threshold, and never passes on nothing', () => {
  expect(['18%', '19%', '19'].map((most) => diff(before, after, '--fail-above', most).status)).toEqual([3, 0, 2]);
  const empty = [folderWith({ 'notes.txt': 'nothing' }), folderOf({ 70: { kernel_trace: [] } })];
  expect(empty.map((folder) => diff(before, folder, '--fail-above', '5%').status)).toEqual([1, 1]);
});

test('two runs of one folder, with their counters, and two ranges of one run', () => {
  const counted = (hits: number, startNs: number) => {
    const records = run({ k: [100] }, startNs);
    return {
      ...records,
      agent_info: [{ Node_Id: 1, Logical_Node_Id: 1, Agent_Type: 'GPU', Name: 'gfx942' }],
      counter_collection: [
        counter(records.kernel_trace[0], 'TCC_HIT_sum', hits),
        counter(records.kernel_trace[0], 'TCC_MISS_sum', 100 - hits),
      ],
    };
  };
  const folder = folderOf({ 70: counted(75, 0), 71: counted(50, HOUR) });
  expect(diff(folder, folder, '--before-run', '1').json()).toMatchObject({
    beforeRun: 1,
    afterRun: 2,
    kernels: [{ counters: { TCC_HIT_sum: { before: 75, after: 50 } }, metrics: { l2HitRatePct: { before: 75, after: 50 } } }],
  });
  expect(verdicts(diff(before, before, '--before-range', '0..50us', '--after-range', '100us..150us').json())).toEqual({
    steady: 'gone',
    quick: 'added',
  });
});
