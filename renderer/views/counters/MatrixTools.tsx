import type { ReactNode } from 'react';
import { formatCount, plural } from '../../../shared/base/text';
import type { CounterMatrix, MatrixChoices } from '../../../shared/contract/counters';
import { counterStates } from '../../../shared/counters/states';
import { stateNotes } from '../../../shared/present/counterNotes';
import { matrixCsv, matrixMarkdown } from '../../../shared/present/matrixText';
import type { MatrixView } from '../../../shared/present/matrixView';
import { saveFile } from '../../core/saving';
import { useApp } from '../../core/store';
import { SearchBox } from '../../ui/SearchBox';
import { toggled } from '../../ui/widgets';
import { StateMark } from './StateMark';
import { choose } from './store';

type Switch = { [Key in keyof MatrixChoices]: MatrixChoices[Key] extends boolean ? Key : never }[keyof MatrixChoices];

export function MatrixTools({
  matrix,
  view,
  choices,
}: {
  matrix: CounterMatrix;
  view: MatrixView;
  choices: MatrixChoices;
}): ReactNode {
  const name = `${useApp(({ capture }) => capture?.title) ?? 'catalogue'}-counters`;
  const hasSeveralRuns = useApp(({ capture }) => (capture?.runs.length ?? 0) > 1);
  const gpus = matrix.columns.filter(({ source }) => source === 'capture');
  const idleCount = gpus.some(({ worked }) => worked) ? gpus.filter(({ worked }) => !worked).length : 0;
  const box = (key: Switch, label: string, title?: string): ReactNode => (
    <label title={title}>
      <input type="checkbox" checked={choices[key]} onChange={({ target }) => choose({ [key]: target.checked })} />
      {label}
    </label>
  );
  return (
    <>
      <div className="toolbar counter-tools">
        <SearchBox
          label="Search counters"
          placeholder="Search names and descriptions"
          value={choices.search}
          onChange={(text) => choose({ search: text })}
        />
        {box('problemsOnly', 'Problems only', 'Counters that were requested and did not come back')}
        {box('differencesOnly', 'Differences only', 'Counters that some of the shown architectures lack')}
        {matrix.passes.length > 0 && box('byPass', 'By pass')}
        {box('wholeCatalogue', 'Whole catalogue')}
        {hasSeveralRuns && box('allRuns', 'All runs', 'Each GPU with what any run collected on it')}
        {idleCount > 0 && box('idleGpus', plural(idleCount, 'idle GPU'))}
        <span className="spacer" />
        <button onClick={() => void saveFile(name, 'csv', 'inert', matrixCsv(view))}>Save as CSV</button>
        <button onClick={() => void saveFile(name, 'md', 'inert', matrixMarkdown(view))}>Save as Markdown</button>
      </div>
      <div className="toolbar counter-tools" role="group" aria-label="States">
        {counterStates.map((state) => (
          <button
            key={state}
            className="row"
            title={stateNotes[state]}
            aria-pressed={choices.states.includes(state)}
            disabled={!view.stateCounts[state] && !choices.states.includes(state)}
            onClick={() => choose({ states: toggled(choices.states, state) })}
          >
            <StateMark state={state} /> {state} <span className="muted">{formatCount(view.stateCounts[state])}</span>
          </button>
        ))}
      </div>
    </>
  );
}
