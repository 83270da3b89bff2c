import { useCallback, useState } from 'react';
import type { Page } from '../../shared/contract/common';

const STEP = 50;
const LIMIT = 200;

export interface Paging {
  page: { offset: number; limit: number };
  onScrollTo(firstRow: number): void;
}

/** The page of a long table that covers the rows on the screen. */
export function usePaging(): Paging {
  const [offset, setOffset] = useState(0);
  return {
    page: { offset, limit: LIMIT },
    onScrollTo: useCallback((firstRow) => setOffset(Math.floor(firstRow / STEP) * STEP), []),
  };
}

export function pagedRows<Row>(
  reply: Page<Row> | null | undefined,
  offset = 0,
): { rowCount: number; rowAt(index: number): Row | undefined } {
  return { rowCount: reply?.rowCount ?? 0, rowAt: (index) => reply?.rows[index - offset] };
}
