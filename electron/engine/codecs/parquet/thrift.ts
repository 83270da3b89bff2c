/** A value in Thrift's compact protocol. A struct lists its fields by id, from 1, with a hole for each that is left out. */
export type Thrift = { i32: number } | { i64: number } | Uint8Array | string | { list: Thrift[] } | (Thrift | undefined)[];

const [I32, I64, BINARY, LIST, STRUCT] = [5, 6, 8, 9, 12];

function typeOf(value: Thrift): number {
  if (Array.isArray(value)) return STRUCT;
  if (typeof value === 'string' || value instanceof Uint8Array) return BINARY;
  return 'list' in value ? LIST : 'i32' in value ? I32 : I64;
}

export function varint(value: bigint): number[] {
  return value < 128n ? [Number(value)] : [Number(value & 127n) | 128, ...varint(value >> 7n)];
}

export function zigzag(value: bigint): number[] {
  return varint((value << 1n) ^ (value >> 63n));
}

export function thriftBytes(value: Thrift): number[] {
  if (typeof value === 'string') return thriftBytes(Buffer.from(value));
  if (value instanceof Uint8Array) return [...varint(BigInt(value.length)), ...value];
  if (Array.isArray(value)) {
    const fields = value.flatMap((field, id) => (field === undefined ? [] : [{ field, id }]));
    return [
      ...fields.flatMap(({ field, id }, at) => [((id - (fields[at - 1]?.id ?? -1)) << 4) | typeOf(field), ...thriftBytes(field)]),
      0,
    ];
  }
  if ('list' in value)
    return [0xf0 | typeOf(value.list[0]), ...varint(BigInt(value.list.length)), ...value.list.flatMap(thriftBytes)];
  return zigzag(BigInt('i32' in value ? value.i32 : value.i64));
}
