import { group } from 'd3-array';
import {
  counterStates,
  type CounterMatrix,
  type CounterState,
  type CounterTotals,
  type MatrixChoices,
  type MatrixColumn,
  type MatrixRow,
} from '../contract/counters';
import { formatValue, includesText } from '../model/text';
import { blockNotes } from './notes';

/** The catalogue columns that the window sets side by side. */
export const headlineArchs: string[] = ['gfx942', 'gfx950'];

export type MatrixLine = { type: 'block'; block: string; note: string; count: number } | ({ type: 'counter' } & MatrixRow);

export interface MatrixView {
  columns: MatrixColumn[];
  lines: MatrixLine[];
  /** How many counters have each state in some column, before the filter by state. */
  stateCounts: Record<CounterState, number>;
  counterCount: number;
}

export function hasValues({ rows }: CounterMatrix): boolean {
  return rows.some(({ totals }) => totals.some(Boolean));
}

/** A capture's own counters if it has any; otherwise there is only the catalogue to show. */
export function defaultMatrixChoices(matrix: CounterMatrix): MatrixChoices {
  return { wholeCatalogue: !hasValues(matrix), idleGpus: false, search: '', states: [] };
}

export function cellText(state: CounterState, totals: CounterTotals | null): string {
  return totals ? formatValue(totals.sum / totals.dispatches) : state;
}

/** A column's label on two lines: which GPU it is, and what it is. */
export function columnTitle(label: string): [string, string] {
  const parts = label.split(' · ');
  const split = Math.max(1, parts.length - 2);
  return [parts.slice(0, split).join(' · '), parts.slice(split).join(' · ')];
}

export function chooseMatrix(matrix: CounterMatrix, { wholeCatalogue, idleGpus, search, states }: MatrixChoices): MatrixView {
  const anyWorked = matrix.columns.some(({ worked }) => worked);
  const shown = matrix.columns.map(({ source, worked }) =>
    source === 'catalogue' ? wholeCatalogue : worked || idleGpus || !anyWorked,
  );
  const pickShown = <Item>(items: Item[]): Item[] => items.filter((_, column) => shown[column]);
  const candidates = matrix.rows
    .map((row) => ({ ...row, states: pickShown(row.states), totals: pickShown(row.totals) }))
    .filter(
      ({ name, block, totals }) =>
        (wholeCatalogue || totals.some(Boolean)) &&
        (includesText(name, search) || block.toLowerCase() === search.trim().toLowerCase()),
    );
  const rows = candidates.filter((row) => !states.length || row.states.some((state) => states.includes(state)));
  const byBlock = group(rows, ({ block }) => block);
  const lines = [...new Set([...blockNotes.keys(), ...byBlock.keys()])].flatMap((block): MatrixLine[] => {
    const members = byBlock.get(block);
    return members
      ? [
          { type: 'block', block, note: blockNotes.get(block) ?? '', count: members.length },
          ...members.map((row): MatrixLine => ({ type: 'counter', ...row })),
        ]
      : [];
  });
  const counts = counterStates.map((state) => [state, candidates.filter((row) => row.states.includes(state)).length]);
  return { columns: pickShown(matrix.columns), lines, stateCounts: Object.fromEntries(counts), counterCount: rows.length };
}
