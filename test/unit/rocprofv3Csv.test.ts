import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { expandsTooFar } from '../../electron/engine/codecs/content';
import { csvText } from '../../electron/engine/samples/csvFiles';
import { scanPaths } from '../../electron/engine/sources/scan';
import {
  agents,
  call,
  counter,
  FULL_RUN_EVENTS,
  fullRun,
  GEMM,
  kernel,
  SAXPY,
  textOf,
  ticks,
  writeConverted,
  writeFile,
} from '../builders/rocprofCsv';
import { folderOf, newFolder, open } from './harness';

const openText = (content: string | Uint8Array, name = '70_kernel_trace.csv') => open(writeFile(newFolder(), name, content));
const rows = [kernel('a<b, c>', 0, 1000), kernel('a<b, c>', 2000, 2500, { Dispatch_Id: 2 })];
const clean = textOf('kernel_trace', rows);
const cleanTotals = { 'a<b, c>': [2, 1500] };

test('every kind of record is counted, with exact times past 2^53, and the folder is left as it was', async () => {
  const folder = folderOf({ 'node1/70': fullRun() });
  const before = readdirSync(folder, { recursive: true });
  const { summary, totals, problems } = await open(folder);
  expect(summary).toMatchObject({ events: FULL_RUN_EVENTS, startNs: ticks(0), endNs: ticks(100_000) });
  expect(totals).toEqual({ [SAXPY]: [2, 30_000], [GEMM]: [1, 30_000] });
  expect(summary.agents.map(({ id, arch }) => [id, arch])).toEqual([
    ['node1/1', 'gfx942'],
    ['node1/2', 'gfx942'],
  ]);
  expect(problems).toEqual([]);
  expect(readdirSync(folder, { recursive: true })).toEqual(before);
});

test('ROCm 6.2 has other columns, bare agent numbers and counters without times', async () => {
  const folder = newFolder();
  const old = rows.map((row, at) => ({ ...row, Agent_Id: 1, Group_Segment_Size: 96, Correlation_Id: at + 1 }));
  const sizes = 'Workgroup_Size_X Workgroup_Size_Y Workgroup_Size_Z Grid_Size_X Grid_Size_Y Grid_Size_Z';
  writeFile(
    folder,
    '70_kernel_trace.csv',
    csvText(
      `Kind Agent_Id Queue_Id Kernel_Id Kernel_Name Correlation_Id Start_Timestamp End_Timestamp Private_Segment_Size Group_Segment_Size ${sizes}`,
      old,
    ),
  );
  const counterHeader =
    'Correlation_Id Dispatch_Id Agent_Id Queue_Id Process_Id Thread_Id Grid_Size Kernel_Name Workgroup_Size LDS_Block_Size Scratch_Size VGPR_Count SGPR_Count Counter_Name Counter_Value';
  const counters = writeFile(
    folder,
    '70_counter_collection.csv',
    csvText(
      counterHeader,
      old.map((row, at) => counter(row, 'SQ_WAVES', 10 + at)),
    ),
  );
  const { totals, detailsOf } = await open(folder);
  expect(totals).toEqual(cleanTotals);
  const details = await detailsOf('a<b', 2);
  expect(details.fields).toEqual({ grid: '1024 × 2 × 1', workgroup: '64 × 1 × 1', ldsBytes: 96, scratchBytes: 0 });
  expect(details.counters).toEqual([{ name: 'SQ_WAVES', value: 11, pass: null }]);

  const alone = await open(counters);
  expect(alone.summary).toMatchObject({ events: { kernel: 2 }, startNs: null, kernels: [] });
  expect(alone.problems).toEqual([{ code: 'no-timestamps', line: 2, count: 2 }]);
});

test('converted CSV keeps the processes of one file apart', async () => {
  const folder = newFolder();
  writeConverted(folder, {
    aaaa: fullRun(),
    bbbb: { agent_info: agents(['gfx942'], 5), kernel_trace: [kernel('other', 30_000, 30_007, { Correlation_Id: 5 })] },
  });
  const { summary, detailsOf, problems } = await open(folder);
  expect(summary.events).toEqual({ ...FULL_RUN_EVENTS, kernel: 4 });
  expect(summary.agents.map(({ nodeId }) => nodeId)).toEqual([1, 2, 5]);
  expect((await detailsOf('other')).launch.calls).toEqual([]);
  expect((await detailsOf('saxpy')).fields.vgprs).toBe(40);
  expect(problems).toEqual([]);
});

