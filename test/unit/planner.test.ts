import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { load } from 'js-yaml';
import { expect, test } from 'vitest';
import { plan } from '../../electron/engine/features/planner/plan';
import { bundledCatalogue } from '../../electron/engine/formats/common/bundledCatalogue';
import { pack, plannableArchs } from '../../shared/counters/packing';
import { metrics } from '../../shared/metrics/metrics';
import { newFolder, tracelane } from './harness';

const limits = { SQ: 8, TA: 2, TD: 2, TCP: 4, TCC: 4, TCA: 4, CPC: 2, CPF: 2, SPI: 6, GRBM: 2, GDS: 4 };
const fits = (slots) =>
  slots.every(({ block }) => new Set(slots.filter((one) => one.block === block).map(({ key }) => key)).size <= limits[block]);
const planOf = (arch, counters, more = {}) =>
  plan(bundledCatalogue, { arch, counters, metrics: [], format: 'txt', inputName: 'in.txt', ...more });

test.each(plannableArchs)('every plan for %s fits, and covers the request', (arch) => {
  const names = bundledCatalogue.layers[0].entries.map(({ name }) => name).filter((name) => bundledCatalogue.find(name, arch));
  fc.assert(
    fc.property(fc.shuffledSubarray(names, { minLength: 1, maxLength: 60 }), (request) => {
      const { passes, refused, input } = planOf(arch, request);
      const planned = passes.flatMap(({ counters }) => counters);
      expect([...planned, ...refused.map(({ name }) => name)].toSorted()).toEqual(request.toSorted());
      for (const { counters } of passes)
        expect(fits(counters.flatMap((name) => bundledCatalogue.slotsOf(name, arch)))).toBe(true);
      for (const { name } of refused)
        expect(name === 'SQ_ACCUM_PREV_HIRES' || 'expression' in bundledCatalogue.find(name, arch).definition).toBe(true);
      expect(input.text.split(/\s+/).filter((word) => word && word !== 'pmc:')).toEqual(planned);
    }),
    { numRuns: 25 },
  );
});

function fewestByTrial(items, passes = []): number {
  if (!items.length) return passes.length;
  const [item, ...rest] = items;
  const options = [...passes.map((pass, at) => passes.with(at, [...pass, ...item])), [...passes, item]];
  return Math.min(...options.filter((option) => option.every(fits)).map((option) => fewestByTrial(rest, option)));
}

test('no way of packing has fewer passes', () => {
  const slot = fc.tuple(fc.constantFrom('TA', 'TCC'), fc.nat(6)).map(([block, event]) => ({ block, key: `${block}${event}` }));
  const item = fc.uniqueArray(slot, { minLength: 1, maxLength: 4, selector: ({ key }) => key }).filter(fits);
  fc.assert(
    fc.property(fc.array(item, { minLength: 1, maxLength: 7 }), (items) => {
      expect(new Set(pack(items).passOf).size).toBe(fewestByTrial(items));
    }),
  );
});

test('a ratio’s inputs share a pass, and every metric can be planned on gfx950', () => {
  const { passes, refused } = planOf('gfx950', [], { metrics: metrics.map(({ id }) => id) });
  expect(refused).toEqual([]);
  for (const inputs of [
    ['TCC_HIT_sum', 'TCC_MISS_sum'],
    ['SQ_INSTS', 'SQ_BUSY_CU_CYCLES'],
    ['SQ_LEVEL_WAVES_ACCUM', 'GRBM_GUI_ACTIVE'],
  ])
    expect(passes.some(({ counters }) => inputs.every((name) => counters.includes(name)))).toBe(true);
});

test('the extra-counter file is in the schema asked for, and names the die and channel', () => {
  const extraOf = (schema) => load(planOf('gfx950', ['TCC_HIT[17]'], { schema }).extra.text);
  const expression = 'select(TCC_HIT,[DIMENSION_XCC=[1], DIMENSION_INSTANCE=[1]])';
  expect(extraOf('map')['TCC_HIT[17]'].architectures).toEqual({ gfx950: { expression } });
  expect(extraOf('list')['rocprofiler-sdk'].counters).toMatchObject([
    { name: 'TCC_HIT[17]', definitions: [{ architectures: ['gfx950'], expression }] },
  ]);
});

test('the command writes both files, or refuses by name and writes none', () => {
  const folder = newFolder();
  const refusal = tracelane(['plan', '--arch', 'gfx942', 'SQ_WAVES', 'SQ_WAVS', '-o', join(folder, 'in.txt')]);
  expect([refusal.status, refusal.stderr, existsSync(join(folder, 'in.txt'))]).toEqual([
    2,
    expect.stringMatching(/SQ_WAVS.*SQ_WAVES/),
    false,
  ]);

  const { status, json } = tracelane([
    'plan',
    '--arch',
    'gfx950',
    'SQ_LEVEL_WAVES_ACCUM',
    '-o',
    join(folder, 'in.yaml'),
    '--json',
  ]);
  expect([status, json().passCount, json().command]).toEqual([
    0,
    1,
    'rocprofv3 -E in.extra.yaml -i in.yaml -d counters -- ./app',
  ]);
  expect(load(readFileSync(join(folder, 'in.yaml'), 'utf8'))).toEqual({ jobs: [{ pmc: ['SQ_LEVEL_WAVES_ACCUM'] }] });
  expect(readFileSync(join(folder, 'in.extra.yaml'), 'utf8')).toContain('accumulate(SQ_LEVEL_WAVES, HIGH_RES)');
});
