// Recordings with holes and false times, and sound ones that look like them.
import { expect, test } from 'vitest';
import { launched, rankEvents, rankRoot, traceText } from '../builders/chromeTrace';
import { HOUR } from '../builders/rocprofCsv';
import { MS, Story, US } from '../builders/story';
import { analysisOf, folderOf, folderWith, open } from './harness';

const checksOf = ({ health }) => health.map(({ check, count }) => [check, count]);
const causesOf = ({ causes }) => Object.fromEntries(causes.map(({ cause, totalNs }) => [cause, totalNs]));
/** Kernels of 80 µs, one every 100. */
const steady = (count = 30, from = 0) =>
  new Story().repeat(count, 100 * US, (story, at) => story.launch('k', from + at, from + at + 10 * US, from + at + 90 * US));

test('launches without a kernel are counted, and only the gap that holds them has no known cause', async () => {
  const story = steady(6);
  story.records.kernel_trace.splice(2, 2);
  const whole = await analysisOf(story);
  expect([checksOf(whole), causesOf(whole).unknown]).toEqual([[['no-work', 2]], 220 * US]);
  const part = await analysisOf(story, { range: { fromNs: 250 * US, toNs: 500 * US } });
  expect([checksOf(part), causesOf(part).unknown]).toEqual([[['no-work', 1]], 160 * US]);
});

test('a run with only launches says so', async () => {
  const story = steady(4);
  story.records.kernel_trace.length = 0;
  expect(checksOf(await analysisOf(story))).toEqual([['no-work', 4]]);
});

test('launches that build a graph lack nothing', async () => {
  const story = steady(3);
  for (const [index, name] of ['hipStreamBeginCapture', 'hipLaunchKernel', 'hipStreamEndCapture'].entries())
    story.call(name, (120 + 2 * index) * US, (121 + 2 * index) * US);
  expect(checksOf(await analysisOf(story))).toEqual([]);
});

/** Each replay runs its kernels of 10 µs, and the next is launched `periodOf` later. */
function replays(counts: number[], periodOf: (count: number) => number): Story {
  const story = new Story();
  let at = 0;
  for (const count of counts) {
    const id = story.call('hipGraphLaunch', at, at + US);
    for (let node = 0; node < count; node++) story.kernel('node', at + (5 + 10 * node) * US, at + (15 + 10 * node) * US, id);
    at += periodOf(count);
  }
  return story;
}

test('a replay with few kernels is short if a hole follows it, and else a smaller graph', async () => {
  const holed = await analysisOf(replays([20, 20, 2, 20, 20], () => 200 * US));
  expect([checksOf(holed), causesOf(holed)]).toEqual([[['short-graph', 1]], { unknown: 180 * US }]);
  expect(checksOf(await analysisOf(replays([20, 20, 2, 20, 20], (count) => count * 10 * US)))).toEqual([]);
});

test('a graph’s latency runs to its first kernel', async () => {
  const { launches } = await analysisOf(replays([20, 20], () => 200 * US));
  expect(Math.max(...launches[0].maxLatencyNs)).toBe(4 * US);
});

test('a pause of the profiler is no idle time, and the parts still add up', async () => {
  const story = steady(2)
    .launch('k', 10 * MS, 10 * MS + 10 * US, 10 * MS + 90 * US)
    .marker('step 1', 0, 11 * MS);
  story.marker('roctxProfilerPause', 200 * US, 201 * US).marker('roctxProfilerResume', 9999 * US, 10 * MS);
  const analysis = await analysisOf(story);
  const parts = { computeNs: 240 * US, idleNs: 40 * US, pausedNs: 9800 * US };
  expect(analysis).toMatchObject({ gpus: [{ spanNs: 10_080 * US, ...parts }], steps: [parts] });
  expect([checksOf(analysis), analysis.findings]).toEqual([[['paused', 1]], []]);
});

test('a kernel stamped long before its launch is left out, unless all are', async () => {
  const stray = await analysisOf(steady(30, HOUR).launch('k', HOUR + 4 * MS, 0, 80 * US));
  expect([checksOf(stray), stray.gpus[0].spanNs]).toEqual([[['implausible-times', 1]], 2980 * US]);
  const shifted = new Story().repeat(5, 100 * US, (story, at) => story.launch('k', HOUR + at, at, at + 80 * US));
  expect(checksOf(await analysisOf(shifted))).toEqual([['before-launch', 5]]);
});

