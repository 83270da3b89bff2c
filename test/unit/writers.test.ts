// No command may replace a file of a capture, or leave one that would be read back.
import { linkSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fullRun, writeFile } from '../builders/rocprofCsv';
import { folderOf, newFolder, open, tracelane } from './harness';

const contentOf = (folder: string) => readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'utf8')]);

function linkTo(target: string, name: string): string {
  const link = join(newFolder(), name);
  symlinkSync(target, link);
  return link;
}

test('a file of the capture is refused, by whichever name either is reached', async () => {
  const folder = folderOf({ 70: fullRun() });
  const kernels = join(folder, '70_kernel_trace.csv');
  const hard = join(newFolder(), 'hard.csv');
  linkSync(kernels, hard);
  const cases = [
    [linkTo(folder, 'latest'), kernels, 'data'],
    [linkTo(folder, 'latest'), join(folder, 'new.csv'), 'data'],
    [folder, join(linkTo(folder, 'latest'), 'new.csv'), 'data'],
    [folder, linkTo(kernels, 'picture.png'), 'inert'],
    [folder, hard, 'data'],
    [folder, join(folder, 'counters.txt'), 'requests'],
    [kernels, join(folder, '70_agent_info.csv'), 'data'],
    [kernels, join(folder, '70_hip_api_trace.csv'), 'data'],
    [kernels, join(folder, 'sysinfo.csv'), 'data'],
    [folderOf({ 9: fullRun() }), kernels, 'data'],
    [folder, '/dev/null', 'data'],
  ] as const;
  for (const [opened, path, kind] of cases)
    expect([path, await (await open(opened)).engine.request('checkTarget', { path, kind })]).toEqual([
      path,
      { refusal: expect.any(String) },
    ]);
});

test('the commands leave the capture as it is, and write pictures and exports again where they wrote them', () => {
  const folder = folderOf({ 70: fullRun() });
  const latest = linkTo(folder, 'latest');
  const kernels = join(folder, '70_kernel_trace.csv');
  const before = contentOf(folder);
  const refused = [
    ['export', latest, '--format', 'csv', '--to', '1ms', '-o', kernels],
    ['report', latest, '-o', join(folder, 'bug.zip')],
    ['screenshot', latest, '-o', linkTo(kernels, 'x.svg')],
    ['plan', '--arch', 'gfx942', 'SQ_WAVES', '-o', linkTo(kernels, 'x.txt')],
  ];
  expect(refused.map((args) => tracelane(args).status)).toEqual([2, 2, 2, 2]);
  expect(contentOf(folder)).toEqual(before);
  const picture = ['screenshot', latest, '-o', join(folder, 'view.svg')];
  const table = ['export', kernels, '--format', 'csv', '-o', join(folder, 'events.csv')];
  expect([picture, picture, table, table].map((args) => tracelane(args).status)).toEqual([0, 0, 0, 0]);
});

test('a plan replaces its own extra-counter file, and none that the user wrote or changed', () => {
  const folder = newFolder();
  const extra = join(folder, 'c.extra.yaml');
  const plan = (name: string) => tracelane(['plan', '--arch', 'gfx950', name, '-o', join(folder, 'c.txt')]).status;
  expect([plan('SQ_LEVEL_WAVES_ACCUM'), plan('TCC_HIT[3]')]).toEqual([0, 0]);
  const own = readFileSync(extra, 'utf8');
  expect(own).toContain('TCC_HIT[3]');
  for (const text of ['my notes\n', `# mine\n${own}`, own.replace('INSTANCE=[3]', 'INSTANCE=[4]')]) {
    writeFile(folder, 'c.extra.yaml', text);
    const before = contentOf(folder);
    expect([plan('SQ_LEVEL_WAVES_ACCUM'), contentOf(folder)]).toEqual([2, before]);
  }
});
