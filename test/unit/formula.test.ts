import fc from 'fast-check';
import { expect, test } from 'vitest';
import { evaluate, FormulaError, inputsOf, parseFormula } from '../../shared/counters/formula';

const values = { A: 3, 'B[1]': 7 };
const valueOf = (text: string) => evaluate(parseFormula(text), (name) => values[name]);
const operations = { '+': (a, b) => a + b, '-': (a, b) => a - b, '*': (a, b) => a * b, '/': (a, b) => (b ? a / b : NaN) };

test('operators bind as in arithmetic', () => {
  expect(['10 - A - 2 * 3', '24 / A / 2 * 5', '1e2 / (A - 3)'].map(valueOf)).toEqual([1, 20, NaN]);
});

test('a printed tree has the value of the tree', () => {
  const { tree } = fc.letrec((tie) => ({
    tree: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(...Object.entries(values), ['2.5', 2.5]),
      fc
        .tuple(tie('tree'), fc.constantFrom(...Object.keys(operations)), tie('tree'))
        .map(([[left, a], operator, [right, b]]) => [`(${left}${operator} ${right})`, operations[operator](a, b)]),
    ),
  }));
  fc.assert(fc.property(tree, ([text, value]) => void expect(valueOf(text)).toBe(value)));
});

test('a call’s options are no inputs', () => {
  expect(inputsOf(parseFormula('reduce(accumulate(X, HIGH_RES), sum) / select(Y,[DIMENSION_XCC=[0]])'))).toEqual([
    { name: 'X', accumulated: true },
    { name: 'Y', accumulated: false },
  ]);
});

test.each(['', 'A +', '(A', 'A B', 'A; B', `${'('.repeat(300)}A${')'.repeat(300)}`])('bad formula %# is refused', (text) => {
  expect(() => parseFormula(text)).toThrow(FormulaError);
});