test('APIs that Tracelane has no kind for are still counted', async () => {
  const folder = newFolder();
  for (const api of ['rocdecode', 'rocjpeg', 'hipfile'])
    writeFile(folder, `70_${api}_api_trace.csv`, textOf('hip_api_trace', [call(`${api.toUpperCase()}_API`, api, 0, 9, 1)]));
  expect((await open(folder)).summary.events).toEqual({ other: 3 });
});

describe('a file as people save it reads like the clean one', () => {
  const lines = clean.trimEnd().split('\n');
  const separated = (delimiter: string) => clean.replaceAll(/,(?! c)/g, delimiter);
  test.each([
    ['semicolons, a mark and CRLF', `\ufeff${separated(';').replaceAll('\n', '\r\n')}`],
    ['tabs', separated('\t')],
    ['spaces after commas', separated(', ')],
    ['CR alone', clean.replaceAll('\n', '\r')],
    ['a title and empty rows', `Monday's run, "tuned\n\n${lines[0]}\n\n${lines[1]}\n,,,\n${lines[2]}\n\n`],
    ['another case and spaces in the header', [lines[0].toUpperCase().replaceAll('_', ' '), ...lines.slice(1)].join('\n')],
    [
      'extra columns on both sides',
      lines.map((line, at) => (at ? `${at},${line},"two\nlines, ""quoted"""` : `,${line},Note`)).join('\n'),
    ],
    ['a column of notes that some rows lack', [`${lines[0]},Note`, `${lines[1]},slow`, lines[2]].join('\n')],
    ['every field quoted', clean.replaceAll(/,(\d+)/g, ',"$1"')],
    ['thousands separators', clean.replaceAll(/\d{17}/g, (time) => `"${BigInt(time).toLocaleString('en-US')}"`)],
    ['two files joined with cat', [lines[0], lines[1], lines[0], lines[2]].join('\n')],
    ['gzip', gzipSync(clean)],
  ])('%s', async (_, content) => {
    const { totals, summary, problems } = await openText(content, 'my trace (1).txt');
    expect({ totals, startNs: summary.startNs, problems }).toEqual({ totals: cleanTotals, startNs: ticks(0), problems: [] });
  });
});