test('a kernel that covers its namesakes on one stream is left out, and a long one of another name is not', async () => {
  const overlong = await analysisOf(steady(30, MS).launch('k', 0, 10 * US, 5 * MS));
  expect([checksOf(overlong), overlong.gpus[0].busyNs]).toEqual([[['implausible-times', 1]], 2400 * US]);
  expect(overlong.findings.map(({ rule }) => rule)).not.toContain('outliers');
  expect(checksOf(await analysisOf(steady(30, MS).launch('persistent', 0, 10 * US, 5 * MS)))).toEqual([]);
});

test.each([
  ['a launch that has had its kernel', (story: Story) => story.kernel('late', 5 * MS, 6 * MS, 1), [['doubtful-launch', 1]]],
  ['a kernel that the runtime adds', (story: Story) => story.kernel('__amd_rocclr_initHeap', 5 * US, 6 * US, 1), []],
])('a second kernel with the id of a launch: %s', async (_, tell, checks) => {
  const analysis = await analysisOf(tell(steady(3)));
  expect(checksOf(analysis)).toEqual(checks);
  expect(causesOf(analysis).waiting).toBeLessThan(100 * US);
});

test('kernels of one thread are not explained by the calls of another', async () => {
  const story = steady(3);
  for (const row of story.records.kernel_trace) row.Thread_Id = 99;
  const analysis = await analysisOf(story);
  expect([checksOf(analysis)[0], causesOf(analysis)]).toEqual([['doubtful-launch', 3], { unknown: 40 * US }]);
});

test('a long wait has no known cause at the very start, and later no mean is made of it', async () => {
  const first = new Story().launch('a', 0, 2 * US, 5 * US).launch('b', 10 * US, 500 * MS, 501 * MS);
  expect(Object.keys(causesOf(await analysisOf(first)))).toEqual(['unknown']);
  const { findings } = await analysisOf(
    steady(3)
      .launch('a', 100 * MS, 100 * MS + 5 * US, 101 * MS)
      .launch('b', 100 * MS + 9 * US, 600 * MS, 601 * MS),
  );
  expect(findings.find(({ rule }) => rule === 'queued-idle').evidence).toContain('The longest makes up >99.9%');
});

test('the wait for a rank whose profiler starts late is neither communication nor lateness', async () => {
  const files = [0, 1, 2].map((rank) => {
    const from = rank === 2 ? 999_000 : 0;
    const events = [
      ...launched('ncclDevKernel_Generic', 99, from, from + 10, 999_100 - from, rank),
      ...rankEvents({ rank, isSlow: rank === 1 }),
    ];
    return [`rank${rank}.json`, traceText(events, rankRoot(rank, 3))];
  });
  const { ask } = await open(folderWith(Object.fromEntries(files)));
  const { health, gpus } = await ask('analysis');
  expect([health, gpus[0].exposedCommNs]).toMatchObject([[{ check: 'late-start', ranks: [2] }], 4110 * US]);
  expect(await ask('ranks', { buckets: 1 })).toMatchObject({ slow: [1], matchedCount: 10 });
});

test('health knows the ranks that only a path names', async () => {
  const ranks = { rank0: steady(10).records, rank2: steady(10).records, rank3: steady(3).records };
  for (const [index, records] of Object.values(ranks).entries()) for (const row of records.kernel_trace) row.Queue_Id = index;
  const { health } = await (await open(folderOf({ ...ranks, rank4: new Story().records }))).ask('analysis');
  expect(health.map((note) => [note.check, note.ranks])).toEqual([
    ['missing-ranks', [1, 4]],
    ['short-rank', [3]],
  ]);
});

test('a thread with no marker of its own works under the main thread’s', async () => {
  const story = new Story().marker('backward', 0, MS).launch('a', 10 * US, 20 * US, 50 * US, 71);
  story.marker('loader', 100 * US, 200 * US, 72).launch('b', 110 * US, 120 * US, 130 * US, 72);
  const { flame } = await analysisOf(story);
  expect(flame.children.map(({ label, gpuNs }) => [label, gpuNs])).toEqual([
    ['backward', 30 * US],
    ['loader', 10 * US],
  ]);
});
