import type { EventRef } from '../../../shared/contract/common';
import type { RunTrack } from '../capture/runs/model';

export function refOf({ key, zeroTicks }: RunTrack, row: number, startNs: number): EventRef {
  return { track: key, row, startTicks: String(zeroTicks + BigInt(startNs)) };
}

/** Remembers the largest of the events that it is shown, and of equals the earliest. */
export class Longest {
  ns = -0.5;
  private track?: RunTrack;
  private row = 0;
  private startNs = 0.5;

  note(ns: number, event: { track: RunTrack; row: number; start: number }): void {
    if (ns < this.ns || (ns === this.ns && event.start >= this.startNs)) return;
    this.ns = ns;
    this.track = event.track;
    this.row = event.row;
    this.startNs = event.start;
  }

  get target(): { event?: EventRef } {
    return { event: this.track && refOf(this.track, this.row, this.startNs) };
  }
}
