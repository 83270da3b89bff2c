// A file system that keeps whole seconds, as Lustre can.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { kernel } from '../builders/rocprofCsv';
import { folderOf, open, watch } from './harness';

const stamp = vi.hoisted(() => ({ second: 0 }));
vi.mock('node:fs/promises', async (original) => {
  const real = await original<typeof import('node:fs/promises')>();
  const stat = async (path, options) => {
    const ms = BigInt(stamp.second) * 1000n;
    const times = { mtimeMs: ms, ctimeMs: ms, mtimeNs: ms * 1_000_000n, ctimeNs: ms * 1_000_000n };
    return Object.assign(await real.stat(path, options), options?.bigint && times);
  };
  return { ...real, stat };
});

function capture(ageSeconds: number) {
  stamp.second = Math.ceil(Date.now() / 1000) - ageSeconds;
  const folder = folderOf({ 70: { kernel_trace: [kernel('old', 0, 10)] } });
  const path = join(folder, '70_kernel_trace.csv');
  return { folder, rewrite: () => writeFileSync(path, readFileSync(path, 'utf8').replace('old', 'new')) };
}

test.each([
  [0, 'new'],
  [60, 'old'],
])(
  'a file that was %i s old when it was read, and is rewritten with the same size and times, then reads as %s',
  async (ageSeconds, name) => {
    const { folder, rewrite } = capture(ageSeconds);
    await open(folder);
    rewrite();
    expect(Object.keys((await open(folder)).totals)).toEqual([name]);
  },
);

test('a window reads it again too', async () => {
  const { folder, rewrite } = capture(0);
  const { engine } = await watch(folder);
  await engine.request('settled', {});
  rewrite();
  await expect.poll(async () => (await engine.request('summary', {})).kernels[0]?.name, { timeout: 20_000 }).toBe('new');
});
