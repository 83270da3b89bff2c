import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';
import { layoutBreaches } from '../../scripts/layout';
import { folderWith } from './harness';

const engine = 'electron/engine';

function breachesOf(imports: Record<string, string>): string[] {
  const files = { 'shared/base/a.ts': '', 'renderer/ui/a.ts': '', 'electron/stored/a.ts': '' };
  for (const [from, to] of Object.entries(imports)) {
    files[`${to}.ts`] ??= '';
    files[`${from}.ts`] = `import type { Thing } from './${posix.relative(posix.dirname(from), to)}';`;
  }
  return layoutBreaches(folderWith(files));
}

test('the project keeps to its layout', () => expect(layoutBreaches('.')).toEqual([]));

test.each([
  ['shared/base/b', 'shared/model/b'],
  ['renderer/core/b', `${engine}/store/b`],
  [`${engine}/store/b`, 'renderer/ui/b'],
  [`${engine}/store/b`, `${engine}/query/b`],
  [`${engine}/formats/rocpd/b`, `${engine}/formats/rpd/b`],
  [`${engine}/capture/b`, `${engine}/formats/rpd/b`],
  [`${engine}/features/kernels/b`, `${engine}/features/compare/b`],
  ['renderer/views/kernels/b', 'renderer/views/sql/b'],
])('%s may not import %s', (from, to) => expect(breachesOf({ [from]: to })).toEqual([`${from}.ts may not import ${to}.ts`]));

test.each([
  [{ 'shared/base/b': 'shared/base/c', 'shared/base/c': 'shared/base/b' }, 'circle: shared/base/b.ts'],
  [{ 'shared/base/b': 'shared/base/inner/b', 'shared/base/inner/c': 'shared/base/c' }, 'circle: shared/base →'],
  [{ [`${engine}/features/new/b`]: 'shared/base/a' }, 'in no listed folder'],
])('%j is a breach', (imports, text) => expect(breachesOf(imports)).toEqual([expect.stringContaining(text)]));

test('no declaration packs unrelated names into a tuple', () => {
  const sources = ['shared', 'electron', 'renderer', 'scripts'].flatMap((top) =>
    readdirSync(top, { recursive: true, encoding: 'utf8' }).flatMap((name) => (/\.tsx?$/.test(name) ? `${top}/${name}` : [])),
  );
  const packed = /(const|let) \[[^\]\n]*,[^\]\n]*\] = \[(?!\.\.\.)(?:[^[\]]|\[[^[\]]*\])*\]( as const)?;/;
  expect(sources.filter((path) => packed.test(readFileSync(path, 'utf8')))).toEqual([]);
});
