// Writes the cache's tables. Going through DuckDB took a quarter of an import's time, and a third of an importer's memory.
import { closeSync, openSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { extent } from 'd3-array';
import { packDeltas, packedBytes, packSequence } from './delta';
import { thriftBytes, varint, type Thrift } from './thrift';

/** An integer is `base` plus the whole part of its value, and NULL if that is NaN or does not fit. */
export type ParquetColumn =
  | { type: 'int32' | 'int64'; values: Float64Array; base?: bigint }
  | { type: 'int32' | 'int64'; first: bigint; step: 0 | 1 }
  | { type: 'double'; values: Float64Array }
  | { type: 'text'; values: string[] };

const physicalTypes = { int32: 1, int64: 2, double: 5, text: 6 };
const PLAIN = 0;
const RLE = 3;
const DELTA = 5;
const GZIP = 2;
const OPTIONAL = 1;
const UTF8 = 0;
const MAGIC = Buffer.from('PAR1');
let scratch = Buffer.alloc(0);

interface Encoded {
  data: Uint8Array;
  encoding: number;
  /** A bit for each row that has a value, unless all do. */
  present?: Uint8Array;
  nullCount?: number;
  bounds?: [bigint, bigint];
}

function integerBytes(values: bigint[], type: ParquetColumn['type']): Uint8Array {
  return new Uint8Array((type === 'int32' ? Int32Array.from(values, Number) : BigInt64Array.from(values)).buffer);
}

function asDeltas(values: Float64Array, base: bigint): Encoded | undefined {
  if (scratch.length < packedBytes(values.length)) scratch = Buffer.allocUnsafe(packedBytes(values.length));
  const packed = packDeltas(values, base, scratch);
  return (
    packed && {
      data: scratch.subarray(0, packed.length),
      encoding: DELTA,
      bounds: [BigInt(packed.min) + base, BigInt(packed.max) + base],
    }
  );
}

function encodeIntegers(type: ParquetColumn['type'], values: Float64Array, base: bigint): Encoded {
  const whole = asDeltas(values, base);
  if (whole) return whole;
  const present = new Uint8Array(Math.ceil(values.length / 8));
  const kept = values.filter((value, row) => Math.abs(value) < 2 ** 63 && (present[row >> 3] |= 1 << (row & 7)));
  const exact = (value = 0): bigint => BigInt(Math.trunc(value)) + base;
  const asPlain = (): Encoded => {
    const [min, max] = extent(kept);
    return {
      data: integerBytes(Array.from(kept, exact), type),
      encoding: PLAIN,
      bounds: kept.length ? [exact(min), exact(max)] : undefined,
    };
  };
  return { ...(asDeltas(kept, base) ?? asPlain()), present, nullCount: values.length - kept.length };
}

function encode(column: ParquetColumn, rows: number): Encoded {
  if ('step' in column) {
    const { first, step } = column;
    return { data: packSequence(rows, first, step), encoding: DELTA, bounds: [first, first + BigInt(step * (rows - 1))] };
  }
  const { type, values } = column;
  if (type === 'double') return { data: new Uint8Array(values.buffer, values.byteOffset, values.byteLength), encoding: PLAIN };
  if (type !== 'text') return encodeIntegers(type, values, column.base ?? 0n);
  const data = Buffer.allocUnsafe(values.reduce((total, text) => total + 4 + Buffer.byteLength(text), 0));
  let at = 0;
  for (const text of values) {
    const length = data.write(text, at + 4);
    at = data.writeUInt32LE(length, at) + length;
  }
  return { data, encoding: PLAIN };
}

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32LE(value);
  return bytes;
}

/** A file of row groups with the same columns, and one page for each column of a group. It must get a group. */
export class ParquetFile {
  private readonly file: number;
  private readonly groups: Thrift[] = [];
  private schema: Thrift[] = [];
  private position = 0;
  rows = 0;

  constructor(path: string) {
    this.file = openSync(path, 'w');
    this.write(MAGIC);
  }

  add(rows: number, columns: Record<string, ParquetColumn>): void {
    const first = this.position;
    const entries = Object.entries(columns);
    const chunks = entries.map(([name, column]) => this.writeColumn(rows, name, column));
    this.groups.push([{ list: chunks }, { i64: this.position - first }, { i64: rows }]);
    this.schema = entries.map(([name, { type }]) => [
      { i32: physicalTypes[type] },
      undefined,
      { i32: OPTIONAL },
      name,
      undefined,
      type === 'text' ? { i32: UTF8 } : undefined,
    ]);
    this.rows += rows;
  }

  close(): void {
    const { schema, rows, groups } = this;
    const root: Thrift = [undefined, undefined, undefined, 'table', { i32: schema.length }];
    const footer = Buffer.from(thriftBytes([{ i32: 2 }, { list: [root, ...schema] }, { i64: rows }, { list: groups }]));
    this.write(footer, uint32(footer.length), MAGIC);
    closeSync(this.file);
  }

  private write(...parts: Uint8Array[]): void {
    const bytes = Buffer.concat(parts);
    writeFileSync(this.file, bytes);
    this.position += bytes.length;
  }

  private writeColumn(rows: number, name: string, column: ParquetColumn): Thrift {
    const { data, encoding, present, bounds, nullCount = 0 } = encode(column, rows);
    const levels = present
      ? Buffer.concat([Buffer.from(varint(BigInt(2 * present.length + 1))), present])
      : Buffer.from([...varint(BigInt(2 * rows)), 1]);
    const head = Buffer.concat([uint32(levels.length), levels]);
    const page = column.type === 'text' ? [gzipSync(Buffer.concat([head, data]), { level: 1 })] : [head, data];
    const size = head.length + data.length;
    const storedSize = page.reduce((total, part) => total + part.length, 0);
    const dataPage = [rows, encoding, RLE, RLE].map((i32) => ({ i32 }));
    const header = Buffer.from(thriftBytes([{ i32: 0 }, { i32: size }, { i32: storedSize }, undefined, dataPage]));
    const offset = { i64: this.position };
    this.write(header, ...page);
    const [min, max] = bounds?.map((bound) => integerBytes([bound], column.type)) ?? [];
    const described: Thrift = [
      { i32: physicalTypes[column.type] },
      { list: [{ i32: RLE }, { i32: encoding }] },
      { list: [name] },
      { i32: column.type === 'text' ? GZIP : 0 },
      { i64: rows },
      { i64: header.length + size },
      { i64: header.length + storedSize },
      undefined,
      offset,
      undefined,
      undefined,
      [max, min, { i64: nullCount }, undefined, max, min],
    ];
    return [undefined, offset, described];
  }
}
