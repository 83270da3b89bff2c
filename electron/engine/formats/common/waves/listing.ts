import { instructionClasses, noTotals, type InstructionTotals } from '../../../../../shared/model/instructions';
import type { CodeObject } from '../../../codecs/elf';
import { describeInstruction } from '../../../codecs/sqtt/gfx9Isa';
import type { Line } from '../../../store/waveTrace';

export const NO_LINE = -1;
const MOST_LINES = 1_000_000;
/** Of a longer function, only the instructions that ran are listed. */
const MOST_LISTED_BYTES = 1 << 20;

/** An address within a code object. */
export interface Located {
  object: number;
  address: number;
  code?: CodeObject;
}

/** What a line does to the flow of the program and to its memory counters, read from its text. */
export interface Step {
  role?: 'branch' | 'barrier' | 'end' | 'scalar' | 'shared' | 'vector' | 'flat' | 'wait';
  /** How many operations a wait lets stay in flight. */
  allowed: { vector?: number; shared?: number };
  target?: number;
  size?: number;
  /** The line that follows, once it has been looked up. */
  next?: number;
}

const roles: [RegExp, Step['role']][] = [
  [/^s_c?branch/, 'branch'],
  [/^s_barrier\b/, 'barrier'],
  [/^s_endpgm/, 'end'],
  [/^s_waitcnt\b/, 'wait'],
  [/^(s_(buffer_)?(load|store)|SMEM )/, 'scalar'],
  [/^(ds_|s_sendmsg|DS )/, 'shared'],
  [/^(global_|t?buffer_|scratch_|image_|(GLOBAL|SCRATCH|M[UT]BUF|MIMG) )/, 'vector'],
  [/^(flat_|FLAT )/, 'flat'],
];

function stepOf({ text, address }: Line): Step {
  const role = roles.find(([pattern]) => pattern.test(text))?.[1];
  const number = (pattern: RegExp): number | undefined => pattern.exec(text)?.map(Number)[1];
  const offset = role === 'branch' ? number(/^\S+\s+(-?\d+|0x[\da-f]+)\s*$/i) : undefined;
  return {
    role,
    allowed: role === 'wait' ? { vector: number(/vmcnt\((\w+)\)/), shared: number(/lgkmcnt\((\w+)\)/) } : {},
    target: offset === undefined ? undefined : address + 4 + 4 * ((offset << 16) >> 16),
  };
}

/** The instructions of a trace's kernels, and what each cost. */
export class Listing {
  readonly lines: Line[] = [];
  readonly steps: Step[] = [];
  readonly mix: InstructionTotals[] = instructionClasses.map(noTotals);
  /** Whether the lines came from AMD's decoder, with their text and totals. */
  readonly isGiven: boolean;
  private readonly byAddress = new Map<string, number>();

  constructor(given: Line[] = []) {
    this.isGiven = given.length > 0;
    for (const line of given) this.add(line);
  }

  lineAt({ object, address, code }: Located): number {
    const known = this.byAddress.get(`${object} ${address}`);
    if (known !== undefined || this.isGiven || !code) return known ?? NO_LINE;
    const symbol = code.symbolAt(address);
    if (symbol && !this.byAddress.has(`${object} ${symbol.address}`)) {
      this.add({ ...noTotals(), object, address: symbol.address, text: symbol.name, source: '', isLabel: true });
      this.describe({ object, address: symbol.address, code }, symbol.size <= MOST_LISTED_BYTES ? symbol.size : 1);
    }
    if (!this.byAddress.has(`${object} ${address}`)) this.describe({ object, address, code }, 1);
    return this.byAddress.get(`${object} ${address}`) ?? NO_LINE;
  }

  lineAfter(line: number, code: CodeObject | undefined): number {
    const step = this.steps[line];
    if (step.next !== undefined) return step.next;
    const { object, address } = this.lines[line];
    if (step.size) return (step.next = this.lineAt({ object, address: address + step.size, code }));
    const following = this.lines[line + 1] as Line | undefined;
    return (step.next = following?.object === object && !following.isLabel ? line + 1 : NO_LINE);
  }

  /** The name of the kernel that the given lines say an address is in. */
  kernelAt(located: Located): string | undefined {
    const line = this.isGiven ? this.lineAt(located) : NO_LINE;
    const label = this.lines.findLast(({ isLabel }, index) => isLabel && index < line);
    return label?.object === located.object ? label.source || label.text : undefined;
  }

  private describe({ object, address, code }: Located, length: number): void {
    const bytes = code?.code(address, length + 16);
    for (let at = 0; bytes && at < length && at + 4 <= bytes.length && this.lines.length < MOST_LINES;) {
      const { text, size } = describeInstruction(bytes, at);
      this.add({ ...noTotals(), object, address: address + at, text, source: '', isLabel: false }).size = size;
      at += size;
    }
  }

  private add(line: Line): Step {
    if (!line.isLabel) this.byAddress.set(`${line.object} ${line.address}`, this.lines.length);
    this.lines.push(line);
    return this.steps[this.steps.push(stepOf(line)) - 1];
  }
}
