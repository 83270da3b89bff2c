// An element with a `data-figure` attribute, which holds its title, can be exported. These are for what its DOM does not hold.
import type { ReactNode } from 'react';
import type { Painter } from '../../shared/draw/painter';
import type { Theme } from '../../shared/draw/theme';

export interface WholeTable {
  node: ReactNode;
  rowsLeftOut: number;
  /** Counts from 0. */
  firstRow: number;
}

/** Renders a virtual table's rows, from the first that is in sight. */
export const wholeTables = new WeakMap<Element, (mostRows: number) => WholeTable>();

export const canvasDrawings = new WeakMap<Element, (painter: Painter, theme: Theme) => void>();
