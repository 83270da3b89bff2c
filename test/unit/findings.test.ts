import { expect, test } from 'vitest';
import { counter } from '../builders/rocprofCsv';
import { MS, Story, US } from '../builders/story';
import { analysisOf } from './harness';

const story = (arch?: string): Story => new Story(arch);
const one = (more: object, name = 'k', lengthNs = 100 * US, arch?: string): Story =>
  story(arch).kernel(name, 0, lengthNs, 0, more);
const durations = (lengths: number[]): Story =>
  story().repeat(lengths.length, MS, (own, at, index) => own.kernel('k', at, at + lengths[index] * US));
const twenty = (length: number): number[] => Array.from({ length: 20 }, () => length);

/** A kernel, then a call of 500 µs from its end, then a kernel. With `busy`, the GPU works all the while. */
function blockedBy(name: string, busy = false): Story {
  const own = story().launch('a', 0, 2 * US, (busy ? 512 : 10) * US);
  own.call(name, 10 * US, 510 * US);
  return own.launch('b', 510 * US, 512 * US, 520 * US);
}

/** Each synchronise returns `lateNs` after its kernel has ended. */
const synchronised = (count: number, lateNs: number): Story =>
  story().repeat(count, 100 * US, (own, at) => {
    own.launch('k', at, at + 2 * US, at + 90 * US);
    own.call('hipStreamSynchronize', at + US, at + 90 * US + lateNs);
  });

const eager = (count: number, lengthNs: number): Story =>
  story().repeat(count, 50 * US, (own, at) => own.launch('k', at, at + 5 * US, at + 5 * US + lengthNs));

function counted(own: Story): Story {
  Object.assign(own.records, {
    counter_collection: own.records.kernel_trace.map((row, index) =>
      counter(Object.assign(row, { Dispatch_Id: index + 1 }), 'SQ_WAVES', 1),
    ),
  });
  return own;
}

