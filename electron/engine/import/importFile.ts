import { mkdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { DuckDBInstance } from '@duckdb/node-api';
import { recognise } from '../readers/registry';
import { contentOf, headOf } from '../sources/content';
import { signatureOf } from '../sources/scan';
import { Cache, removeFolder } from '../store/cache';
import { openDuckDb } from '../store/duckdb';
import { segmentNumber, type Manifest } from '../store/manifest';
import { releasePages } from '../store/pages';
import type { ImportJob } from './job';
import { LaneBuilder } from './laneBuilder';
import { ParquetWriter } from './parquetWriter';
import { SegmentWriter } from './segmentWriter';

let database: Promise<DuckDBInstance> | undefined;

/** Reads one file into the job's work folder, and publishes that as a segment. */
export async function importFile(
  { file, key, cacheRoot, workFolder, preview }: ImportJob,
  progress: (share: number) => void,
): Promise<void> {
  const cache = new Cache(cacheRoot);
  const head = await headOf(file.path, file.size);
  const recognised = recognise(head);
  if (!recognised) throw new Error('the file was replaced while it was being read');

  const scratchFolder = join(workFolder, 'scratch');
  await mkdir(scratchFolder);
  // Other imports have the other cores.
  const connection = await (await (database ??= openDuckDb(cache.workPath(), { threads: '1', memory_limit: '256MB' }))).connect();
  const lanes = new LaneBuilder(join(scratchFolder, 'sorted.bin'));
  const tables = new ParquetWriter(connection, workFolder, segmentNumber(key));
  try {
    const sink = new SegmentWriter(workFolder, tables, lanes);
    const content = (): AsyncIterable<Buffer> =>
      contentOf(file.path, {
        size: file.size,
        report: (problem) => sink.report(problem),
        progress: (bytes) => progress(bytes / file.size),
      });
    await recognised.reader.read({ path: file.path, head, scratchFolder, preview, content, progress }, sink);
    if (signatureOf(await stat(file.path, { bigint: true })) !== file.signature) {
      sink.report({
        code: 'truncated-file',
        cause: 'The file changed while it was being read, so this is only part of it.',
        remedy: 'Wait for the profiler to finish.',
      });
    }
    const written = await sink.finish();
    releasePages();
    await removeFolder(scratchFolder);
    await cache.publish<Manifest>(key, workFolder, { ...written, format: recognised.format, content: recognised.content });
  } finally {
    await tables.finish().catch(() => {});
    connection.closeSync();
    lanes.close();
  }
}
