import { randomUUID } from 'node:crypto';
import { stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { contentOf, isGzipped } from '../../codecs/content';
import type { Sink } from './sink';
import type { Source } from './source';

/** A private copy of a file's content, unpacked. */
export async function scratchCopy({ scratchFolder }: Source, path: string, sink: Sink): Promise<string> {
  const copy = join(scratchFolder, randomUUID());
  const { size } = await stat(path);
  await writeFile(copy, contentOf(path, { size, onProblem: (problem) => sink.problem(problem) }), { mode: 0o600 });
  return copy;
}

/** Where a file can be read by ranges: itself, unless it is gzipped. */
export async function plainPath(source: Source, path: string, sink: Sink): Promise<string> {
  return (await isGzipped(path)) ? scratchCopy(source, path, sink) : path;
}
