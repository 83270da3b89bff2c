import { BinaryReader, WireType } from '@bufbuild/protobuf/wire';
import type { EventFields } from '../../../../shared/model/fields';
import { ANY_BYTES, INPUT_BYTES, VARINT } from '../../codecs/matcher/layout';
import { Templates, type Hole } from '../../codecs/matcher/templates';
import { SplitTicks } from '../common/intervals';
import { dimensions } from '../common/rocprofTracks';
import { NO_ID, type Sink } from '../common/sink';
import { eachField } from './packets';

// The packets that differ from an earlier one only in their times and ids are not decoded again.

/** What a packet did that another with its template would do too. `open` has the slices that its writer has begun on its track. */
export interface Repeatable {
  open: number[];
  /** Nothing if it only ends a slice that was whole at its beginning. */
  slice?: WholeSlice;
}

export interface WholeSlice {
  track: number;
  name: number;
  thread: number;
  fields: number;
  /** Of each of its annotations, in order. */
  noteNames: string[];
  /** Set for a dispatch whose grid is one number. */
  gridded?: EventFields;
}

const BEGIN = 0;
const END = 2;
const CORRELATION = 4;
const GRID = 6;
const UNUSED = 8;
const LOW_BITS = 28;
const slots = new Map([
  ['begin_ns', BEGIN],
  ['end_ns', END],
  ['corr_id', CORRELATION],
  ['delta_ns', UNUSED],
  ['ancestor_id', UNUSED],
]);
const dispatchSlots = new Map([...slots, ['grid_size', GRID], ['dispatch_id', UNUSED], ['kernel_id', UNUSED]]);

const TIMESTAMP = 8;
const TRACK_EVENT = 11;
const ANNOTATION = 4;
const UNSIGNED = 3;

interface Plan {
  length: number;
  open: number[];
  slice: WholeSlice | undefined;
  /** The grid that the slice's fields are of. */
  grid: number;
}

/** Nothing if a value that must be a hole is written in another way. */
function holesOf(bytes: Uint8Array, from: number, slice: WholeSlice | undefined): Hole[] | undefined {
  const reader = new BinaryReader(bytes);
  const holes: Hole[] = [];
  const wanted = (slice?.noteNames ?? []).map((name) => (slice?.gridded ? dispatchSlots : slots).get(name));
  let isWhole = true;
  let note = 0;
  const addHole = (kind: number, type: WireType, detailOf: (length: number) => number): void => {
    const start = reader.pos;
    reader.skip(type);
    holes.push({ from: start, to: reader.pos, kind, detail: detailOf(reader.pos - start) });
  };
  function annotation(): void {
    const slot = wanted[note++];
    const before = holes.length;
    let count = 0;
    eachField(reader, (field, type) => {
      count++;
      if (slot !== undefined && field === UNSIGNED && type === WireType.Varint)
        addHole(VARINT, type, (length) => slot + 256 * length);
    });
    isWhole &&= slot === undefined || (count === 2 && holes.length === before + 1);
  }
  reader.pos = from + 1;
  eachField(reader, (field, type) => {
    // Its length is checked through that of the packet.
    if (field === TIMESTAMP && type === WireType.Varint && !holes.length) addHole(VARINT, type, () => UNUSED);
    else if (field === TRACK_EVENT)
      eachField(reader, (inner, innerType) => {
        if (inner === ANNOTATION) annotation();
        else if (isFlowField(inner) && innerType === WireType.Bit64) addHole(ANY_BYTES, innerType, (length) => length);
      });
  });
  return isWhole && note === wanted.length ? holes : undefined;
}

const isFlowField = (field: number): boolean => field === 47 || field === 48;

export class PacketRepeats {
  private readonly sink: Sink;
  private readonly templates = new Templates<Plan>();
  private readonly ticks: SplitTicks;
  /** Where the matcher's input begins in the bytes that are being read, and where it ends. */
  private from = 0;
  private to = 0;
  private bytes?: Uint8Array;

  constructor(sink: Sink) {
    this.sink = sink;
    this.ticks = new SplitTicks(sink, LOW_BITS);
  }

  /** Takes the packets from here on, and returns the end of the last one that it could. */
  takeAll(bytes: Uint8Array, from: number): number {
    if (bytes !== this.bytes || from >= this.to) {
      this.bytes = bytes;
      this.from = from;
      this.to = Math.min(bytes.length, from + INPUT_BYTES);
      this.templates.setInput(bytes.subarray(from, this.to));
    }
    return this.from + this.templates.takeAll(from - this.from, this);
  }

  /** For the packet that `takeAll` stopped at. */
  add(from: number, to: number, { open, slice }: Repeatable): void {
    const { templates } = this;
    const holes = to <= this.to && holesOf(templates.input, from - this.from, slice);
    if (holes) templates.add(0, from - this.from, to - this.from, holes, { length: to - from, open, slice, grid: NaN });
  }

  /** For when what packets mean may have changed. */
  forget(): void {
    this.templates.clear();
  }

  take(match: number, from: number): boolean {
    const { templates, sink, ticks } = this;
    const plan = templates.meaningOf(templates.templateOf(match, 0));
    const { open, slice } = plan;
    if (templates.endOf(match) - from !== plan.length) return false;
    if (!slice) return open.length > 0 && !Number.isNaN(open[open.length - 1]) && open.pop() !== undefined;
    const { numbers } = templates;
    const at = templates.slotsOf(match);
    const start = ticks.offsetOf(numbers[at + BEGIN], numbers[at + BEGIN + 1]);
    const duration = ticks.offsetOf(numbers[at + END], numbers[at + END + 1]) - start;
    const correlation = numbers[at + CORRELATION] * 2 ** LOW_BITS + numbers[at + CORRELATION + 1];
    if (!(duration >= 0)) return false;
    const grid = numbers[at + GRID] * 2 ** LOW_BITS + numbers[at + GRID + 1];
    if (slice.gridded && grid >= 0 && grid !== plan.grid) {
      plan.grid = grid;
      slice.fields = sink.fields({ ...slice.gridded, grid: dimensions([grid]) });
    }
    open.push(start);
    sink.event(
      slice.track,
      slice.name,
      start,
      duration,
      correlation >= 0 ? correlation : NO_ID,
      slice.thread,
      NO_ID,
      slice.fields,
    );
    return true;
  }
}
