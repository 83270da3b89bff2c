import { chromeJsonReader } from './chrome-json/reader';
import { computeReader } from './compute/reader';
import { consoleLogReader } from './console-log/reader';
import { counterFilesReader } from './counter-files/reader';
import { exportedReader } from './exported/reader';
import { pftraceReader } from './pftrace/reader';
import type { Reader, Recognised } from './reader';
import { reportReader } from './report/reader';
import { rgpReader } from './rgp/reader';
import { rocpdReader } from './rocpd/reader';
import { v1DatabaseReader, v1TextReader } from './rocprof-v1/reader';
import { rocprofv3CsvReader } from './rocprofv3-csv/reader';
import { rocprofv3JsonReader } from './rocprofv3-json/reader';
import { rpdReader } from './rpd/reader';
import { threadTraceReader } from './thread-trace/reader';

/** Those with a mark of their own come first, and then the narrower before the wider. */
const readers: Reader[] = [
  reportReader,
  rgpReader,
  rpdReader,
  v1DatabaseReader,
  rocpdReader,
  rocprofv3JsonReader,
  chromeJsonReader,
  pftraceReader,
  threadTraceReader,
  exportedReader,
  rocprofv3CsvReader,
  computeReader,
  consoleLogReader,
  v1TextReader,
  counterFilesReader,
];

export function recognise(head: Buffer, path = ''): (Recognised & { reader: Reader }) | undefined {
  for (const reader of readers) {
    const recognised = reader.recognise(head, path);
    if (recognised) return { ...recognised, reader };
  }
  return undefined;
}

export function nearMissOf(head: Buffer): string | undefined {
  // rocprof-compute's tables also come near rocprofv3's, and are the narrower match.
  return readers
    .toReversed()
    .map((reader) => reader.nearMiss?.(head))
    .find(Boolean);
}
