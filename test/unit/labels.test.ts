import fc from 'fast-check';
import { expect, test } from 'vitest';
import { kernelLabels } from '../../shared/model/labels';

const labels = (...names: string[]) => {
  const all = kernelLabels(names);
  return names.map((name) => all.get(name));
};

test('void, namespaces and arguments go', () => {
  expect(
    labels('void a::(anonymous namespace)::saxpy<b::Half, 2>(float*, int) [clone .kd]', 'plain.kd', 'old(int) (.kd)'),
  ).toEqual(['saxpy<Half, 2>', 'plain', 'old']);
});

test('what tells siblings apart stays, however deep it lies', () => {
  const sibling = (functor: string, type: string) =>
    `void lib::tiled_pointwise_dispatch_kernel<128, 4, lib::Wrap<lib::Inner<lib::${functor}<${type}> > > >(int, ${type}*)`;
  const [add, addHalf, scale] = labels(sibling('AddOp', 'float'), sibling('AddOp', 'half'), sibling('ScaleOp', 'float'));
  expect(add).toMatch(/^tiled_pointwise.*AddOp,float/);
  expect(addHalf).toMatch(/^tiled_pointwise.*AddOp,half/);
  expect(scale).toMatch(/^tiled_pointwise.*ScaleOp/);
});

test('long flat names keep a part that differs hundreds of characters in', () => {
  const name = (tail: string) => `Gemm_Tn_${'OPT1_'.repeat(60)}${tail}_END`;
  expect(labels(name('WGM4'), name('WGM8')).map((label) => label?.slice(-4))).toEqual(['WGM4', 'WGM8']);
});

test('overloads and namesakes differ by what is different', () => {
  expect(labels('f(int)', 'f(double)', 'a::g()', 'b::g()')).toEqual(['f<…int>', 'f<…double>', 'g<…a>', 'g<…b>']);
});

test('labels are always distinct and at most 40 characters', () => {
  const name = fc.string({
    unit: fc.constantFrom('void ', 'ns::', 'a_long_function_name_', '<', '>', '(', ')', ', ', 'float', '4', '64', ' #2', '\n'),
    maxLength: 16,
    size: 'max',
  });
  fc.assert(
    fc.property(fc.uniqueArray(name, { maxLength: 40, size: 'max' }), (names) => {
      const found = labels(...names);
      expect(new Set(found).size).toBe(names.length);
      expect(found.filter((label) => label!.length > 40)).toEqual([]);
    }),
    { numRuns: 1000 },
  );
});
