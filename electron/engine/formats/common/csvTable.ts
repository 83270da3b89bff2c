import { formatCount, plural } from '../../../../shared/base/text';
import type { Problem } from '../../../../shared/model/diagnostics';
import { columnKey, type CsvHeader } from '../../codecs/csvHeader';
import { CsvScanner } from '../../codecs/csvScanner';
import { Cells, type Columns } from './cells';
import type { EventSink } from './sink';
import type { RowSource } from './source';

const PREVIEW_BYTES = 1 << 20;

const cutOffAt = (byte: number): Problem => ({
  code: 'truncated-file',
  cause: `The last row is cut off at byte ${formatCount(byte)}, and the rows before it were read.`,
  remedy:
    'If the profiler is still writing, wait. Otherwise it was killed or the copy is incomplete: record or copy the file again.',
});

const oversized: Problem = {
  code: 'limit-exceeded',
  cause: 'A row is longer than the limit of 16 MB, so it was skipped.',
  remedy: 'Shorten its name or message, or delete that line.',
};

export interface Table<Field extends string> {
  header: CsvHeader;
  columns: Columns<Field>;
  /** The column that the profiler writes without escaping; -1 if none. */
  textColumn: number;
  /** Whether the columns that are no field hold values too. */
  wide?: boolean;
}

/** Finds each field by any of its spellings. */
export function columnLocator<Field extends string>(
  spellings: Record<Field, string[]>,
): (header: string[]) => Record<Field, number> {
  const fields = Object.entries<string[]>(spellings).map(([field, titles]) => [field, titles.map(columnKey)] as const);
  return (header) =>
    Object.fromEntries(fields.map(([field, keys]) => [field, header.findIndex((key) => keys.includes(key))])) as Record<
      Field,
      number
    >;
}

/** Streams a table's rows to a function that `rowReader` makes, and tells the sink of those that cannot be read. */
export async function readTable<Field extends string>(
  source: RowSource,
  sink: EventSink,
  { header, columns, textColumn, wide }: Table<Field>,
  rowReader: (cells: Cells<Field>) => () => void,
): Promise<void> {
  const known = Object.values<number>(columns).filter((column) => column >= 0);

  let position = source.firstByte ?? 0;

  function reject(problem: Problem): void {
    // Files joined with `cat` repeat their header.
    if (known.every((column) => columnKey(scanner.text(column)) === header.columns[column])) return;
    sink.problem({ ...(scanner.unterminated ? cutOffAt(position) : problem), line: scanner.line });
  }

  const shape = {
    delimiter: header.delimiter.charCodeAt(0),
    newline: header.newline,
    columnCount: header.columns.length,
    knownColumnCount: wide ? header.columns.length : Math.max(...known) + 1,
    textColumn,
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
    oversizedRow: () => sink.problem({ ...oversized, line: scanner.line }),
  });
  const cells = new Cells(scanner, columns, header, sink);
  const readRow = rowReader(cells);

  async function skipAhead(): Promise<void> {
    const { bytes = 0, lines = 0 } = (scanner.isBetweenRows && (await source.betweenRows?.(scanner.line))) || {};
    position += bytes;
    scanner.line += lines;
  }

  await skipAhead();
  for await (const chunk of source.content()) {
    scanner.push(chunk.subarray(Math.max(0, header.endByte - position)));
    position += chunk.length;
    if (source.preview && position >= PREVIEW_BYTES) return;
    await sink.drain();
    await skipAhead();
  }
  scanner.end();
}
