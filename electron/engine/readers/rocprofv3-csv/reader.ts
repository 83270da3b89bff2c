import { findHeader, type CsvHeader } from '../../codecs/csvHeader';
import { readTable } from '../csvTable';
import { Ranges } from '../ranges';
import type { EventSink, Reader, RowSource, Sink, Source } from '../reader';
import { layoutOf, locateColumns, nearestLayout, titleOf, type Columns, type Layout } from './layouts';
import { UNPAIRED_V2_MARKERS } from './otherRows';
import { divisibleTable, eventRows, rowReader } from './tables';

const HINT = /timestamp|agent|calls/i;

function describe(head: Buffer): { header: CsvHeader; columns: Columns; layout: Layout } | undefined {
  const header = findHeader(head, HINT, (titles) => titles.length >= 3 && layoutOf(locateColumns(titles)) !== undefined);
  if (!header) return undefined;
  const columns = locateColumns(header.columns);
  const layout = layoutOf(columns);
  return layout && { header, columns, layout };
}

async function read(source: Source, sink: Sink): Promise<void> {
  const described = describe(source.head);
  if (!described || described.layout.table === 'statistics') return;
  const { header } = described;
  const { table, text } = described.layout;
  // A marker's row has one time.
  const { sampleTime } = described.columns;
  const columns = table === 'v2Markers' ? { ...described.columns, start: sampleTime, end: sampleTime } : described.columns;
  const ranges = new Ranges(sink);
  await readTable(source, sink, { header, columns, textColumn: text ? columns[text] : -1 }, (cells) =>
    rowReader(table, cells, sink, ranges),
  );
  if (!source.preview) ranges.finish(UNPAIRED_V2_MARKERS);
}

/** Reads a part of a divisible table. */
export async function readEventRows(source: RowSource, sink: EventSink): Promise<void> {
  const described = describe(source.head);
  const table = described && divisibleTable(described.layout.table, described.columns);
  if (!table) throw new Error('the file was replaced while it was being read');
  const { header, columns, layout } = described;
  await readTable(source, sink, { header, columns, textColumn: layout.text ? columns[layout.text] : -1 }, (cells) =>
    eventRows(table, cells, sink),
  );
}

export const rocprofv3CsvReader: Reader = {
  recognise(head) {
    const described = describe(head);
    if (!described) return undefined;
    const tool = described.layout.table.startsWith('v2')
      ? 'rocprofv2'
      : described.layout.table === 'statistics'
        ? 'rocprof'
        : 'rocprofv3';
    const format = described.columns.guid >= 0 ? 'CSV from rocpd convert' : `${tool} CSV`;
    const { content, urgency, table } = described.layout;
    return { format, content, urgency, isDivisible: divisibleTable(table, described.columns) !== undefined };
  },
  nearMiss(head) {
    const header = findHeader(head, HINT, (titles) => nearestLayout(locateColumns(titles)) !== undefined);
    const near = header && nearestLayout(locateColumns(header.columns));
    return (
      near &&
      `Its header is like that of rocprofv3’s ${near.layout.content}, but lacks ${near.absent.map(titleOf).join(' and ')}.`
    );
  },
  read,
};
