import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import Database from 'libsql';
import { expect, test } from 'vitest';
import { RowMemo } from '../../electron/engine/codecs/rowMemo';
import { SqlitePages } from '../../electron/engine/codecs/sqlitePages';
import { DamagedDatabase, SqliteRow } from '../../electron/engine/codecs/sqliteRow';
import { SpilledNumbers } from '../../electron/engine/formats/common/spilledNumbers';
import { newFolder } from './harness';

const WIDTH = 5;
const integers = fc.tuple(fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n), fc.bigInt(0n, 63n)).map(([value, shift]) => value >> shift);
const values = fc.oneof(
  integers,
  fc.double({ noNaN: true }),
  fc.constantFrom(null, '', 0n, 1n),
  fc.tuple(fc.constantFrom('a', 'é😀'), fc.nat(1500)).map(([text, count]) => text.repeat(count)),
);
const rowIds = fc.bigInt(-1000n, 2n ** 40n);
const tables = fc.array(fc.tuple(rowIds, values, values, values), { maxLength: 150, size: 'max' });

/** A table that has lost rows and gained a column. Returns its rows as the library reads them. */
function write(rows: unknown[][], pageBytes: number) {
  const path = join(newFolder(), 'a.db');
  const database = new Database(path);
  database.exec(
    `PRAGMA page_size = ${pageBytes}; PRAGMA synchronous = OFF; CREATE TABLE t (a, id INTEGER PRIMARY KEY, b, c); BEGIN`,
  );
  for (const row of rows) database.prepare('INSERT OR REPLACE INTO t (id, a, b, c) VALUES (?, ?, ?, ?)').run(row);
  database.exec('DELETE FROM t WHERE id % 7 = 0; ALTER TABLE t ADD d; COMMIT');
  const expected = database.prepare('SELECT * FROM t').raw(true).safeIntegers(true).all();
  const [root] = database.prepare("SELECT rootpage FROM sqlite_master WHERE name = 't'").raw(true).get();
  database.close();
  return { path, root, expected };
}

function scan(path: string, root: number, take: (row: SqliteRow) => void): void {
  const pages = new SqlitePages(path);
  try {
    Array.from(pages.scan(root, new SqliteRow(WIDTH, 1), take));
  } finally {
    pages.close();
  }
}

const valuesOf = (row: SqliteRow, columns = [0, 1, 2, 3, 4]) => columns.map((column) => row.value(column));

test('a table’s pages give the rows that the library gives, and a memo gives what it would have worked out', () => {
  fc.assert(
    fc.property(tables, fc.constantFrom(512, 4096, 65_536), (rows, pageBytes) => {
      const { path, root, expected } = write(rows, pageBytes);
      const memo = new RowMemo([0, 2], (row) => valuesOf(row, [0, 2]));
      const found = [];
      scan(path, root, (row) => {
        found.push(valuesOf(row));
        expect(memo.get(row)).toEqual(valuesOf(row, [0, 2]));
      });
      expect(found).toEqual(expected);
    }),
    { numRuns: 60 },
  );
});

test('damaged bytes end a scan, or are told of, and a damaged leaf costs only its own rows', () => {
  const { path, root, expected } = write(
    Array.from({ length: 900 }, (_, id) => [id, id, 'text'.repeat(id % 9), null]),
    512,
  );
  const whole = readFileSync(path);
  fc.assert(
    fc.property(
      fc.array(fc.tuple(fc.integer({ min: 512, max: whole.length - 1 }), fc.nat(255)), { maxLength: 40 }),
      (changes) => {
        const bytes = Buffer.from(whole);
        for (const [at, byte] of changes) bytes[at] = byte;
        writeFileSync(path, bytes);
        let failure;
        try {
          scan(path, root, valuesOf);
        } catch (error) {
          failure = error;
        }
        expect(!failure || failure instanceof DamagedDatabase || failure instanceof RangeError).toBe(true);
      },
    ),
  );

  writeFileSync(path, Buffer.from(whole).fill(0, 10 * 512, 11 * 512));
  let count = 0;
  expect(() => scan(path, root, () => count++)).toThrow(DamagedDatabase);
  expect(count).toBeGreaterThan(expected.length - 40);
});

test('numbers that are set aside come back, in whatever order their ids come', () => {
  const ids = fc.oneof(
    fc.nat(3),
    fc.nat(200).map((page) => page * 4096),
    fc.integer({ min: -1e12, max: 1e12 }),
  );
  fc.assert(
    fc.property(fc.array(fc.tuple(ids, fc.option(fc.nat())), { maxLength: 200, size: 'max' }), (steps) => {
      const numbers = new SpilledNumbers(join(newFolder(), 'numbers'), 2);
      const model = new Map<number, number>();
      for (const [id, value] of steps) {
        numbers.seek(id, value !== null);
        expect(numbers.values[numbers.at + 1]).toBe(model.get(id) ?? NaN);
        if (value !== null) model.set(id, (numbers.values[numbers.at + 1] = value));
      }
      numbers.close();
    }),
    { numRuns: 30 },
  );
});
