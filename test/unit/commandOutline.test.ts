import fc from 'fast-check';
import { expect, test } from 'vitest';
import { outlineArgument, outlineCommand, outlineProcessName, programOf } from '../../shared/model/commandOutline';

test.each([
  [
    'HF=zq python train.py zq x --batch 64 -pzq --pin-key 1234 --out=zq',
    'HF=… python train.py … --batch 64 … --pin-key … --out=…',
  ],
  ['env DB_PW=zq ./app -p zq -p 4711 --pin=4711 -n 5', 'env DB_PW=… ./app -p … -p … --pin=… -n 5'],
  ['PW="zq zq" ./app --prompt "zq zq.py 12 zq"', 'PW=… ./app --prompt …'],
  ['PW=zq zq ./app', 'PW=… …'],
  [
    'rocprofv3 --pmc A B -d out --kernel-include-regex zq -- ./app zq',
    'rocprofv3 --pmc A B -d out --kernel-include-regex … -- ./app …',
  ],
  ['$(zq); `zq` | zq', '…'],
])('%s is outlined as %s', (command, outline) => expect(outlineCommand(command)).toBe(outline));

test('an outline is its own outline, and holds nothing that a shell acts on', () => {
  const word = fc.oneof(
    fc.constantFrom('rocprofv3', '--', '-d', '-p', 'env', 'A=1', './app', 'x.py', '--n=4', '"', "'"),
    fc.string(),
  );
  fc.assert(
    fc.property(fc.array(word), (words) => {
      const outline = outlineCommand(words.join(' '));
      expect(outline).toMatch(/^[\w./:,%+~=… -]*$/);
      expect(outlineCommand(outline)).toBe(outline);
    }),
  );
});

test('the program of a profiler’s line is what follows its dashes', () =>
  expect(['rocprofv3 -d out -- ./app -n 1', './app -- 1'].map((line) => programOf(outlineCommand(line)))).toEqual([
    './app -n 1',
    './app -- 1',
  ]));

test('a command in an argument or in a process’s name is outlined, and other text stays', () => {
  expect([outlineArgument('cmdline', './app zq'), outlineArgument('label', './app zq')]).toEqual(['./app …', './app zq']);
  expect(['python a.py -p zq', 'CPU HIP API'].map(outlineProcessName)).toEqual(['python a.py -p …', 'CPU HIP API']);
});
