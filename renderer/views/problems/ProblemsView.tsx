import './problems.css';
import type { ReactNode } from 'react';
import { formatCount } from '../../../shared/base/text';
import { useApp } from '../../core/store';
import { FileTable } from '../../parts/FileTable';

export function ProblemsView(): ReactNode {
  const capture = useApp((state) => state.capture);
  if (!capture) return null;
  const { diagnostics } = capture;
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
              {diagnostics.map(({ severity, code, file, line, count, cause, remedy }) => (
                <tr key={`${file} ${code}`}>
                  <td>
                    <strong className={severity}>{severity}</strong>
                    <div className="muted">{code}</div>
                  </td>
                  <td>{file}</td>
                  <td>{line}</td>
                  <td>{formatCount(count)}</td>
                  <td>{cause}</td>
                  <td>{remedy}</td>
                </tr>
              ))}
            </tbody>
          </table>
        ) : (
          <p className="table-note">No problems were found in the files below.</p>
        )}
      </section>
      <FileTable capture={capture} />
    </>
  );
}
