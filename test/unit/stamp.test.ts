import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Engine } from '../../electron/engine/session/engine';
import { STAMP_FILE, stampOf } from '../../electron/engine/store/stamp';
import { sourceStamp } from '../../scripts/bundles';
import { kernel } from '../builders/rocprofCsv';
import { distFolder, folderOf, folderWith, newFolder } from './harness';

const sources = {
  'electron/engine/formats/a.ts': 'a',
  'shared/b.ts': 'b',
  'assets/counters.json': '{}',
  'package-lock.json': '{}',
};

test.each(Object.keys(sources))('a change to %s changes the stamp', (path) =>
  expect(sourceStamp(folderWith({ ...sources, [path]: 'changed' }))).not.toBe(sourceStamp(folderWith(sources))),
);

test('the tests run against a build of today’s source', () => expect(stampOf(distFolder)).toBe(sourceStamp()));

test('a build with another stamp reads the files again', async () => {
  const otherDist = newFolder();
  symlinkSync(join(distFolder, 'importer.cjs'), join(otherDist, 'importer.cjs'));
  writeFileSync(join(otherDist, STAMP_FILE), 'other');
  const cacheFolder = newFolder();
  const paths = [folderOf({ 70: { kernel_trace: [kernel('saxpy', 0, 10)] } })];
  const imported = [];
  for (const dist of [distFolder, distFolder, otherDist]) {
    const engine = new Engine({ distFolder: dist, cacheFolder });
    await engine.request('open', { paths });
    await engine.request('settled', {});
    imported.push((await engine.request('indexed', {})).imported);
    await engine.dispose();
  }
  expect(imported).toEqual([1, 0, 1]);
});
