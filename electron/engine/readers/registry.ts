import { computeReader } from './compute/reader';
import { consoleLogReader } from './console-log/reader';
import { counterFilesReader } from './counter-files/reader';
import type { Reader, Recognised } from './reader';
import { rgpReader } from './rgp/reader';
import { rocpdReader } from './rocpd/reader';
import { rocprofv3CsvReader } from './rocprofv3-csv/reader';
import { threadTraceReader } from './thread-trace/reader';

const readers: Reader[] = [
  rgpReader,
  threadTraceReader,
  rocpdReader,
  rocprofv3CsvReader,
  computeReader,
  consoleLogReader,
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
