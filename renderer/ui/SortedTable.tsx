// A table of rows that are all at hand, with a column for each of some fields.
import { useState, type ReactNode } from 'react';
import { formatDuration } from '../../shared/base/timeText';
import { sortedBy, VirtualTable, type Column, type Sort } from './VirtualTable';

type Field<Row> = keyof Row & string;

export function text<Row>(key: Field<Row>, title: string, width: string): Column<Row, Field<Row>> {
  return { key, title, sortKey: key, width, cell: (row) => <span title={String(row[key] ?? '')}>{String(row[key] ?? '')}</span> };
}

export function figure<Row>(
  key: Field<Row>,
  title: string,
  format: (value: number) => string = formatDuration,
  width = '100px',
): Column<Row, Field<Row>> {
  return { key, title, sortKey: key, width, numeric: true, cell: (row) => (row[key] === null ? '' : format(row[key] as number)) };
}

export interface SortedTableProps<Row> {
  label: string;
  rows: Row[];
  columns: Column<Row, Field<Row>>[];
  emptyText?: string;
  firstSort?: Sort<Field<Row>>;
  isSelected?(row: Row): boolean;
  onActivate(row: Row): void;
}

export function SortedTable<Row>(props: SortedTableProps<Row>): ReactNode {
  const [sort, setSort] = useState(props.firstSort);
  const rows = sortedBy(props.rows, sort, (row, key) => row[key]);
  return <VirtualTable {...props} rowCount={rows.length} rowAt={(index) => rows[index]} sort={sort} onSort={setSort} />;
}
