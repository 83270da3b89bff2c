const DEEPEST_NESTING = 256;

export type Formula =
  | { type: 'number'; value: number }
  | { type: 'name'; name: string }
  /** Operands of one precedence, taken from the left. The first operator is not used. */
  | { type: 'chain'; operators: string[]; operands: Formula[] }
  /** Only the first argument holds counters. The others say how, as in `reduce(X, sum)`. */
  | { type: 'call'; name: string; operand: Formula };

export class FormulaError extends Error {}

/** The expression language of ROCm's counter definitions. */
export function parseFormula(text: string): Formula {
  const tokens = text.match(/[A-Za-z_]\w*(?:\[\d+\])?|\d+\.?\d*(?:e[+-]?\d+)?|\S/g) ?? [];
  let at = 0;

  function chain(wanted: string, operand: () => Formula): Formula {
    const operators = [wanted[0]];
    const operands = [operand()];
    while (at < tokens.length && wanted.includes(tokens[at])) {
      operators.push(tokens[at++]);
      operands.push(operand());
    }
    return operands.length > 1 ? { type: 'chain', operators, operands } : operands[0];
  }

  function enclosed(depth: number, hasOptions: boolean): Formula {
    if (depth >= DEEPEST_NESTING) throw new FormulaError('it is nested deeper than the limit of 256');
    const inner = sum(depth + 1);
    if (hasOptions && tokens[at] === ',') while (at < tokens.length && tokens[at] !== ')') at++;
    if (tokens[at++] !== ')') throw new FormulaError('a closing bracket is missing');
    return inner;
  }

  function factor(depth: number): Formula {
    const token = tokens[at++] ?? '';
    if (token === '(') return enclosed(depth, false);
    if (/^\d/.test(token)) return { type: 'number', value: Number(token) };
    if (!/^[A-Za-z_]/.test(token)) throw new FormulaError('a name or a number is missing');
    if (tokens[at] !== '(') return { type: 'name', name: token };
    at++;
    return { type: 'call', name: token, operand: enclosed(depth, true) };
  }

  function sum(depth: number): Formula {
    return chain('+-', () => chain('*/', () => factor(depth)));
  }

  const formula = sum(0);
  if (at < tokens.length) throw new FormulaError('an operator is missing');
  return formula;
}

export interface Input {
  name: string;
  accumulated: boolean;
}

export function inputsOf(formula: Formula, accumulated = false): Input[] {
  if (formula.type === 'name') return [{ name: formula.name, accumulated }];
  if (formula.type === 'call') return inputsOf(formula.operand, formula.name === 'accumulate');
  return formula.type === 'chain' ? formula.operands.flatMap((operand) => inputsOf(operand)) : [];
}

/** NaN where a denominator is zero. Calls work on hardware instances, which sums no longer have, so they give NaN too. */
export function evaluate(formula: Formula, valueOf: (name: string) => number): number {
  if (formula.type === 'number') return formula.value;
  if (formula.type === 'name') return valueOf(formula.name);
  if (formula.type === 'call') return NaN;
  return formula.operands
    .map((operand) => evaluate(operand, valueOf))
    .reduce((left, right, index) => {
      const operator = formula.operators[index];
      if (operator === '/') return right === 0 ? NaN : left / right;
      return operator === '*' ? left * right : left + (operator === '-' ? -right : right);
    });
}
