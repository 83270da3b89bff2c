import { BinaryWriter, WireType } from '@bufbuild/protobuf/wire';
import { CALL, KERNELS, launches, NODE, PID, QUEUE, TID } from './launches';
import { BOOT } from './rocprofCsv';

/** Fields by number. A list of fields is a nested message. */
export type Message = [field: number, value: number | bigint | string | Message][];

function encode(writer: BinaryWriter, message: Message): BinaryWriter {
  for (const [field, value] of message) {
    if (typeof value === 'string') writer.tag(field, WireType.LengthDelimited).string(value);
    else if (Array.isArray(value)) encode(writer.tag(field, WireType.LengthDelimited).fork(), value).join();
    else if (typeof value === 'number') writer.tag(field, WireType.Varint).uint32(value);
    else writer.tag(field, WireType.Varint).uint64(value);
  }
  return writer;
}

/** A trace of just these packets. */
export function pftraceOf(packets: Message[]): Uint8Array {
  return encode(
    new BinaryWriter(),
    packets.map((message) => [1, message]),
  ).finish();
}

const interned = (field: number, texts: string[]): Message =>
  texts.map((text, index) => [
    field,
    [
      [1, index + 1],
      [2, text],
    ],
  ]);
const notes = ['begin_ns', 'end_ns', 'corr_id', 'tid', 'agent', 'queue', 'grid_size', 'workgroup_size'];
const packet = (writer: BinaryWriter, message: Message): BinaryWriter => encode(writer, [[1, [[10, 1], ...message]]]);

function slice(writer: BinaryWriter, track: number, name: number, times: number[], values: number[]): void {
  const [start, end] = times.map((time) => BOOT + BigInt(time));
  const annotations = [start, end, ...values].map((value, index): Message[number] => [
    4,
    [
      [1, index + 1],
      [3, value],
    ],
  ]);
  packet(writer, [
    [8, start],
    [11, [[9, 1], [11, track], [3, track], [10, name], ...annotations]],
  ]);
  packet(writer, [
    [8, end],
    [
      11,
      [
        [9, 2],
        [11, track],
      ],
    ],
  ]);
}

/** As rocprofv3 writes it: interned names, and each slice's exact times among its annotations. */
export function* pftrace(count: number): Generator<Uint8Array> {
  let writer = new BinaryWriter();
  const texts = [...interned(1, ['hip_api', 'kernel_dispatch']), ...interned(2, [CALL, ...KERNELS]), ...interned(3, notes)];
  packet(writer, [
    [13, 1],
    [12, texts],
  ]);
  packet(writer, [
    [
      60,
      [
        [1, 1],
        [
          4,
          [
            [1, PID],
            [2, TID],
          ],
        ],
      ],
    ],
  ]);
  packet(writer, [
    [
      60,
      [
        [1, 2],
        [2, `COMPUTE AGENT [${NODE}] QUEUE [${QUEUE}] (GPU)`],
      ],
    ],
  ]);
  for (const { id, kernelId, call, kernel } of launches(count)) {
    slice(writer, 1, 1, call, [id, TID]);
    slice(writer, 2, 2 + kernelId, kernel, [id, TID, NODE, QUEUE, 2048, 64]);
    if (id % 500) continue;
    yield writer.finish();
    writer = new BinaryWriter();
  }
  yield writer.finish();
}
