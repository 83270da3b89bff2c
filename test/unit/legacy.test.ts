import { expect, test } from 'vitest';
import { eventsOf, folderWith, open, openMatrix } from './harness';

const request = (names: string): string =>
  `# input\n<metric range="" kernel="" gpu_index=""></metric>\n<metric name=${names} ></metric>\n`;
const dispatch =
  'dispatch[0], gpu-id(2), queue-id(1), queue-index(0), pid(70), tid(70), grd(2048), wgr(64), lds(0), scr(0), arch_vgpr(8), sgpr(16), ' +
  'kernel-name("saxpy(float*, int) [clone .kd]"), time(900,1000,1500,1600)\n  SQ_WAVES (32)\n';

test('a crashed second pass leaves the first usable, and joined copies count once', async () => {
  const raw = 'rpl_data_240101_120000_70';
  const { summary, statesOf, problems } = await openMatrix(
    folderWith({
      [`${raw}/input0.xml`]: request('SQ_WAVES'),
      [`${raw}/input1.xml`]: request('TCC_HIT_sum'),
      [`${raw}/input0_results_240101_120000/70_results.txt`]: dispatch,
      [`${raw}/input0_results_240101_120000/results.txt`]: dispatch,
    }),
  );
  expect(summary.kernels).toMatchObject([{ calls: 1, totalNs: 500 }]);
  expect(statesOf(['SQ_WAVES', 'TCC_HIT_sum'])).toEqual(['collected', 'crashed']);
  expect(problems.map(({ code }) => code)).toEqual(['pass-crashed']);
});

test.each([
  ['their ids', 1, 2],
  ['the id before theirs', 0, 1],
])('overlapping ranges whose starts have %s pair rightly', async (_, first, second) => {
  const lines = [
    `100 7:7 3:${first}:"a"`,
    `200 7:7 3:${second}:"b"`,
    'printed by the program',
    '300 7:8 4:1:""',
    '400 7:7 4:2:""',
    '',
  ];
  const opened = await open(folderWith({ 'roctx_trace.txt': lines.join('\n') }));
  expect([opened.problems, await eventsOf(opened)]).toEqual([
    [],
    [
      ['marker', 'a', '100', '300'],
      ['marker', 'b', '200', '400'],
    ],
  ]);
});

test('a fragment of JSON opens, and its flows join a call to its kernel', async () => {
  const events = [
    { ph: 'X', name: 'hipLaunchKernel', pid: '2', tid: '7', args: { BeginNs: '5000400', EndNs: '5003000' } },
    { ph: 'X', name: 'saxpy', pid: '8', tid: '1', args: { BeginNs: '5009500', EndNs: '5012000' } },
    { ph: 's', cat: 'DataFlow', name: 'dep', id: 0, pid: 2, tid: 7, ts: 5002 },
    { ph: 't', cat: 'DataFlow', name: 'dep', id: 0, pid: 8, tid: 1, ts: 5009 },
  ];
  const { problems, totals, detailsOf } = await open(
    folderWith({ 'results.json': events.map((event) => `,${JSON.stringify(event)}\n`).join('') }),
  );
  expect([problems, totals]).toEqual([[], { saxpy: [1, 2500] }]);
  expect((await detailsOf('saxpy')).launch.arrows.map((ends) => ends.map(({ label }) => label))).toEqual([
    ['hipLaunchKernel', 'saxpy'],
  ]);
});

test('the pmc_N folders of rocprofv2 are passes of one run', async () => {
  const pass = (counter: string, start: number): string =>
    `Dispatch_ID,GPU_ID,Queue_ID,PID,TID,Grid_Size,Workgroup_Size,LDS_Per_Workgroup,Scratch_Per_Workitem,Arch_VGPR,Accum_VGPR,SGPR,Wave_Size,Kernel_Name,Start_Timestamp,End_Timestamp,Correlation_ID,${counter}\n\n` +
    `0,2,1,70,70,2048,64,0,0,8,0,16,64,"saxpy(float*, int) (.kd)",${start},${start + 500},0,32.000000\n`;
  const { summary, problems, detailsOf } = await open(
    folderWith({ 'pmc_1/results_70.csv': pass('SQ_WAVES', 1000), 'pmc_2/results_71.csv': pass('GRBM_COUNT', 9e9) }),
  );
  expect([summary.events, summary.runs.length, problems]).toEqual([{ kernel: 1 }, 1, []]);
  expect((await detailsOf('saxpy')).counters.map(({ name }) => name).toSorted()).toEqual(['GRBM_COUNT', 'SQ_WAVES']);
});
