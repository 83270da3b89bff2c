import { WireType, type BinaryReader } from '@bufbuild/protobuf/wire';

// The few fields of Perfetto's packets that are read. A process's command line is not among them.

type Value = bigint | number | string;

export interface TrackEvent {
  type: number;
  track?: bigint;
  name?: number | string;
  category?: number | string;
  annotations: [name: number | string, value: Value][];
  counterValue?: number;
}

export interface TrackDescriptor {
  uuid: bigint;
  parent?: bigint;
  name?: string;
  pid?: number;
  tid?: number;
  unit?: string;
  multiplier?: number;
}

export type InternedKind = 'categories' | 'names' | 'annotations';

export interface Clock {
  id: number;
  /** In its own units. */
  timestamp: bigint;
  unitNs: bigint;
  /** Whether each packet gives the time since the one before. */
  isIncremental: boolean;
}

/** What several clocks read at one moment. */
export interface Snapshot {
  clocks: Clock[];
  /** The one that the trace is to be shown in. */
  primary?: number;
}

export interface Packet {
  sequence: number;
  timestamp?: bigint;
  clock?: number;
  clearsState?: boolean;
  /** Whether it refers to names or defaults that earlier packets gave. */
  needsState?: boolean;
  followsLoss?: boolean;
  event?: TrackEvent;
  descriptor?: TrackDescriptor;
  interned: [InternedKind, id: number, text: string][];
  defaults?: { clock?: number; track?: bigint };
  snapshot?: Snapshot;
  /** Chunks of the trace buffer that were overwritten or thrown away. */
  lostChunks: number;
  isUnread?: boolean;
}

/** Calls `take` with the number of each field of the message that comes next. A field that it leaves is skipped. */
export function eachField(
  reader: BinaryReader,
  take: (field: number, type: WireType) => unknown,
  length = reader.uint32(),
): void {
  for (const end = reader.pos + length; reader.pos < end;) {
    const [field, type] = reader.tag();
    const before = reader.pos;
    if (type === WireType.StartGroup) throw new Error('a field is of no known type');
    take(field, type);
    if (reader.pos === before) reader.skip(type);
  }
}

const uint64 = (reader: BinaryReader): bigint => reader.uint64() as bigint;

function readAnnotation(reader: BinaryReader): TrackEvent['annotations'][number] {
  const annotation: TrackEvent['annotations'][number] = ['', ''];
  eachField(reader, (field) => {
    if (field === 1) annotation[0] = reader.uint32();
    else if (field === 10) annotation[0] = reader.string();
    else if (field === 2 || field === 3 || field === 7) annotation[1] = uint64(reader);
    else if (field === 4) annotation[1] = reader.int64() as bigint;
    else if (field === 5) annotation[1] = reader.double();
    else if (field === 6) annotation[1] = reader.string();
  });
  return annotation;
}

function readEvent(reader: BinaryReader): TrackEvent {
  const event: TrackEvent = { type: 0, annotations: [] };
  eachField(reader, (field) => {
    if (field === 4) event.annotations.push(readAnnotation(reader));
    else if (field === 9) event.type = reader.uint32();
    else if (field === 11) event.track = uint64(reader);
    else if (field === 10) event.name = reader.uint32();
    else if (field === 23) event.name = reader.string();
    else if (field === 3) event.category = reader.uint32();
    else if (field === 22) event.category = reader.string();
    else if (field === 30) event.counterValue = Number(reader.int64());
    else if (field === 44) event.counterValue = reader.double();
  });
  return event;
}

const BYTES = 3;

