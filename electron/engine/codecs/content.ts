import { closeSync, openSync, readSync } from 'node:fs';
import { createGunzip } from 'node:zlib';
import { formatCount } from '../../../shared/base/text';
import { errorText, type Problem } from '../../../shared/model/diagnostics';

/** It is still in the processor's cache when it is parsed. */
const PLAIN_CHUNK_BYTES = 1 << 18;
/** Deflate can expand a thousandfold, so this bounds what one step holds. */
const PACKED_CHUNK_BYTES = 1 << 16;
/** The header of a workload with thousands of counters must fit. */
const HEAD_BYTES = 1 << 18;

export interface ContentOptions {
  /** Bytes that arrive after the file was listed belong to its next import. */
  size: number;
  onProblem(problem: Problem): void;
  progress?(fileBytes: number): void;
  /** Set by a caller that holds each part of the content to the limit by itself. */
  isUnlimited?: boolean;
}

export function expandsTooFar(packedBytes: number, unpackedBytes: number): boolean {
  return unpackedBytes > 1e9 && unpackedBytes > 1000 * packedBytes;
}

export async function isGzipped(path: string): Promise<boolean> {
  for await (const magic of fileChunks(path, 0, 2)) return magic[0] === 0x1f && magic[1] === 0x8b;
  return false;
}

/** The bytes from `first` up to `size`, as they are. */
export async function* fileChunks(
  path: string,
  first: number,
  size: number,
  chunkBytes: number = PLAIN_CHUNK_BYTES,
  progress?: (bytes: number) => void,
): AsyncGenerator<Buffer> {
  const file = openSync(path, 'r');
  try {
    const buffer = Buffer.allocUnsafe(Math.max(0, Math.min(size - first, chunkBytes)));
    for (let position = first; position < size;) {
      const bytesRead = readSync(file, buffer, 0, Math.min(buffer.length, size - position), position);
      if (!bytesRead) return;
      position += bytesRead;
      progress?.(position);
      yield buffer.subarray(0, bytesRead);
    }
  } finally {
    closeSync(file);
  }
}

/** Fed by hand, because a piped stream throws away the output that it has buffered when it meets damage. */
async function* gunzipped(packed: AsyncIterable<Buffer>, { onProblem, isUnlimited }: ContentOptions): AsyncGenerator<Buffer> {
  const gunzip = createGunzip({ chunkSize: PLAIN_CHUNK_BYTES });
  const output: Buffer[] = [];
  let packedBytes = 0;
  let unpackedBytes = 0;
  let wake = (): void => {};
  gunzip.on('data', (chunk: Buffer) => {
    output.push(chunk);
    unpackedBytes += chunk.length;
  });
  gunzip.on('error', (error) => {
    const cause = `The gzip data is cut or damaged near byte ${formatCount(gunzip.bytesWritten)} (${errorText(error)}). What came before was read.`;
    onProblem({ code: 'truncated-file', cause, remedy: 'Copy or compress the file again.' });
  });
  const closed = new Promise((resolve) => gunzip.on('close', resolve));
  gunzip.on('close', () => wake());
  try {
    for await (const chunk of packed) {
      if (gunzip.destroyed) break;
      packedBytes += chunk.length;
      const ready = output.splice(0);
      const unpacked = new Promise<void>((resolve) => {
        wake = resolve;
        gunzip.write(chunk, () => resolve());
      });
      // Another thread unpacks this chunk while the one before is used.
      yield* ready;
      await unpacked;
      if (!isUnlimited && expandsTooFar(packedBytes, unpackedBytes)) {
        yield* output;
        const cause = 'The file unpacks past the limit of 1 GB at over 1,000 times its size, so the rest was not read.';
        return onProblem({
          code: 'limit-exceeded',
          cause,
          remedy: 'If you trust it, unpack it with gunzip and open the result.',
        });
      }
    }
    if (!gunzip.destroyed) gunzip.end();
    await closed;
    yield* output;
  } finally {
    gunzip.destroy();
  }
}

/** The file's bytes, unpacked if gzipped. A chunk is valid until the next is asked for. */
export async function* contentOf(path: string, options: ContentOptions): AsyncGenerator<Buffer> {
  const { size, progress } = options;
  if (await isGzipped(path)) yield* gunzipped(fileChunks(path, 0, size, PACKED_CHUNK_BYTES, progress), options);
  else yield* fileChunks(path, 0, size, PLAIN_CHUNK_BYTES, progress);
}

/** Enough of the content to recognise its format. */
export async function headOf(path: string, size: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of contentOf(path, { size: Math.min(size, HEAD_BYTES), onProblem: () => {} })) {
    chunks.push(Buffer.from(chunk));
    length += chunk.length;
    if (length >= HEAD_BYTES) break;
  }
  return Buffer.concat(chunks, Math.min(length, HEAD_BYTES));
}
