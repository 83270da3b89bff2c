import type { TimeSplit } from '../../../../../shared/contract/analysis';

/** Three growing unions of intervals that come in order of their start: of compute, of that and communication, and of all work. */
export class Coverage {
  private readonly ends = new Float64Array(3).fill(-Infinity);
  private readonly totals = new Float64Array(3);

  get busyNs(): number {
    return this.totals[2];
  }

  /** When the last of its work ends. */
  get endNs(): number {
    return this.ends[2];
  }

  add(layer: number, fromNs: number, toNs: number): void {
    const { ends, totals } = this;
    for (let union = layer; union < 3; union++) {
      if (toNs <= ends[union]) continue;
      totals[union] += toNs - Math.max(fromNs, ends[union]);
      ends[union] = toNs;
    }
  }

  split(idleNs: number, pausedNs: number): TimeSplit {
    const [computeNs, withCommunication, busyNs] = this.totals;
    return {
      computeNs,
      exposedCommNs: withCommunication - computeNs,
      exposedCopyNs: busyNs - withCommunication,
      idleNs,
      pausedNs,
    };
  }
}