function readDescriptor(reader: BinaryReader): TrackDescriptor {
  const track: TrackDescriptor = { uuid: 0n };
  eachField(reader, (field) => {
    if (field === 1) track.uuid = uint64(reader);
    else if (field === 5) track.parent = uint64(reader);
    else if (field === 2 || field === 10) track.name = reader.string();
    else if (field === 3) eachField(reader, (inner) => inner === 1 && (track.pid = reader.int32()));
    else if (field === 4)
      eachField(reader, (inner) => (inner === 1 ? (track.pid = reader.int32()) : inner === 2 && (track.tid = reader.int32())));
    else if (field === 8)
      eachField(reader, (inner) => {
        if (inner === 3 && reader.uint32() === BYTES) track.unit = 'B';
        else if (inner === 4) track.multiplier = Number(reader.int64());
        else if (inner === 6) track.unit = reader.string();
      });
  });
  return track;
}

function readInterned(reader: BinaryReader, { interned }: Packet): void {
  eachField(reader, (field) => {
    const entry: Packet['interned'][number] = [(['categories', 'names', 'annotations'] as const)[field - 1], 0, ''];
    if (!entry[0]) return;
    eachField(reader, (inner) => (inner === 1 ? (entry[1] = reader.uint32()) : inner === 2 && (entry[2] = reader.string())));
    interned.push(entry);
  });
}

function readClock(reader: BinaryReader): Clock {
  const clock = { id: 0, timestamp: 0n, unitNs: 1n, isIncremental: false };
  eachField(reader, (field) => {
    if (field === 1) clock.id = reader.uint32();
    else if (field === 2) clock.timestamp = uint64(reader);
    else if (field === 3) clock.isIncremental = reader.bool();
    else if (field === 4) clock.unitNs = uint64(reader) || 1n;
  });
  return clock;
}

function readSnapshot(reader: BinaryReader): Snapshot {
  const snapshot: Snapshot = { clocks: [] };
  eachField(reader, (field) => {
    if (field === 1) snapshot.clocks.push(readClock(reader));
    else if (field === 2) snapshot.primary = reader.uint32() || undefined;
  });
  return snapshot;
}

function takeFlags(packet: Packet, flags: number): void {
  packet.clearsState ||= (flags & 1) !== 0;
  packet.needsState = (flags & 2) !== 0;
}

const FTRACE = 1;
const COMPRESSED = 50;
/** In the statistics of a buffer: chunks overwritten, chunks discarded, and packets that a writer lost. */
const LOSSES = [3, 18, 19];

/** Reads the packet that comes next, after its length. It throws if the bytes are none. */
export function readPacket(reader: BinaryReader, length: number): Packet {
  const packet: Packet = { sequence: 0, interned: [], lostChunks: 0 };
  const end = reader.pos + length;
  const take = (field: number): void => {
    if (field === 8) packet.timestamp = uint64(reader);
    else if (field === 58) packet.clock = reader.uint32();
    else if (field === 10) packet.sequence = reader.uint32();
    else if (field === 13) takeFlags(packet, reader.uint32());
    else if (field === 41) takeFlags(packet, Number(reader.bool()) | (packet.needsState ? 2 : 0));
    else if (field === 42) packet.followsLoss = reader.bool();
    else if (field === 11) packet.event = readEvent(reader);
    else if (field === 12) readInterned(reader, packet);
    else if (field === 60) packet.descriptor = readDescriptor(reader);
    else if (field === 6) packet.snapshot = readSnapshot(reader);
    else if (field === FTRACE || field === COMPRESSED) packet.isUnread = true;
    else if (field === 35)
      eachField(
        reader,
        (inner) => inner === 1 && eachField(reader, (stat) => LOSSES.includes(stat) && (packet.lostChunks += reader.uint32())),
      );
    else if (field === 59) {
      const defaults: Packet['defaults'] = (packet.defaults = {});
      eachField(reader, (inner) =>
        inner === 58
          ? (defaults.clock = reader.uint32())
          : inner === 11 && eachField(reader, (own) => own === 11 && (defaults.track = uint64(reader))),
      );
    }
  };
  eachField(reader, take, length);
  if (reader.pos !== end) throw new Error('a field reaches past its packet');
  return packet;
}
