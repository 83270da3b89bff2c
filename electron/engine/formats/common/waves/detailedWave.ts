import { classNumbers, waveStates, type InstructionTotals } from '../../../../../shared/model/instructions';
import type { Executed, ExecutedListener } from '../../../codecs/sqtt/gfx9Issues';
import type { LaneWriter } from '../../../store/laneWriter';
import { CLASS_COUNT } from '../../../store/waveTrace';
import { NO_LINE, type Listing, type Located } from './listing';
import { WaitTracker } from './waits';

const [IDLE, EXECUTING, WAITING, STALLED] = (['idle', 'executing', 'waiting', 'stalled'] as const).map((state) =>
  waveStates.indexOf(state),
);
const { wait: WAIT, message: MESSAGE, 'branch taken': TAKEN, 'branch not taken': NOT_TAKEN } = classNumbers;

export interface DetailLanes {
  states: LaneWriter;
  instructions: LaneWriter;
}

function count(totals: InstructionTotals, duration: number, stall: number, idle: number): void {
  totals.hits++;
  totals.latency += duration;
  totals.stall += stall;
  totals.idle += idle;
}

/** Writes one wave's instructions and states, and adds them to the listing's totals. */
export class DetailedWave {
  /** The latest end of an instruction so far. */
  busyUntil: number;
  private readonly lanes: DetailLanes;
  private readonly listing: Listing;
  private readonly waits?: WaitTracker;
  private state = IDLE;
  private stateSince: number;
  /** It takes over only once it has lasted, so that two waits in a row are one stretch. */
  private next = IDLE;
  private nextSince: number;

  constructor(lanes: DetailLanes, listing: Listing, begin: number, linksWaits: boolean) {
    this.lanes = lanes;
    this.listing = listing;
    this.waits = linksWaits ? new WaitTracker(listing) : undefined;
    this.busyUntil = this.stateSince = this.nextSince = begin;
  }

  instruction(time: number, type: number, stall: number, duration: number, line: number): void {
    const { listing } = this;
    const idle = Math.max(0, time - this.busyUntil);
    this.busyUntil = Math.max(this.busyUntil, time + duration);
    this.lanes.instructions.add(time, time + duration, (line + 1) * CLASS_COUNT + type, stall);
    count(listing.mix[type], duration, stall, idle);
    if (line === NO_LINE) return;
    listing.lines[line].type = type;
    if (!listing.isGiven) count(listing.lines[line], duration, stall, idle);
    this.waits?.add(line);
  }

  /** The states that an instruction implies, for a trace that does not list them. */
  statesOf(time: number, type: number, stall: number): void {
    if (stall) this.enter(type === WAIT ? WAITING : STALLED, time);
    this.enter(EXECUTING, time + stall);
  }

  enter(state: number, cycle: number): void {
    if (cycle > this.nextSince) {
      if (this.next !== this.state) this.writeState();
      this.nextSince = cycle;
    }
    this.next = state;
  }

  finish(cycle: number): void {
    this.enter(0, cycle);
    this.writeState();
  }

  private writeState(): void {
    if (this.state && this.nextSince > this.stateSince) this.lanes.states.add(this.stateSince, this.nextSince, this.state, 0);
    this.state = this.next;
    this.stateSince = this.nextSince;
  }
}

export interface Walk {
  listing: Listing;
  start: Located | undefined;
  locate(address: number): Located | undefined;
  /** Called once if the tokens stop matching the code. */
  strayed(): void;
}

/** The tokens carry no addresses, so this steps through the code from the wave's start, one instruction for each. */
export class CodeWalker implements ExecutedListener {
  private readonly wave: DetailedWave;
  private readonly walk: Walk;
  private at: Located | undefined;
  private line: number;
  /** A message is held until it is known to be half of a barrier, the end of the program, or neither. */
  private held?: Executed;

  constructor(wave: DetailedWave, walk: Walk) {
    this.wave = wave;
    this.walk = walk;
    this.at = walk.start;
    this.line = walk.start ? walk.listing.lineAt(walk.start) : NO_LINE;
  }

  add(instruction: Executed): void {
    const { held } = this;
    this.held = undefined;
    if (held && instruction.type === WAIT && this.walk.listing.steps[this.line]?.role === 'barrier') {
      const waited = instruction.time + instruction.duration - held.time;
      return this.place({ ...instruction, time: held.time, stall: waited, duration: waited });
    }
    if (held) this.place(held);
    if (instruction.type === MESSAGE) this.held = instruction;
    else this.place(instruction);
  }

  finish(cycle: number, isWhole: boolean): void {
    const { held, wave } = this;
    if (held && isWhole) {
      // The end of the program waits for what is still in flight, from the end of the instruction before it.
      const time = Math.min(held.time, wave.busyUntil);
      wave.enter(WAITING, time);
      wave.instruction(time, MESSAGE, 0, held.time + held.duration - time, this.line);
    } else if (held) {
      this.place(held);
    }
    wave.finish(cycle);
  }

  private place({ time, type, stall, duration, setsAddress, target }: Executed): void {
    const { listing } = this.walk;
    if (this.line !== NO_LINE && (type === TAKEN || type === NOT_TAKEN) !== (listing.steps[this.line].role === 'branch'))
      this.stray();
    const { line } = this;
    this.wave.statesOf(time, type, stall);
    this.wave.instruction(time, type, stall, duration, line);
    if (line === NO_LINE || !this.at) return;
    if (setsAddress) this.at = this.walk.locate(target);
    else if (type === TAKEN) this.at = { ...this.at, address: listing.steps[line].target ?? NaN };
    this.line = !this.at
      ? NO_LINE
      : setsAddress || type === TAKEN
        ? listing.lineAt(this.at)
        : listing.lineAfter(line, this.at.code);
    if (this.line === NO_LINE && listing.steps[line].role !== 'end') this.stray();
  }

  private stray(): void {
    this.line = NO_LINE;
    this.walk.strayed();
  }
}