describe('bad input is named, and the rest loads', () => {
  const [header, first, second] = clean.split('\n');

  test.each([
    ['garbage', 'Segmentation fault (core dumped)'],
    ['a time that is no number', first.replace(ticks(0), 'soon')],
    ['an empty time', first.replace(ticks(0), '')],
    ['an agent that is none', first.replace('Agent 1', 'over there')],
    ['a time past 2^63', first.replace(ticks(0), '18446744073709551615')],
    ['a time a year away', first.replace(ticks(0), ticks(4e16)).replace(ticks(1000), ticks(4e16))],
    ['a missing field', first.replace(',512,', ',')],
    ['zero bytes', '\0'.repeat(500)],
  ])('%s', async (_, line) => {
    const { totals, problems } = await openText([header, first, line, line, second, ''].join('\n'));
    expect({ totals, problems }).toEqual({ totals: cleanTotals, problems: [{ code: 'bad-row', line: 3, count: 2 }] });
  });

  test('a column that was deleted is named', async () => {
    expect((await openText(clean.replace('End_Timestamp', 'Note'))).state.diagnostics[0].cause).toContain('lacks End_Timestamp');
  });

  test('a counter value that is no number does not take its dispatch with it', async () => {
    const { totals, problems } = await openText(
      textOf('counter_collection', [counter(rows[0], 'A', 'nan'), counter(rows[1], 'A', 1)]),
    );
    expect({ totals, problems }).toEqual({ totals: cleanTotals, problems: [{ code: 'bad-row', line: 2, count: 1 }] });
  });

  test('a message does not quote what stood in the file', async () => {
    const { state } = await openText([header, first.replace(ticks(0), 'hunter2'), 'password=hunter2', ''].join('\n'));
    expect(state.diagnostics[0].cause).toContain('Start_Timestamp (column 10)');
    expect(JSON.stringify(state)).not.toContain('hunter2');
  });

  test('a last row cut inside its end time is cut, not reversed', async () => {
    const text = textOf('hip_api_trace', [call('HIP_RUNTIME_API', 'f', 0, 5, 1), call('HIP_RUNTIME_API', 'f', 6, 9, 2)]);
    expect(await openText(text.slice(0, -3))).toMatchObject({
      summary: { events: { hip: 1 } },
      problems: [{ code: 'truncated-file', line: 3 }],
    });
    expect(await openText(text.slice(0, -1))).toMatchObject({ summary: { events: { hip: 2 } }, problems: [] });
  });

  test('a reversed interval is counted and can be found, but is in neither the totals nor the span', async () => {
    const { summary, totals, problems, detailsOf } = await openText(
      textOf('kernel_trace', [kernel('back', 9000, 0, { End_Timestamp: 0 }), ...rows]),
    );
    expect(summary).toMatchObject({ events: { kernel: 3 }, endNs: ticks(2500) });
    expect({ totals, problems }).toEqual({ totals: cleanTotals, problems: [{ code: 'reversed-interval', line: 2, count: 1 }] });
    expect(await detailsOf('back')).toMatchObject({ reversed: true, event: { startNs: 9000 } });
  });

  test('times that a spreadsheet rounded are flagged', async () => {
    const { summary, problems } = await openText(clean.replaceAll(/\d{17}/g, '1.2E+16'));
    expect([summary.startNs, problems]).toEqual(['12000000000000000', [{ code: 'imprecise-timestamps', line: 2, count: 2 }]]);
  });

  test('a cut gzip keeps the rows before the cut', async () => {
    const many = Array.from({ length: 3000 }, (_, at) => kernel('k', at * 1013, at * 1013 + 7));
    const packed = gzipSync(textOf('kernel_trace', many));
    const noTrailer = await openText(packed.subarray(0, -4));
    expect([noTrailer.totals, noTrailer.problems[0].code]).toEqual([{ k: [3000, 21_000] }, 'truncated-file']);
    const half = await openText(packed.subarray(0, packed.length / 2));
    expect(half.totals.k[0]).toBeGreaterThan(1200);
    expect(half.totals.k[1]).toBe(half.totals.k[0] * 7);
  });

  test('a trace without its header, or in another encoding, is not passed over in silence', async () => {
    const folder = folderOf({ 70: { kernel_trace: rows } });
    writeFile(folder, '71_kernel_trace.csv', first);
    writeFile(folder, '72_kernel_trace.csv', Buffer.from(`\ufeff${clean}`, 'utf16le'));
    writeFile(folder, '73_kernel_trace.csv', '');
    writeFile(folder, 'notes.txt', 'just a neighbour');
    const { totals, state } = await open(folder, join(folder, 'absent'));
    expect(totals).toEqual(cleanTotals);
    expect(state.diagnostics.map(({ file, code }) => `${file} ${code}`)).toEqual([
      'absent unreadable-file',
      '71_kernel_trace.csv unsupported-format',
      '72_kernel_trace.csv unsupported-format',
      '73_kernel_trace.csv truncated-file',
    ]);
  });
});

test('links and repeated paths do not count a file twice', async () => {
  const folder = folderOf({ 'a/run': { kernel_trace: rows } });
  symlinkSync(folder, join(folder, 'loop'));
  symlinkSync(join(folder, 'a'), join(folder, 'latest'));
  expect((await open(folder, folder, join(folder, 'a'))).totals).toEqual(cleanTotals);
});

test('limits refuse the excess and keep the rest', async () => {
  const scan = await scanPaths([folderOf({ 70: fullRun() })], '', 4);
  expect([scan.files.length, scan.problems[0].problem.code]).toEqual([4, 'limit-exceeded']);
  expect([expandsTooFar(1e6, 1.1e9), expandsTooFar(1e7, 5e9), expandsTooFar(1e3, 9e8)]).toEqual([true, false, false]);
});
