import type { Listing } from './listing';

/** The hardware counts no more than this in flight, so older ones have arrived. */
const MOST_IN_FLIGHT = 64;

export function linkWait({ lines }: Listing, wait: number, operation: number): void {
  const waitsFor = (lines[wait].waitsFor ??= []);
  if (!waitsFor.includes(operation)) waitsFor.push(operation);
}

/** Follows one wave's memory operations, to tell which of them each `s_waitcnt` of gfx9 is for. */
export class WaitTracker {
  private readonly listing: Listing;
  private readonly inFlight = { vector: [] as number[], shared: [] as number[], flat: [] as number[] };
  /** Scalar and flat operations return in any order, so only a wait for all of a counter's is sure of them. */
  private readonly isUnordered = { vector: false, shared: false };

  constructor(listing: Listing) {
    this.listing = listing;
  }

  add(line: number): void {
    const { role, allowed } = this.listing.steps[line];
    if (role === 'wait') {
      this.wait(line, 'shared', allowed.shared);
      this.wait(line, 'vector', allowed.vector);
    } else if (role === 'scalar' || role === 'shared' || role === 'vector' || role === 'flat') {
      const operations = this.inFlight[role === 'scalar' ? 'shared' : role];
      if (operations.push(line) > MOST_IN_FLIGHT) operations.shift();
      this.isUnordered.shared ||= role === 'scalar' || role === 'flat';
      this.isUnordered.vector ||= role === 'flat';
    }
  }

  private wait(line: number, counter: 'vector' | 'shared', allowed: number | undefined): void {
    if (allowed === undefined || (allowed > 0 && this.isUnordered[counter])) return;
    this.isUnordered[counter] = false;
    const { flat, [counter]: operations } = this.inFlight;
    for (const operation of flat.splice(0)) linkWait(this.listing, line, operation);
    for (const operation of operations.splice(0, operations.length - allowed)) linkWait(this.listing, line, operation);
  }
}
