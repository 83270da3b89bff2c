import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { pack } from 'tar-stream';
import { expect, test } from 'vitest';
import { pytorchText } from '../builders/formats';
import { totalsOf } from '../builders/launches';
import { writeFile } from '../builders/rocprofCsv';
import { cacheFolder, newFolder, open } from './harness';

type Files = Record<string, string>;
const zip = (files: Files): Uint8Array =>
  zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, Buffer.from(text)])));

function tar(files: Files, links: Files = {}): Promise<Buffer> {
  const archive = pack();
  for (const [name, linkname] of Object.entries(links)) archive.entry({ name, type: 'symlink', linkname });
  for (const [name, text] of Object.entries(files)) archive.entry({ name }, text);
  archive.finalize();
  return buffer(archive);
}

const packers: [string, (files: Files) => Promise<Uint8Array> | Uint8Array][] = [
  ['zip', zip],
  ['tar', tar],
  ['tar.gz', async (files) => gzipSync(await tar(files))],
];
const trace = { 'job/step.json': pytorchText(3000) };

test.each(packers)('a %s opens like its folder, and nothing is written beside it', async (ending, packed) => {
  const folder = newFolder();
  const { totals, problems } = await open(
    writeFile(folder, `sent.${ending}`, await packed({ ...trace, '__MACOSX/job/._step.json': 'x' })),
  );
  expect([totals, problems, readdirSync(folder)]).toEqual([totalsOf(3000), [], [`sent.${ending}`]]);
});

test.each(packers)('a cut %s keeps what came before', async (ending, packed) => {
  const bytes = await packed(trace);
  const { summary, state } = await open(
    writeFile(newFolder(), `cut.${ending}`, bytes.subarray(0, Math.floor(0.8 * bytes.length))),
  );
  expect(summary.events.kernel).toBeGreaterThan(1500);
  expect(state.diagnostics).toContainEqual(
    expect.objectContaining({ code: 'truncated-file', cause: expect.stringMatching(/(archive|gzip).*byte \d/) }),
  );
});

test.each(packers)('no entry of a %s is written outside its place in the cache', async (ending, packed) => {
  const outside = newFolder();
  const strays = {
    [`${'../'.repeat(20)}${outside}/a.txt`]: 'x',
    [`${outside}/b.txt`]: 'x',
    '..\\..\\c.txt': 'x',
    '../../d.txt': 'x',
  };
  const { totals, problems } = await open(writeFile(newFolder(), `stray.${ending}`, await packed({ ...strays, ...trace })));
  expect([totals, problems]).toMatchObject([totalsOf(3000), [{ code: 'unreadable-file', count: 3 }]]);
  expect([readdirSync(outside), existsSync(join(cacheFolder, 'd.txt'))]).toEqual([[], false]);
});

test('a link in an archive is not made, so nothing passes through it', async () => {
  const outside = newFolder();
  const { problems } = await open(
    writeFile(newFolder(), 'link.tar', await tar({ 'door/a.txt': 'x', ...trace }, { door: outside })),
  );
  expect([readdirSync(outside), problems]).toMatchObject([[], [{ code: 'unreadable-file', count: 1 }]]);
});
