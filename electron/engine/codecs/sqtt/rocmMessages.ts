import { bits } from '../binary';

export const ROCM_MAGIC = 0x434f5200;
const CODE_OBJECT = 4;
const AGENT_INFO = 6;
const COMMIT = 0;
const SIZE_LOW = 1;
const BASE_LOW = 2;
const BASE_HIGH = 3;
const SIZE_HIGH = 4;
const ID_LOW = 5;

export interface Load {
  id: number;
  base: number;
  size: number;
}

/** What rocprofv3 writes into the stream through the first user-data register. */
export class RocmMessages {
  readonly loads: Load[] = [];
  timestampHz?: number;
  private expects: 'magic' | 'version' | 'header' | number = 'magic';
  private readonly parts = new Uint32Array(16);

  get isAnnounced(): boolean {
    return this.expects !== 'magic';
  }

  add(word: number): void {
    const { expects, parts } = this;
    if (typeof expects === 'number') {
      this.expects = 'header';
      parts[expects] = word;
      if (expects !== COMMIT || word & 1) return;
      this.loads.push({
        id: word >>> 2 || parts[ID_LOW],
        base: (parts[BASE_HIGH] & 0xffff) * 2 ** 32 + parts[BASE_LOW],
        size: parts[SIZE_HIGH] * 2 ** 32 + parts[SIZE_LOW],
      });
    } else if (word === ROCM_MAGIC) {
      this.expects = 'version';
    } else if (expects === 'version') {
      this.expects = 'header';
    } else if (expects === 'header') {
      const opcode = word & 255;
      const type = bits(word, 8, 11);
      const data = word >>> 12;
      if (opcode === CODE_OBJECT && !data) this.expects = type;
      else if (opcode === AGENT_INFO && type === 0 && data) this.timestampHz = 1000 * data;
    }
  }
}

const TIME_ANNOUNCEMENT = 5;

/** On gfx9, real time comes through the second register: an announcement, the low word, the high word and the low word again. */
export class RocmRealTime {
  private words?: number[];

  add(word: number): number | undefined {
    if (!this.words) {
      if (word === TIME_ANNOUNCEMENT) this.words = [];
      return undefined;
    }
    if (this.words.push(word) < 3) return undefined;
    const [earlier, high, low] = this.words;
    this.words = undefined;
    return ((high + Number(low < earlier)) & 0xfffff) * 2 ** 32 + low;
  }
}
