// The doubts about a recording reach the list of problems, the timeline and the comparison.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { launched, span, traceText } from '../builders/chromeTrace';
import { HOUR, kernel, writeCsvFiles } from '../builders/rocprofCsv';
import { MS, Story, US } from '../builders/story';
import { folderOf, folderWith, open, tracelane, watch } from './harness';

const steady = (count = 30, from = 0) =>
  new Story().repeat(count, 100 * US, (story, at) => story.launch('k', from + at, from + at + 10 * US, from + at + 90 * US));
const checkedTimeline = async (records) => (await open(folderOf({ 70: records }))).ask('timeline', { checked: true });

test('the commands that conclude list the same doubts, and the summary does not wait for them', () => {
  const { records } = steady(6);
  records.kernel_trace.splice(2, 2);
  const folder = folderOf({ 70: records });
  const listed = (...args) =>
    tracelane([...args, '--json'])
      .json()
      .diagnostics.map(({ severity, code, count }) => [severity, code, count]);
  for (const args of [['analyze'], ['ranks'], ['diff', folder]])
    expect(listed(...args, folder)).toEqual([['warning', 'no-work', 2]]);
  expect(listed('summary', folder)).toEqual([]);
});

test('after a full buffer the timeline marks the rest as not recorded, and leaves it out of the busy share', async () => {
  const { records } = steady(10);
  records.kernel_trace.length = 4;
  const { holes, groups } = await checkedTimeline(records);
  expect(holes).toMatchObject([{ why: 'missing work', fromNs: 390 * US, toNs: 900 * US }]);
  expect(groups[0].busy.share).toBeCloseTo(320 / 391);
});

test('a stray kernel is marked, the run’s zero stays, and the first view fits the rest', async () => {
  const story = steady(30, HOUR);
  story.launch('stray', HOUR + 3 * MS, 0, 50 * US);
  const { holes, fromNs, spanNs, extent, groups } = await checkedTimeline(story.records);
  expect(holes).toMatchObject([{ why: 'implausible times', fromNs: 0, toNs: 50 * US }]);
  expect([extent.fromNs, fromNs, spanNs, groups[0].busy.busyNs]).toEqual([0, HOUR, HOUR + 3001 * US, 2400 * US]);
});

test('a start-up call and the profiler’s own work do not stretch the first view', async () => {
  const work = [span('cuda_runtime', 'hipMalloc', 59_999_000, 500), ...launched('k', 1, 60_000_000, 60_000_010, 990)];
  const around = [span('cuda_runtime', 'hipGetDeviceCount', 1, 5), span('overhead', 'Buffer flush', 60_001_000, 900_000)];
  const { ask } = await open(folderWith({ 't.json': traceText([...around, ...work]) }));
  const { fromNs, spanNs, isNarrowed } = await ask('timeline');
  expect([spanNs - fromNs, isNarrowed, (await ask('busy'))[0].share]).toEqual([2 * MS, true, 0.495]);
});

test('a comparison leaves out the kernels that were launched before the recording', () => {
  const own = [5, 6].flatMap((id) => launched('k', id, 100 * id, 100 * id + 310, 90));
  const earlier = [1, 2].map((id) => launched('k', id, 0, 500 + 100 * id, 90)[1]);
  const [before, after] = [own, [...earlier, ...own]].map((events) => folderWith({ 't.json': traceText(events) }));
  const { status, json } = tracelane(['diff', before, after, '--fail-above', '1%', '--json']);
  expect([status, json().afterNs, json().leftOut.after]).toEqual([0, 180 * US, { count: 2, totalNs: 180 * US }]);
});

test('the second capture of a comparison is watched', async () => {
  const [before, after] = [1, 2].map(() => folderOf({ 70: { kernel_trace: [kernel('k', 0, 100)] } }));
  const { engine, states } = await watch(after);
  await engine.request('settled', {});
  await engine.request('openOther', { paths: [before] });
  const told = states.length;
  writeCsvFiles(join(before, '71'), { kernel_trace: [kernel('k', 50, 170)] });
  await expect.poll(() => states.length, { timeout: 20_000 }).toBeGreaterThan(told);
  await expect
    .poll(async () => (await engine.request('openOther', { paths: [before] })).runs[0].events.kernel, { timeout: 20_000 })
    .toBe(2);
});

test.each([-8, 0, 21])('with calls %i µs off their operators, the id says whose a launch is', async (skew) => {
  const events = ['mm', 'relu'].flatMap((name, index) => {
    const at = 1000 + 20 * index;
    const [call, work] = launched('k', index + 1, at + 4 + skew, 2000 + 100 * index, 10 + 30 * index);
    const inner = span('cpu_op', 'empty', at, 2, { args: { 'External id': 50 + index } });
    return [
      span('cpu_op', name, at, 20, { args: { 'External id': 10 + index } }),
      inner,
      { ...call, args: { ...call.args, 'External id': 10 + index } },
      work,
    ];
  });
  const { flame } = await (await open(folderWith({ 't.json': traceText(events) }))).ask('analysis');
  expect(flame.children.map(({ label, gpuNs, children }) => [label, gpuNs, children[0].label])).toEqual([
    ['relu', 40 * US, 'k'],
    ['mm', 10 * US, 'k'],
  ]);
});
