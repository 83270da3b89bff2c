import { statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { recognise } from '../../electron/engine/formats/registry';
import { PageWriter, releasePages } from '../../electron/engine/store/pages';
import { classicRgp, rdfRgp, smallCapture, zstdFrame } from '../builders/rgp';
import { kernelObject, names, rawStream, writeFiles } from '../builders/threadTrace';
import { newFolder } from './harness';

const folder = newFolder();
const rgp = (bytes: Buffer) => ({ 'a.rgp': bytes });
/** The first file is opened, and the last is damaged. */
const samples: Record<string, Record<string, Buffer>> = {
  'classic gfx9': rgp(classicRgp(smallCapture('gfx9'))),
  'classic gfx11': rgp(classicRgp(smallCapture('gfx11'))),
  'RDF gfx12': rgp(rdfRgp(smallCapture('gfx12'))),
  'RDF gfx10 with zstd': rgp(rdfRgp(smallCapture('gfx10'), zstdFrame)),
  'a bare RDNA stream': { 'a.sqtt': smallCapture('gfx12').streams[0] },
  'a raw stream': { [names.raw]: rawStream() },
  'a code object': { [names.raw]: rawStream(), [names.code]: kernelObject() },
};

/** Sizes and counts are what a reader must not trust, so most edits write extreme ones. */
const edit = fc.record({
  where: fc.noBias(fc.nat(1 << 20)),
  bytes: fc.oneof(
    fc.uint8Array({ minLength: 1, maxLength: 40 }),
    ...['ffffffff', 'ffffff7f', '00000000', 'ffffffffffffffff', '01'].map((hex) => fc.constant(Buffer.from(hex, 'hex'))),
  ),
  aligned: fc.boolean(),
});

async function read(files: Record<string, Buffer>) {
  const [path, ...members] = Object.keys(files).map((name) => join(writeFiles(folder, files), name));
  const head = Object.values(files)[0];
  const laneFile = new PageWriter(join(folder, 'lanes.bin'));
  const seen = { events: 0, badTimes: 0 };
  let base: number;
  const ignore = () => 0;
  const sink = {
    ...Object.fromEntries(['process', 'track', 'name', 'fields', 'problem', 'drain'].map((call) => [call, ignore])),
    laneFile,
    about: { agent: ignore, facts: ignore },
    curves: { add: ignore },
    offset: (seconds, nanos) => (seconds - (base ??= seconds)) * 1e9 + nanos,
    waves: {
      waveTrace: ({ recorded }) =>
        (seen.badTimes += Number(recorded !== null && !Number.isSafeInteger(recorded.toNs - recorded.fromNs))),
    },
    event(_track, _name, start, duration) {
      seen.events++;
      seen.badTimes += Number(!Number.isNaN(start) && !(Number.isSafeInteger(start) && Number.isSafeInteger(duration)));
    },
  };
  const source = { path, head, members, scratchFolder: folder, progress: ignore, has: () => false };
  try {
    await recognise(head, path)?.format.read(source as never, sink as never);
  } finally {
    laneFile.close();
    releasePages();
  }
  return { ...seen, written: statSync(laneFile.path).size };
}

test.each(Object.keys(samples))('%s, mutated, neither throws nor takes much memory', async (sample) => {
  const [name, original] = Object.entries(samples[sample]).at(-1);
  expect((await read(samples[sample])).events).toBeGreaterThan(2);
  const property = fc.asyncProperty(
    fc.array(edit, { maxLength: 12, size: 'max' }),
    fc.option(fc.noBias(fc.nat(original.length)), { freq: 2 }),
    async (edits, cut) => {
      const damaged = Buffer.from(original);
      for (const { where, bytes, aligned } of edits)
        Buffer.from(bytes).copy(damaged, (where % damaged.length) & (aligned ? ~3 : -1));
      const before = process.memoryUsage().arrayBuffers;
      const { events, badTimes, written } = await read({ ...samples[sample], [name]: damaged.subarray(0, cut ?? undefined) });
      expect(process.memoryUsage().arrayBuffers - before).toBeLessThan(300e6);
      expect(badTimes).toBe(0);
      expect(events).toBeLessThan(original.length);
      expect(written).toBeLessThan(1000 * original.length);
    },
  );
  await fc.assert(property, { numRuns: Number(process.env.MUTATIONS ?? 300) });
});
