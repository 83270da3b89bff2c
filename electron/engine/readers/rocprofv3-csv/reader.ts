import type { Problem } from '../../../../shared/model/diagnostics';
import { plural } from '../../../../shared/model/text';
import { columnKey, findHeader, type CsvHeader } from '../../codecs/csvHeader';
import { CsvScanner } from '../../codecs/csvScanner';
import type { Reader, Sink, Source } from '../reader';
import { Cells } from './cells';
import { layoutOf, locateColumns, nearestLayout, titleOf, type Columns, type Layout } from './layouts';
import { rowReader } from './tables';

const PREVIEW_BYTES = 3 << 20;

const cutOff: Problem = {
  code: 'truncated-file',
  cause: 'The last row is cut off, and the rows before it were read.',
  remedy:
    'If the profiler is still writing, wait. Otherwise it was killed or the copy is incomplete: record or copy the file again.',
};

const oversized: Problem = {
  code: 'limit-exceeded',
  cause: 'A row is longer than the limit of 16 MB, so it was skipped.',
  remedy: 'Shorten its name or message, or delete that line.',
};

function describe(head: Buffer): { header: CsvHeader; columns: Columns; layout: Layout } | undefined {
  const header = findHeader(head, (titles) => titles.length >= 3 && layoutOf(locateColumns(titles)) !== undefined);
  if (!header) return undefined;
  const columns = locateColumns(header.columns);
  const layout = layoutOf(columns);
  return layout && { header, columns, layout };
}

async function read(source: Source, sink: Sink): Promise<void> {
  const described = describe(source.head);
  if (!described || described.layout.table === 'statistics') return;
  const { header, columns, layout } = described;
  const known = Object.values(columns).filter((column) => column >= 0);

  function reject(problem: Problem): void {
    // Files joined with `cat` repeat their header.
    if (known.every((column) => columnKey(scanner.text(column)) === header.columns[column])) return;
    sink.report({ ...(scanner.unterminated ? cutOff : problem), line: scanner.line });
  }

  const shape = {
    delimiter: header.delimiter.charCodeAt(0),
    newline: header.newline,
    columnCount: header.columns.length,
    knownColumnCount: Math.max(...known) + 1,
    textColumn: layout.text ? columns[layout.text] : -1,
  };
  const scanner: CsvScanner = new CsvScanner(shape, header.line + 1, {
    row: () => {
      cells.fault = undefined;
      readRow();
      if (cells.fault) reject(cells.fault);
    },
    brokenRow: () =>
      reject({
        code: 'bad-row',
        cause: `A line has ${plural(scanner.fieldCount, 'readable field')} where the header has ${shape.columnCount}, so it was skipped.`,
        remedy: 'Other output may have been written into the file: correct or delete that line.',
      }),
    oversizedRow: () => sink.report({ ...oversized, line: scanner.line }),
  });
  const cells = new Cells(scanner, columns, header.delimiter, sink);
  const readRow = rowReader(described.layout.table, cells, sink);

  let position = 0;
  for await (const chunk of source.content()) {
    scanner.push(chunk.subarray(Math.max(0, header.endByte - position)));
    position += chunk.length;
    if (source.preview && position >= PREVIEW_BYTES) return;
    await sink.drain();
  }
  scanner.end();
}

export const rocprofv3CsvReader: Reader = {
  recognise(head) {
    const described = describe(head);
    if (!described) return undefined;
    const format = described.columns.guid >= 0 ? 'CSV from rocpd convert' : 'rocprofv3 CSV';
    return { format, content: described.layout.content, urgency: described.layout.urgency };
  },
  nearMiss(head) {
    const header = findHeader(head, (titles) => nearestLayout(locateColumns(titles)) !== undefined);
    const near = header && nearestLayout(locateColumns(header.columns));
    return (
      near &&
      `Its header is like that of rocprofv3’s ${near.layout.content}, but lacks ${near.absent.map(titleOf).join(' and ')}.`
    );
  },
  read,
};
