// The limit is lowered from a gigabyte to a megabyte, and from 1,000 times to 100.
import { readdirSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { pack } from 'tar-stream';
import { expect, test, vi } from 'vitest';
import { pytorchText } from '../builders/formats';
import { writeFile } from '../builders/rocprofCsv';
import { cacheFolder, newFolder, open } from './harness';

vi.mock('../../electron/engine/codecs/content', async (original) => ({
  ...(await original<object>()),
  expandsTooFar: (packedBytes: number, bytes: number) => bytes > 1e6 && bytes > 100 * packedBytes,
}));

const files = {
  'a.json': Buffer.from(pytorchText(5, 0)),
  'huge.bin': Buffer.alloc(30e6),
  'b.json': Buffer.from(pytorchText(5, 1)),
};

async function tarGz(): Promise<Buffer> {
  const archive = pack();
  for (const [name, bytes] of Object.entries(files)) archive.entry({ name }, bytes);
  archive.finalize();
  return gzipSync(await buffer(archive));
}

test.each([
  ['x.zip', () => zipSync(files)],
  ['x.tar.gz', tarGz],
  ['cut.zip', () => zipSync(files).slice(0, -30)],
])('an oversized entry of %s costs only itself, and is not left in the cache', async (name, make) => {
  const { summary, state } = await open(writeFile(newFolder(), name, await make()));
  expect(summary.events.kernel).toBe(10);
  expect(state.diagnostics.find(({ code }) => code === 'limit-exceeded').cause).toContain('huge.bin');
  expect(readdirSync(cacheFolder, { recursive: true }).filter((path) => path.endsWith('huge.bin'))).toEqual([]);
});
