import { problemsOf } from '../../core/health';
import { revealTarget } from '../../parts/links';
import './problems.css';
import type { ReactNode } from 'react';
import { formatCount } from '../../../shared/base/text';
import { useApp } from '../../core/store';
import { FileTable } from '../../parts/FileTable';

export function ProblemsView(): ReactNode {
  const capture = useApp((state) => state.capture);
  const health = useApp((state) => state.health);
  if (!capture) return null;
  const diagnostics = problemsOf(capture, health);
  return (
    <>
      <section className="problems" tabIndex={0} aria-label="Problems of the capture">
        {diagnostics.length ? (
          <table aria-label="Problems" data-figure="Problems" className="selectable">
            <thead>
              <tr>
                {['Severity', 'File', 'Line', 'Times', 'Cause', 'Remedy'].map((title) => (
                  <th key={title}>{title}</th>
                ))}
              </tr>
            </thead>
            <tbody>
              {diagnostics.map(({ severity, code, file, line, count, cause, remedy, target }) => (
                <tr key={`${file} ${code} ${cause}`}>
                  <td>
                    <strong className={severity}>{severity}</strong>
                    <div className="muted">{code}</div>
                  </td>
                  <td>{file}</td>
                  <td>{line}</td>
                  <td>{formatCount(count)}</td>
                  <td>
                    {cause}{' '}
                    {target && (
                      <button className="link" onClick={() => revealTarget(target)}>
                        Show it
                      </button>
                    )}
                  </td>
                  <td>{remedy}</td>
                </tr>
              ))}
            </tbody>
          </table>
        ) : (
          <p className="table-note">
            {health ? 'No problems were found in the files below, or in the recording.' : 'Checking the recording…'}
          </p>
        )}
      </section>
      <FileTable capture={capture} />
    </>
  );
}
