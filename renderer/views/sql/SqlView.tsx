import './sql.css';
import type { KeyboardEvent, ReactNode } from 'react';
import { sqlExamples, sqlViews } from '../../../shared/contract/sql';
import { SqlResults } from './SqlResults';
import { submitQuery, useSql } from './store';

function runOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  submitQuery(event.currentTarget.value);
}

export function SqlView({ run }: { run: string }): ReactNode {
  const { draft, asked, wasCancelled } = useSql();
  return (
    <div className="split">
      <div className="fill" data-figure-note={asked?.replace(/\s+/g, ' ')}>
        <textarea
          className="sql-text"
          aria-label="Query"
          spellCheck={false}
          value={draft}
          onChange={({ target }) => useSql.setState({ draft: target.value })}
          onKeyDown={runOnEnter}
        />
        <SqlResults
          key={asked}
          run={run}
          text={asked}
          idleNote={wasCancelled ? 'Cancelled.' : 'One SELECT over this run, in DuckDB’s dialect.'}
        >
          <button className="primary" title="Ctrl+Enter" onClick={() => submitQuery(draft)}>
            Run
          </button>
        </SqlResults>
      </div>
      <aside className="sql-help">
        <h3>Examples</h3>
        {sqlExamples.map(({ title, text }) => (
          <button key={title} className="link" onClick={() => submitQuery(text)}>
            {title}
          </button>
        ))}
        {Object.entries(sqlViews).map(([view, columns]) => (
          <section key={view} aria-label={`The view ${view}`}>
            <h3>{view}</h3>
            <code className="muted">{columns.replaceAll(' ', ', ')}</code>
          </section>
        ))}
      </aside>
    </div>
  );
}
