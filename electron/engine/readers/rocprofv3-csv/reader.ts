import { findHeader, type CsvHeader } from '../../codecs/csvHeader';
import { readTable } from '../csvTable';
import { Ranges } from '../ranges';
import type { Reader, Sink, Source } from '../reader';
import { layoutOf, locateColumns, nearestLayout, titleOf, type Columns, type Layout } from './layouts';
import { UNPAIRED_V2_MARKERS } from './otherRows';
import { rowReader } from './tables';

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
    return { format, content: described.layout.content, urgency: described.layout.urgency };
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
