import { bisector } from 'd3-array';
import type { Clock, Packet, Snapshot } from './packets';

const BOOT_TIME = 6;
/** These ids mean something only within the sequence of packets that defines them. */
const isOfSequence = (id: number): boolean => id >= 64 && id < 128;

/** What two clocks read at one moment, in nanoseconds. */
interface Reading {
  from: bigint;
  to: bigint;
}
const readings = bisector(({ from }: Reading, time: bigint) => Number(from - time));

/** Turns the timestamps of packets into nanoseconds of the trace's one clock. */
export class Clocks {
  private readonly definitions = new Map<string, Clock>();
  /** By the clock that they convert from and the one that they convert to, in order of time. */
  private readonly links = new Map<string, Map<string, Reading[]>>();
  private readonly routes = new Map<string, Reading[][] | undefined>();
  private primary?: string;

  addSnapshot(sequence: number, { clocks, primary }: Snapshot): void {
    if (primary) this.primary ??= String(primary);
    for (const from of clocks) {
      const key = keyOf(from.id, sequence);
      const links = this.links.get(key) ?? new Map<string, Reading[]>();
      this.links.set(key, links);
      this.definitions.set(key, { ...from });
      for (const to of clocks.filter((other) => other !== from)) {
        const known = links.get(keyOf(to.id, sequence)) ?? [];
        const reading = { from: from.timestamp * from.unitNs, to: to.timestamp * to.unitNs };
        if (!known.length) this.routes.clear();
        // A clock that was set back is converted by its newest reading.
        known.splice(readings.left(known, reading.from), Infinity, reading);
        links.set(keyOf(to.id, sequence), known);
      }
    }
  }

  /** Nothing if no snapshot relates the packet's clock to the trace's. Call it once for each packet, in order. */
  timeOf({ sequence, timestamp }: Packet, clock: number | undefined): bigint | undefined {
    if (timestamp === undefined || !clock) return timestamp;
    const key = keyOf(clock, sequence);
    const definition = this.definitions.get(key);
    if (!definition && isOfSequence(clock)) return undefined;
    if (definition?.isIncremental) definition.timestamp += timestamp;
    const ownNs = (definition?.isIncremental ? definition.timestamp : timestamp) * (definition?.unitNs ?? 1n);
    this.primary ??= this.choosePrimary(key);
    if (!this.routes.has(key)) this.routes.set(key, this.routesFrom(key).get(this.primary));
    return this.routes.get(key)?.reduce((time, known) => {
      const { from, to } = known[Math.max(0, readings.right(known, time) - 1)];
      return time - from + to;
    }, ownNs);
  }

  isIncremental(sequence: number, clock: number | undefined): boolean {
    return Boolean(clock && this.definitions.get(keyOf(clock, sequence))?.isIncremental);
  }

  /** Where no snapshot names one, it is boot time, or failing that the nearest clock that all sequences know. */
  private choosePrimary(key: string): string {
    const reachable = [...this.routesFrom(key).keys()];
    return reachable.find((other) => other === String(BOOT_TIME)) ?? reachable.find((other) => !other.includes(' ')) ?? key;
  }

  /** The shortest way to each clock that can be reached. */
  private routesFrom(start: string): Map<string, Reading[][]> {
    const routes = new Map<string, Reading[][]>([[start, []]]);
    for (const [key, route] of routes)
      for (const [next, known] of this.links.get(key) ?? []) if (!routes.has(next)) routes.set(next, [...route, known]);
    return routes;
  }
}

function keyOf(id: number, sequence: number): string {
  return isOfSequence(id) ? `${id} ${sequence}` : String(id);
}
