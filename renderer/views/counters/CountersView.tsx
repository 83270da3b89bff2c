import './counters.css';
import { useMemo, type ReactNode } from 'react';
import { counterStates, type CounterMatrix, type MatrixColumn } from '../../../shared/contract/counters';
import {
  cellText,
  chooseMatrix,
  columnTitle,
  defaultMatrixChoices,
  hasValues,
  headlineArchs,
  type MatrixLine,
} from '../../../shared/counters/matrixView';
import { stateNotes } from '../../../shared/counters/notes';
import { recordCommands } from '../../../shared/model/recording';
import { formatCount, plural } from '../../../shared/model/text';
import { useQuery } from '../../app/useQuery';
import { CommandLine } from '../../ui/Copy';
import { VirtualTable, type Column } from '../../ui/VirtualTable';
import { toggled } from '../../ui/widgets';
import { CounterDetails } from './CounterDetails';
import { StateMark } from './StateMark';
import { choose, useCounters } from './store';

function agentColumn({ id, label }: MatrixColumn, index: number): Column<MatrixLine, never> {
  const [first, second] = columnTitle(label);
  return {
    key: id,
    width: '200px',
    title: (
      <div className="agent-title" title={label}>
        <strong className="clip">{first}</strong> <span className="clip">{second}</span>
      </div>
    ),
    cell(line) {
      if (line.type !== 'counter') return null;
      const [state, totals] = [line.states[index], line.totals[index]];
      return (
        <span className="row">
          <StateMark state={state} />
          <span className="muted">{state}</span> {totals && <span className="value">{cellText(state, totals)}</span>}
        </span>
      );
    },
  };
}

const nameColumn: Column<MatrixLine, never> = {
  key: 'name',
  title: 'Counter',
  width: 'minmax(240px, 380px)',
  cell: (line) => line.type === 'counter' && <span className="counter-name">{line.name}</span>,
};

function Matrix({ matrix }: { matrix: CounterMatrix }): ReactNode {
  const { choices: changed, selected } = useCounters();
  const choices = useMemo(() => ({ ...defaultMatrixChoices(matrix), ...changed }), [matrix, changed]);
  const { columns, lines, stateCounts, counterCount } = useMemo(() => chooseMatrix(matrix, choices), [matrix, choices]);
  const gpus = matrix.columns.filter(({ source }) => source === 'capture');
  const idleCount = gpus.some(({ worked }) => worked) ? gpus.filter(({ worked }) => !worked).length : 0;
  const row = lines.find((line) => line.type === 'counter' && line.name === selected);
  return (
    <>
      <div className="toolbar counter-tools">
        <input
          type="search"
          data-search
          aria-label="Search counters"
          placeholder="Search by name or block"
          size={26}
          value={choices.search}
          onChange={({ target }) => choose({ search: target.value })}
        />
        {counterStates.map((state) => (
          <button
            key={state}
            className="row"
            title={stateNotes[state]}
            aria-pressed={choices.states.includes(state)}
            onClick={() => choose({ states: toggled(choices.states, state) })}
          >
            <StateMark state={state} /> {state} <span className="muted">{formatCount(stateCounts[state])}</span>
          </button>
        ))}
        <span className="spacer" />
        {idleCount > 0 && (
          <label>
            <input type="checkbox" checked={choices.idleGpus} onChange={({ target }) => choose({ idleGpus: target.checked })} />
            {plural(idleCount, 'idle GPU')}
          </label>
        )}
        <label>
          <input
            type="checkbox"
            checked={choices.wholeCatalogue}
            onChange={({ target }) => choose({ wholeCatalogue: target.checked })}
          />
          Whole catalogue
        </label>
      </div>
      {gpus.length > 0 && !hasValues(matrix) && (
        <div className="toolbar counter-tools">
          This run collected no counters. To collect some: <CommandLine text={recordCommands.counters} />
        </div>
      )}
      <div className="split counters">
        <VirtualTable
          label="Counter matrix"
          columns={[nameColumn, ...columns.map(agentColumn)]}
          rowCount={lines.length}
          rowAt={(index) => lines[index]}
          heading={(line) =>
            line.type === 'block' && (
              <>
                <strong>{line.block}</strong>{' '}
                <span className="muted">
                  {line.note} · {formatCount(line.count)}
                </span>
              </>
            )
          }
          isSelected={(line) => line === row}
          onActivate={(line) => useCounters.setState({ selected: line.type === 'counter' ? line.name : null })}
          emptyText={
            choices.wholeCatalogue
              ? 'No counter matches.'
              : 'No counter of this run matches. Tick “Whole catalogue” to look among those that were not collected.'
          }
        />
        {row?.type === 'counter' && (
          <CounterDetails row={row} columns={columns} onClose={() => useCounters.setState({ selected: null })} />
        )}
      </div>
      <footer className="counter-footer muted">
        {plural(counterCount, 'counter')}. Values are means per dispatch, summed over hardware instances. Definitions are those of{' '}
        {matrix.catalogue}; your ROCm may differ.
      </footer>
    </>
  );
}

export function CountersView({ run }: { run: string | undefined }): ReactNode {
  const { reply } = useQuery('counters', { run, archs: headlineArchs });
  return reply && <Matrix matrix={reply} />;
}