// No time at stake means that the rule must not fire.
test.each<[rule: string, when: string, Story, atStakeNs?: number]>([
  ['launch-bound', 'short kernels are launched one by one', eager(21, 10 * US), 20 * 40 * US],
  [
    'launch-bound',
    'the host is ahead, however long the latency',
    story().repeat(21, 50 * US, (own, at, index) => own.launch('k', index * US, MS + at, MS + at + 10 * US)),
  ],
  ['launch-bound', 'the gaps are a small share', eager(21, 45 * US)],
  ['launch-bound', 'there are few', eager(5, 10 * US)],
  ['launch-bound', 'counters serialise the run', counted(eager(21, 10 * US))],
  ['synchronise-loop', 'each returns after the GPU ran dry', synchronised(21, 8 * US), 20 * 8 * US],
  ['synchronise-loop', 'they only wait for a busy GPU', synchronised(21, 0)],
  ['synchronise-loop', 'there are few', synchronised(4, 8 * US)],
  [
    'host-work',
    'a launch comes milliseconds late',
    story()
      .launch('a', 0, US, 2 * US)
      .launch('b', 5 * MS + US, 5 * MS + 2 * US, 6 * MS),
    5 * MS,
  ],
  [
    'host-work',
    'that time is before the first kernel',
    story()
      .marker('setup', 0, 5 * MS)
      .launch('b', 5 * MS, 5 * MS + 2 * US, 6 * MS),
  ],
  ['allocations', 'the GPU waits for one', blockedBy('hipMalloc'), 500 * US],
  ['allocations', 'the GPU works meanwhile', blockedBy('hipMalloc', true)],
  ['code-loads', 'the GPU waits for one', blockedBy('hipModuleLoadData'), 500 * US],
  ['code-loads', 'the GPU works meanwhile', blockedBy('hipModuleLoadData', true)],
  [
    'queued-idle',
    'launched work does not start',
    story()
      .launch('a', 0, 5 * US, 10 * US)
      .launch('b', 2 * US, 90 * US, 100 * US),
    80 * US,
  ],
  [
    'queued-idle',
    'it waits behind other work',
    story()
      .launch('a', 0, 5 * US, 90 * US)
      .launch('b', 2 * US, 90 * US, 100 * US),
  ],
  [
    'unexplained-idle',
    'there are no calls',
    story()
      .kernel('a', 0, 10 * US)
      .kernel('b', 90 * US, 100 * US),
    80 * US,
  ],
  ['unexplained-idle', 'there are launches', eager(21, 10 * US)],
  ['exposed-communication', 'a collective outlasts compute', one({}, 'ncclDevKernel').kernel('k', 0, 30 * US), 70 * US],
  ['exposed-communication', 'compute covers it', one({}, 'ncclDevKernel').kernel('k', 0, 100 * US)],
  ['small-copies', 'there are a hundred', story().repeat(100, 5 * US, (own, at) => own.copy(at, at + 3 * US, 64)), 300 * US],
  [
    'small-copies',
    'they are blit kernels',
    story().repeat(100, 5 * US, (own, at) => own.kernel('__amd_rocclr_copyBuffer', at, at + 3 * US)),
    300 * US,
  ],
  ['small-copies', 'they are large', story().repeat(100, MS, (own, at) => own.copy(at, at + 500 * US, 1 << 24))],
  ['small-copies', 'there are few', story().repeat(20, 5 * US, (own, at) => own.copy(at, at + 3 * US, 64))],
  ['scratch', 'a kernel has some', one({ Scratch_Size: 128 }), 100 * US],
  ['scratch', 'it has none', one({ Scratch_Size: 0 })],
  ['scratch', 'it is RCCL’s', one({ Scratch_Size: 128 }, 'ncclDevKernel')],
  ['small-grid', 'a quarter of the units get work', one({ Grid_Size_X: 76 * 64 }), 75 * US],
  ['small-grid', 'all do', one({ Grid_Size_X: 304 * 64 })],
  ['small-grid', 'the kernel is over at once', one({ Grid_Size_X: 64 }, 'k', 3 * US)],
  ['low-occupancy', 'registers allow two waves', one({ VGPR_Count: 128, Accum_VGPR_Count: 128 }), 75 * US],
  ['low-occupancy', 'LDS allows one', one({ LDS_Block_Size: 40 << 10, Workgroup_Size_X: 256 }), 87.5 * US],
  [
    'low-occupancy',
    'gfx950 has room for that LDS',
    one({ LDS_Block_Size: 40 << 10, Workgroup_Size_X: 256 }, 'k', 100 * US, 'gfx950'),
  ],
  ['low-occupancy', 'registers allow four', one({ VGPR_Count: 128 })],
  ['low-occupancy', 'all waves fit at once', one({ VGPR_Count: 256, Grid_Size_X: 608 * 64 })],
  ['low-occupancy', 'they just fill every SIMD', one({ VGPR_Count: 256, Grid_Size_X: 2432 * 64 })],
  ['low-occupancy', 'it is a GEMM', one({ VGPR_Count: 256 }, 'my_gemm')],
  ['outliers', 'one of many is long', durations([...twenty(10), 510]), 500 * US],
  ['outliers', 'the long ones are common', durations([...twenty(10), ...twenty(510).slice(12)])],
  ['outliers', 'the long one has another grid', durations(twenty(10)).kernel('k', 30 * MS, 31 * MS, 0, { Grid_Size_X: 1 << 28 })],
])('%s, when %s', async (rule, _, told, atStakeNs) => {
  const { findings } = await analysisOf(told);
  const finding = findings.find((other) => other.rule === rule);
  expect(finding?.atStakeNs).toBe(atStakeNs);
  expect(findings.map((other) => other.atStakeNs)).toEqual(findings.map((other) => other.atStakeNs).toSorted((a, b) => b - a));
  expect(findings.filter(({ examples }) => !(examples[0].target.event ?? examples[0].target.range))).toEqual([]);
  expect(JSON.stringify(findings)).not.toMatch(/NaN|undefined/);
});

test('GPUs that lose the same time side by side put it at stake once', async () => {
  const story = new Story();
  for (const [Agent_Id, idleNs] of [
    ['Agent 1', 4 * MS],
    ['Agent 2', 5 * MS],
  ] as const) {
    story.kernel('k', 0, MS, 0, { Agent_Id, Scratch_Size: 64 });
    story.kernel('k', MS + idleNs, 2 * MS + idleNs, 0, { Agent_Id, Scratch_Size: 64 });
    story.kernel('k', 0, MS, 0, { Agent_Id, Scratch_Size: 64, Queue_Id: 2 });
  }
  expect((await analysisOf(story)).findings).toMatchObject([
    {
      rule: 'unexplained-idle',
      atStakeNs: 5 * MS,
      agent: 'unnamed/2',
      evidence: expect.stringContaining('most at stake of the 2 GPUs'),
    },
    { rule: 'scratch', atStakeNs: 2 * MS },
  ]);
});
