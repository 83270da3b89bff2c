import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ParquetFile } from '../../electron/engine/codecs/parquet/file';
import { Database, readParquet } from '../../electron/engine/store/duckdb';
import { newFolder } from './harness';

test('DuckDB reads back each value of any width, and finds it by the column’s bounds', async () => {
  const folder = newFolder();
  const database = new Database(folder);
  const column = fc.tuple(fc.integer({ min: 0, max: 53 }), fc.nat(3)).chain(([bits, oddness]) => {
    const usual = fc.noBias(fc.bigInt(-(2n ** BigInt(bits)) + 1n, 2n ** BigInt(bits) - 1n)).map(Number);
    const value = oddness ? usual : fc.oneof(usual, usual, fc.constantFrom(NaN, Infinity, 1e30, 2 ** 60));
    return fc.array(value, { minLength: 1, maxLength: 400, size: 'max' });
  });
  let count = 0;
  await fc.assert(
    fc.asyncProperty(column, fc.bigInt(0n, 2n ** 62n), fc.string({ unit: 'binary' }), async (numbers, base, text) => {
      const path = join(folder, `${count++}.parquet`);
      const values = Float64Array.from(numbers);
      const small = values.map((value) => Math.abs(value % 2 ** 31));
      const texts = numbers.map((_, row) => text.repeat(row % 3));
      const file = new ParquetFile(path);
      file.add(values.length, {
        row: { type: 'int64', first: base, step: 1 },

        whole: { type: 'int64', values, base },
        small: { type: 'int32', values: small },
        real: { type: 'double', values },
        text: { type: 'text', values: texts },
      });
      file.close();
      const wholes = numbers.map((value) => (Math.abs(value) < 2 ** 63 ? BigInt(value) + base : null));
      expect(await database.query(`FROM ${readParquet([path])}`)).toEqual(
        wholes.map((whole, row) => ({
          row: base + BigInt(row),
          whole,
          small: Number.isNaN(small[row]) ? null : small[row],
          real: numbers[row],
          text: texts[row],
        })),
      );
      const sorted = wholes.filter((whole) => whole !== null).toSorted((a, b) => (a < b ? -1 : 1));
      for (const wanted of sorted.length ? [sorted[0], sorted.at(-1)] : [])
        expect(await database.query(`FROM ${readParquet([path])} WHERE whole = ${wanted}`)).toHaveLength(
          wholes.filter((whole) => whole === wanted).length,
        );
    }),
    { numRuns: 300 },
  );
  await database.close();
}, 60_000);
