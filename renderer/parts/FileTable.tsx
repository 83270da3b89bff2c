import type { ReactNode } from 'react';
import { formatCount, plural } from '../../shared/base/text';
import type { CaptureState, FileInfo } from '../../shared/contract/capture';
import { VirtualTable, type Column } from '../ui/VirtualTable';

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

export function FileTable({ capture: { files, fileCount } }: { capture: CaptureState }): ReactNode {
  return (
    <>
      <div className="toolbar">
        <h3>{plural(fileCount, 'file')}</h3>
        {files.length < fileCount && <span className="muted">The first {formatCount(files.length)} are listed.</span>}
      </div>
      <VirtualTable label="Files" columns={fileColumns} rowCount={files.length} rowAt={(index) => files[index]} />
    </>
  );
}
