// One run of any length, which the other builders save in each format: launch after launch, each a HIP call and its kernel.
import { closeSync, mkdirSync, openSync, writeSync } from 'node:fs';
import { dirname } from 'node:path';
import { BOOT, GEMM, SAXPY } from './rocprofCsv';

export const KERNELS = [SAXPY, GEMM, 'reduce<(op)1, "sum">(int)'];
export const CALL = 'hipLaunchKernel';
export const PID = 70;
export const TID = 71;
export const NODE = 2;
export const QUEUE = 1;

/** Times are nanoseconds after BOOT. */
export interface Launch {
  id: number;
  kernelId: number;
  name: string;
  call: [number, number];
  kernel: [number, number];
}

export function* launches(count: number): Generator<Launch> {
  for (let index = 0; index < count; index++) {
    const called = index * 10_000;
    const kernelId = index % KERNELS.length;
    const start = called + 4000 + (index % 7);
    yield {
      id: index + 1,
      kernelId,
      name: KERNELS[kernelId],
      call: [called, called + 3001],
      kernel: [start, start + 1000 + (index % 977)],
    };
  }
}

/** The same as a SQLite view, with whole timestamps, since inserting rows one by one is slow. */
export const launchView = (count: number): string => `CREATE TEMP VIEW launch AS
  WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < ${count})
  SELECT *, kernelStart + 1000 + (id - 1) % 977 AS kernelEnd, callStart + 3001 AS callEnd,
    CASE kernelId ${KERNELS.map((name, id) => `WHEN ${id} THEN '${name}'`).join(' ')} END AS name
  FROM (SELECT i + 1 AS id, i % ${KERNELS.length} AS kernelId, ${BOOT} + i * 10000 AS callStart,
    ${BOOT} + i * 10000 + 4000 + i % 7 AS kernelStart FROM n)`;

/** By kernel: its calls and its total time. */
export function totalsOf(count: number): Record<string, [number, number]> {
  const totals: Record<string, [number, number]> = {};
  for (const { name, kernel } of launches(count)) {
    const total = (totals[name] ??= [0, 0]);
    total[0]++;
    total[1] += kernel[1] - kernel[0];
  }
  return totals;
}

export function writeParts(path: string, parts: Iterable<string | Uint8Array>): void {
  mkdirSync(dirname(path), { recursive: true });
  const file = openSync(path, 'w');
  let text = '';
  for (const part of parts) {
    if (typeof part !== 'string') writeSync(file, part);
    else if ((text += part).length > 1 << 20) {
      writeSync(file, text);
      text = '';
    }
  }
  writeSync(file, text);
  closeSync(file);
}
