import { LaneWriter } from '../../../store/laneWriter';
import type { PageWriter } from '../../../store/pages';
import { BEGAN_EARLIER, UNENDED, type StoredSlot } from '../../../store/waveTrace';
import type { DetailLanes } from './detailedWave';

/** The waves that one shader engine got from one dispatch, or that came from no dispatch that is known. */
export interface Launch {
  /** The same in each engine's stream. Absent if this is no dispatch. */
  key?: string;
  cycle: number;
  waves: number;
  first: number;
  last: number;
  isUnended: boolean;
}

export function newLaunch(cycle: number, key?: string): Launch {
  return { key, cycle, waves: 0, first: Infinity, last: -Infinity, isUnended: false };
}

interface Slot {
  waves: LaneWriter;
  detail?: DetailLanes;
  /** The start of the wave in it or, while it is empty, the end of the last one. */
  since: number;
  /** -1 while it is empty. */
  launch: number;
  flags: number;
}

/** Pairs the starts and ends of one shader engine's waves, and writes a lane for each wave slot. The first launch stands for none. */
export class Slots<Started extends Launch = Launch> {
  readonly launches: Started[];
  /** Those that start in the trace. */
  waveCount = 0;
  detailedCount = 0;
  unendedCount = 0;
  earlierCount = 0;
  private readonly file: PageWriter;
  private readonly byPlace = new Map<number, Slot>();

  constructor(file: PageWriter, noLaunch: Started) {
    this.file = file;
    this.launches = [noLaunch];
  }

  isTaken(place: number): boolean {
    return (this.byPlace.get(place)?.launch ?? -1) >= 0;
  }

  wasUsed(place: number): boolean {
    return this.byPlace.has(place);
  }

  start(cycle: number, place: number, launch: number, flags = 0): void {
    const slot = this.slotAt(place);
    slot.since = Math.max(cycle, slot.since);
    slot.launch = launch;
    slot.flags = flags;
    if (flags & BEGAN_EARLIER) this.earlierCount++;
    else this.waveCount++;
  }

  /** An end in an empty slot is that of a wave whose start was not recorded. */
  end(cycle: number, place: number, isUnended = false): void {
    const slot = this.slotAt(place);
    if (slot.launch < 0) this.start(slot.since, place, 0, BEGAN_EARLIER);
    const launch = this.launches[slot.launch];
    const end = Math.max(cycle, slot.since);
    slot.waves.add(slot.since, end, 4 * slot.launch + (slot.flags | (isUnended ? UNENDED : 0)), 0);
    launch.waves += Number(!(slot.flags & BEGAN_EARLIER));
    launch.first = Math.min(launch.first, slot.since);
    launch.last = Math.max(launch.last, end);
    launch.isUnended ||= isUnended;
    slot.since = end;
    slot.launch = -1;
  }

  /** The lanes for one more detailed wave. */
  detailAt(place: number): DetailLanes {
    this.detailedCount++;
    return (this.slotAt(place).detail ??= { states: new LaneWriter(this.file), instructions: new LaneWriter(this.file) });
  }

  taken(): number[] {
    return [...this.byPlace.keys()].filter((place) => this.isTaken(place));
  }

  /** Ends the waves that outlived the trace. */
  endAll(cycle: number): void {
    const places = this.taken();
    this.unendedCount += places.length;
    for (const place of places) this.end(cycle, place, true);
  }

  finish(): StoredSlot[] {
    return [...this.byPlace]
      .toSorted(([a], [b]) => a - b)
      .map(([place, { waves, detail }]) => ({
        place,
        waves: waves.finish(),
        states: detail?.states.finish(),
        instructions: detail?.instructions.finish(),
      }));
  }

  private slotAt(place: number): Slot {
    let slot = this.byPlace.get(place);
    if (!slot) this.byPlace.set(place, (slot = { waves: new LaneWriter(this.file), since: 0, launch: -1, flags: 0 }));
    return slot;
  }
}
