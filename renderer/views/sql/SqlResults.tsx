import type { ReactNode } from 'react';
import { formatCount, plural, printable } from '../../../shared/base/text';
import type { Target } from '../../../shared/contract/common';
import { MOST_RESULT_ROWS, parseEventId, type SqlCell, type SqlResult } from '../../../shared/contract/sql';
import { useQuery } from '../../core/useQuery';
import { revealTarget } from '../../parts/links';
import { pagedRows, usePaging } from '../../ui/usePaging';
import { VirtualTable, type Column } from '../../ui/VirtualTable';
import { useSql } from './store';

const CELL_LENGTH = 300;

/** A row is an event if it has its id, or else a time if it has a start. */
function targetOf({ columns }: SqlResult, row: SqlCell[]): Target | undefined {
  const cell = (wanted: string): SqlCell => row[columns.findIndex(({ name }) => name === wanted)] ?? null;
  const event = parseEventId(cell('event_id'));
  const fromNs = cell('start_ns');
  if (event || typeof fromNs !== 'number') return event && { event };
  return { range: { fromNs, toNs: Math.max(fromNs + 1, Number(cell('end_ns') ?? fromNs + Number(cell('duration_ns'))) || 0) } };
}

function columnsOf({ columns }: SqlResult): Column<SqlCell[], never>[] {
  return columns.map(({ name, type, isNumeric }, index) => ({
    key: String(index),
    title: <span title={`${name}: ${type}`}>{name}</span>,
    width: isNumeric
      ? 'minmax(130px, 170px)'
      : /name|mangled|kernel|details/.test(name)
        ? 'minmax(260px, 3fr)'
        : 'minmax(140px, 1fr)',
    numeric: isNumeric,
    cell: (row) =>
      row[index] === null ? (
        <span className="muted">NULL</span>
      ) : (
        <span title={String(row[index])}>{printable(String(row[index]))}</span>
      ),
  }));
}

/** `children` lead the toolbar. */
export function SqlResults({
  run,
  text,
  idleNote,
  children,
}: {
  run: string;
  text: string | null;
  idleNote: string;
  children: ReactNode;
}): ReactNode {
  const { page, onScrollTo } = usePaging();
  const { reply, query, stale } = useQuery('sql', text === null ? null : { run, text, mostCharacters: CELL_LENGTH, ...page });
  const result = reply && 'columns' in reply ? reply : undefined;
  const leads = result?.columns.some(({ name }) => name === 'event_id' || name === 'start_ns');
  const isRunning = stale && (!reply || query?.offset === page.offset);
  const count =
    result && `${result.truncated ? `The first ${formatCount(MOST_RESULT_ROWS)} rows` : plural(result.rowCount, 'row')}.`;
  return (
    <>
      <div className="toolbar">
        {children}
        {isRunning && <button onClick={() => useSql.setState({ asked: null, wasCancelled: true })}>Cancel</button>}
        <span className="muted clip" role="status">
          {isRunning
            ? 'Running…'
            : count
              ? `${count} ${leads ? 'A row leads to the timeline.' : 'Select event_id too, and a row leads to the timeline.'}`
              : !reply && idleNote}
        </span>
      </div>
      {reply && 'refusal' in reply && (
        <code className="sql-error" role="alert">
          {reply.refusal}
        </code>
      )}
      {result && (
        <VirtualTable
          label="Result"
          columns={columnsOf(result)}
          {...pagedRows(result, query?.offset)}
          onScrollTo={onScrollTo}
          busy={stale}
          onActivate={(row) => revealTarget(targetOf(result, row) ?? {})}
          emptyText="The query gives no rows."
        />
      )}
    </>
  );
}
