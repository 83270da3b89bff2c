// Several writers can share a track, and their packets come in any order. So beginnings and ends are set aside, and paired by time.
import { join } from 'node:path';
import { ParquetFile } from '../../codecs/parquet/file';
import { columnsIn, readParquet } from '../../store/duckdb';
import { Ranges, type OpenRange } from '../common/ranges';
import { NO_FIELDS, NO_ID, type Sink } from '../common/sink';
import type { Source } from '../common/source';

const COLUMNS = ['lane', 'time', 'place', 'track', 'name', 'thread', 'correlation', 'fields'] as const;
const ROWS_IN_A_GROUP = 50_000;
/** In the place of a track. */
const END = -2;

export class Slices {
  private readonly source: Source;
  private readonly sink: Sink;
  private readonly path: string;
  private readonly lanes = new Map<bigint | undefined, number>();
  private file?: ParquetFile;
  private held: number[][] = [];
  private count = 0;

  constructor(source: Source, sink: Sink) {
    this.source = source;
    this.sink = sink;
    this.path = join(source.scratchFolder, 'slices.parquet');
  }

  begin(
    uuid: bigint | undefined,
    { track, name, start, thread = NO_ID, correlation = NO_ID, fields = NO_FIELDS }: OpenRange,
  ): void {
    const lane = this.lanes.get(uuid) ?? this.lanes.size;
    this.lanes.set(uuid, lane);
    if (this.held.push([lane, start, this.count++, track, name, thread, correlation, fields]) >= ROWS_IN_A_GROUP) this.flush();
  }

  end(uuid: bigint | undefined, time: number): void {
    this.begin(uuid, { track: END, name: 0, start: time });
  }

  /** Those that are still open in a preview are left for the whole reading. */
  async finish(): Promise<void> {
    if (!this.count) return;
    this.flush();
    this.file?.close();
    const ranges = new Ranges(this.sink);
    const connection = await this.source.connect();
    try {
      const sql = `SELECT ${COLUMNS.map((column) => `"${column}"`).join()} FROM ${readParquet([this.path])} ORDER BY time, place`;
      for await (const [lanes, times, , tracks, names, threads, correlations, fields] of columnsIn(connection, sql)) {
        for (const [row, track] of tracks.entries()) {
          const key = String(lanes[row]);
          if (track === END) ranges.end(key, times[row]);
          else
            ranges.begin(key, {
              track,
              name: names[row],
              start: times[row],
              thread: threads[row],
              correlation: correlations[row],
              fields: fields[row],
            });
        }
        await this.sink.drain();
      }
    } finally {
      connection.closeSync();
    }
    if (!this.source.preview) ranges.finish();
  }

  private flush(): void {
    const { held } = this;
    const columns = COLUMNS.map(
      (column, at) => [column, { type: 'double', values: Float64Array.from(held, (row) => row[at]) }] as const,
    );
    if (held.length) (this.file ??= new ParquetFile(this.path)).add(held.length, Object.fromEntries(columns));
    this.held = [];
  }
}
