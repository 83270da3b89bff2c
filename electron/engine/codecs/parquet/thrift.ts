/** A value in Thrift's compact protocol. A struct lists its fields by id, from 1, with a hole for each that is left out. */
export type Thrift = { i32: number } | { i64: number } | Uint8Array | string | { list: Thrift[] } | (Thrift | undefined)[];

const I32 = 5;
const I64 = 6;
const BINARY = 8;
const LIST = 9;
const STRUCT = 12;

function typeOf(value: Thrift): number {
  if (Array.isArray(value)) return STRUCT;
  if (typeof value === 'string' || value instanceof Uint8Array) return BINARY;
  return 'list' in value ? LIST : 'i32' in value ? I32 : I64;
}

export function varint(value: bigint, out: number[] = []): number[] {
  let rest = value;
  for (; rest >= 128n; rest >>= 7n) out.push(Number(rest & 127n) | 128);
  out.push(Number(rest));
  return out;
}

export function zigzag(value: bigint, out: number[] = []): number[] {
  return varint((value << 1n) ^ (value >> 63n), out);
}

export function thriftBytes(value: Thrift, out: number[] = []): number[] {
  if (typeof value === 'string') return thriftBytes(Buffer.from(value), out);
  if (value instanceof Uint8Array) varint(BigInt(value.length), out).push(...value);
  else if (Array.isArray(value)) {
    let lastId = -1;
    for (const [id, field] of value.entries()) {
      if (field === undefined) continue;
      out.push(((id - lastId) << 4) | typeOf(field));
      thriftBytes(field, out);
      lastId = id;
    }
    out.push(0);
  } else if ('list' in value) {
    out.push(0xf0 | typeOf(value.list[0]));
    varint(BigInt(value.list.length), out);
    for (const item of value.list) thriftBytes(item, out);
  } else zigzag(BigInt('i32' in value ? value.i32 : value.i64), out);
  return out;
}
