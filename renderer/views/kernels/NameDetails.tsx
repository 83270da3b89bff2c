import { useState, type ReactNode } from 'react';
import { formatCount } from '../../../shared/base/text';
import { formatDuration, formatTime, type TimeUnit } from '../../../shared/base/timeText';
import type { Dispatch, DispatchesQuery, NameStats } from '../../../shared/contract/kernels';
import { useUnit } from '../../core/store';
import { useQuery } from '../../core/useQuery';
import { reveal } from '../../parts/links';
import { FullName } from '../../ui/Copy';
import { pagedRows, usePaging } from '../../ui/usePaging';
import { MOST_TABLE_ROWS, VirtualTable, type Column } from '../../ui/VirtualTable';
import { Swatch } from '../../ui/widgets';
import { Histogram } from './Histogram';

type DispatchSort = DispatchesQuery['sort'];

const columnsIn = (unit: TimeUnit): Column<Dispatch, DispatchSort['column']>[] => [
  {
    key: 'start',
    title: 'Start',
    sortKey: 'startNs',
    width: '130px',
    numeric: true,
    cell: ({ startNs }) => formatTime(startNs, unit),
  },
  {
    key: 'duration',
    title: 'Duration',
    sortKey: 'durationNs',
    width: '116px',
    numeric: true,
    cell: ({ durationNs }) => formatDuration(durationNs, unit),
  },
  { key: 'place', title: 'Where', width: 'minmax(120px, 1fr)', cell: ({ place }) => <span className="muted">{place}</span> },
];

export function NameDetails({
  run,
  stats: { kind, name, grid, label, demangled },
  onClose,
}: {
  run: string;
  stats: NameStats;
  onClose(): void;
}): ReactNode {
  const [sort, setSort] = useState<DispatchSort>({ column: 'startNs', descending: false });
  const unit = useUnit();
  const { page, onScrollTo } = usePaging();
  const bins = useQuery('histogram', { run, kind, name, grid }).reply;
  const { reply, query, stale } = useQuery('dispatches', { run, kind, name, grid, sort, ...page });
  return (
    <section className="name-details" aria-label="Selected name" data-figure-note={grid ? `${label}, grid ${grid}` : label}>
      <div className="toolbar">
        <Swatch name={name} />
        <h3 className="clip">{label}</h3>
        {grid && <span className="muted">grid {grid}</span>}
        <span className="spacer" />
        {reply && reply.rowCount > MOST_TABLE_ROWS && (
          <span className="muted">
            The first {formatCount(MOST_TABLE_ROWS)} of {formatCount(reply.rowCount)} are listed; sort to see others.
          </span>
        )}
        <button className="plain" aria-label="Close" onClick={onClose}>
          ×
        </button>
      </div>
      <div className="split">
        <div className="fill name-chart">
          <FullName name={name} demangled={demangled} />
          {bins && bins.length > 0 && <Histogram bins={bins} unit={unit} />}
        </div>
        <VirtualTable
          label="Dispatches"
          columns={columnsIn(unit)}
          {...pagedRows(reply, query?.offset)}
          onScrollTo={onScrollTo}
          sort={sort}
          onSort={setSort}
          busy={stale}
          onActivate={reveal}
        />
      </div>
    </section>
  );
}
