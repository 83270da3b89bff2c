import { bits } from '../binary';

const EVENT = 0;
const BUFFER_START = 1;
const BUFFER_END = 2;
const BARRIER_START = 3;
const BARRIER_END = 4;
const LABEL = 5;
const CALL = 6;
const PRESENT = 8;
const TRANSITION = 9;
const BIND = 12;
const wordCounts: Partial<Record<number, number>> = {
  [EVENT]: 3,
  [BUFFER_START]: 4,
  [BUFFER_END]: 3,
  [BARRIER_START]: 2,
  [BARRIER_END]: 2,
  [CALL]: 1,
  [PRESENT]: 1,
  [TRANSITION]: 2,
  [BIND]: 3,
};
const INSTANT = 0;
const POP = 1;
const PUSH = 2;
const MOST_LABEL_BYTES = 1 << 16;

/** What a driver said of a command, as the command processor passed it. An end of NaN was not recorded. */
export type Marker = { cycle: number; end: number; queue: number } & (
  | { type: 'command'; number: number; hasGroups: boolean; isLaunched: boolean }
  | { type: 'barrier'; reason: number; effects: [first: number, second: number] }
  | { type: 'label'; text: string }
  | { type: 'call' | 'buffer'; number: number }
  | { type: 'present' }
);

/** What the markers before a launch say of it. */
export interface Command {
  groups?: number[];
  pipeline?: bigint;
  label?: string;
}

/** Reads the markers that Radeon's drivers write through the user-data registers of one queue. */
export class MarkerReader {
  unknownCount = 0;
  private readonly markers: Marker[];
  private readonly queue: number;
  private words: number[] = [];
  private firstCycle = 0;
  private readonly open: Record<'barrier' | 'label' | 'call' | 'buffer', Marker[]> = {
    barrier: [],
    label: [],
    call: [],
    buffer: [],
  };
  private pipeline?: bigint;
  private latest?: { marker: Marker & { type: 'command' }; groups?: number[] };

  constructor(markers: Marker[], queue: number) {
    this.markers = markers;
    this.queue = queue;
  }

  /** Whether the latest command launched no compute work, as a draw does not. */
  get isDrawing(): boolean {
    return this.latest?.marker.isLaunched === false && !this.latest.groups;
  }

  add(cycle: number, word: number): void {
    if (this.words.push(word) === 1) this.firstCycle = cycle;
    if (this.words.length < this.wordCount()) return;
    this.read(this.words, { cycle: this.firstCycle, end: NaN, queue: this.queue });
    this.words = [];
  }

  takeCommand(): Command {
    const { latest } = this;
    const label = this.open.label.at(-1);
    const groups = latest?.marker.isLaunched ? undefined : latest?.groups;
    if (latest) latest.marker.isLaunched = true;
    return { groups, pipeline: this.pipeline, label: label?.type === 'label' ? label.text : undefined };
  }

  private wordCount(): number {
    const [first, length = 0] = this.words;
    const kind = first & 15;
    if (kind === LABEL) return bits(first, 12, 19) === POP ? 1 : 2 + Math.ceil(Math.min(length, MOST_LABEL_BYTES) / 4);
    return (wordCounts[kind] ?? 1) + bits(first, 4, 6) + (kind === EVENT && first >>> 31 ? 3 : 0);
  }

  private begin(marker: Marker & { type: 'barrier' | 'label' | 'call' | 'buffer' }): void {
    this.markers.push(marker);
    this.open[marker.type].push(marker);
  }

  /** A trace can open with the end of something that began before it. */
  private end(type: keyof MarkerReader['open'], cycle: number): Marker | undefined {
    const marker = this.open[type].pop();
    if (marker) marker.end = cycle;
    return marker;
  }

  private read(words: number[], when: { cycle: number; end: number; queue: number }): void {
    const [first, second, third] = words;
    const kind = first & 15;
    const instant = { ...when, end: when.cycle };
    if (kind === EVENT) {
      const groups = first >>> 31 ? words.slice(3, 6) : undefined;
      const marker = {
        ...instant,
        type: 'command' as const,
        number: bits(first, 7, 30),
        hasGroups: Boolean(groups),
        isLaunched: false,
      };
      this.latest = { marker, groups };
      this.markers.push(marker);
    } else if (kind === LABEL) {
      const action = bits(first, 12, 19);
      const text = Buffer.from(Uint32Array.from(words.slice(2)).buffer)
        .toString('utf8', 0, second)
        .split('\0')[0];
      if (action === POP) this.end('label', when.cycle);
      else if (action === PUSH) this.begin({ ...when, type: 'label', text });
      else if (action === INSTANT) this.markers.push({ ...instant, type: 'label', text });
    } else if (kind === BARRIER_START) {
      this.begin({ ...when, type: 'barrier', reason: second, effects: [0, 0] });
    } else if (kind === BARRIER_END) {
      const barrier = this.end('barrier', when.cycle);
      if (barrier?.type === 'barrier') barrier.effects = [first, second];
    } else if (kind === BUFFER_END || (kind === CALL && bits(first, 27, 27))) {
      this.end(kind === CALL ? 'call' : 'buffer', when.cycle);
    } else if (kind === BUFFER_START || kind === CALL) {
      this.begin({ ...when, type: kind === CALL ? 'call' : 'buffer', number: bits(first, 7, 26) });
    } else if (kind === PRESENT) {
      this.markers.push({ ...instant, type: 'present' });
    } else if (kind === BIND) {
      if (bits(first, 7, 7)) this.pipeline = (BigInt(third) << 32n) | BigInt(second);
    } else if (kind !== TRANSITION) {
      this.unknownCount++;
    }
  }
}
