import './kernels.css';
import type { ReactNode } from 'react';
import { KindPicker, StatsTable, useKinds } from '../../parts/StatsTable';
import { SearchBox } from '../../ui/SearchBox';
import { NameDetails } from './NameDetails';
import { useKernels } from './store';

export function KernelsView({ run }: { run: string }): ReactNode {
  const choices = useKernels();
  const [kinds, kind] = useKinds(choices.kind);
  const { filter, selected } = choices;
  const byGrid = choices.byGrid && kind === 'kernel';
  return (
    <>
      <div className="toolbar">
        <KindPicker kinds={kinds} kind={kind} onChange={(next) => useKernels.setState({ kind: next, selected: null })} />
        <select
          aria-label="Grouping"
          disabled={kind !== 'kernel'}
          value={byGrid ? 'grid' : 'name'}
          onChange={({ target }) => useKernels.setState({ byGrid: target.value === 'grid', selected: null })}
        >
          <option value="name">by name</option>
          <option value="grid">by name and grid</option>
        </select>
        <SearchBox label="Filter by name" value={filter} onChange={(text) => useKernels.setState({ filter: text })} />
        <span className="spacer" />
        <span className="muted">Choose a row for its histogram and its {kind === 'kernel' ? 'dispatches' : 'events'}.</span>
      </div>
      <StatsTable
        scope={{ run, kind, byGrid, filter }}
        selected={selected}
        onActivate={(row) => useKernels.setState({ selected: row })}
      />
      {selected && (
        <NameDetails
          key={`${selected.name} ${selected.grid}`}
          run={run}
          stats={selected}
          onClose={() => useKernels.setState({ selected: null })}
        />
      )}
    </>
  );
}
