import type { ReactNode } from 'react';
import type { CounterState, CounterTotals, MatrixColumn, MatrixRow } from '../../../shared/contract/counters';
import { stateNotes } from '../../../shared/counters/notes';
import { formatCount, formatValue } from '../../../shared/model/text';
import { useQuery } from '../../app/useQuery';
import { Facts, type Fact } from '../../ui/widgets';
import { StateMark } from './StateMark';

function OnAgent({
  name,
  column: { label, arch },
  state,
  totals,
}: {
  name: string;
  column: MatrixColumn;
  state: CounterState;
  totals: CounterTotals | null;
}): ReactNode {
  const definition = useQuery('counterDefinition', arch ? { name, arch } : null).reply;
  const values: Fact[] = totals
    ? [
        ['Dispatches', formatCount(totals.dispatches)],
        ['Mean', formatValue(totals.sum / totals.dispatches)],
        ['Min', formatValue(totals.min)],
        ['Max', formatValue(totals.max)],
        ['Sum', formatValue(totals.sum)],
      ]
    : [];
  const defined: Fact[] = definition
    ? [
        'block' in definition
          ? ['Source', `block ${definition.block}, event ${definition.event}`]
          : ['Formula', <code key="formula">{definition.expression}</code>],
      ]
    : [];
  return (
    <section>
      <h3>{label}</h3>
      <p>
        <StateMark state={state} /> {state}: {stateNotes[state]}
      </p>
      <Facts facts={[...values, ...defined]} />
    </section>
  );
}

export function CounterDetails({
  row,
  columns,
  onClose,
}: {
  row: MatrixRow;
  columns: MatrixColumn[];
  onClose(): void;
}): ReactNode {
  return (
    <aside className="counter-details" aria-label="Selected counter">
      <div className="row">
        <h2 className="selectable spacer">{row.name}</h2>
        <button className="plain" aria-label="Close" onClick={onClose}>
          ×
        </button>
      </div>
      {columns.map((column, index) => (
        <OnAgent key={column.id} name={row.name} column={column} state={row.states[index]} totals={row.totals[index]} />
      ))}
    </aside>
  );
}
