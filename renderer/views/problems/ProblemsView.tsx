import './problems.css';
import type { ReactNode } from 'react';
import type { FileInfo } from '../../../shared/contract/capture';
import { formatCount, plural } from '../../../shared/model/text';
import { useApp } from '../../app/store';
import { VirtualTable, type Column } from '../../ui/VirtualTable';

const fileColumns: Column<FileInfo, never>[] = [
  { key: 'file', title: 'File', width: 'minmax(200px, 1fr)', cell: ({ file }) => <span title={file}>{file}</span> },
  { key: 'used', title: 'Used', width: '60px', cell: ({ used }) => (used ? 'yes' : 'no') },
  {
    key: 'note',
    title: 'What it is',
    width: 'minmax(200px, 1.4fr)',
    cell: ({ note }) => (
      <span className="muted" title={note}>
        {note}
      </span>
    ),
  },
];

export function ProblemsView(): ReactNode {
  const capture = useApp((state) => state.capture);
  if (!capture) return null;
  const { diagnostics, files, fileCount } = capture;
  return (
    <>
      <section className="problems">
        {diagnostics.length ? (
          <table aria-label="Problems" className="selectable">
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
      <div className="toolbar">
        <h3>{plural(fileCount, 'file')}</h3>
        {files.length < fileCount && <span className="muted">The first {formatCount(files.length)} are listed.</span>}
      </div>
      <VirtualTable label="Files" columns={fileColumns} rowCount={files.length} rowAt={(index) => files[index]} />
    </>
  );
}
