import { bisectRight } from 'd3-array';
import type { TimeRange } from '../../../shared/base/axis';
import { cachedPage, type PageWriter } from './pages';

const BLOCK_SAMPLES = 512;

/** For each block of samples: where it is, when it begins, and its largest value. */
export interface CurveIndex {
  count: number;
  offsets: number[];
  times: number[];
  maxima: number[];
}

/** Writes a step curve, in order of time. A value holds until the next sample; NaN means that nothing is known. */
export class CurveWriter {
  private readonly file: PageWriter;
  private readonly index: CurveIndex = { count: 0, offsets: [], times: [], maxima: [] };
  private samples: number[] = [];
  private most = 0;

  constructor(file: PageWriter) {
    this.file = file;
  }

  add(time: number, value: number): void {
    this.index.count++;
    if (value > this.most) this.most = value;
    if (this.samples.push(time, value) === 2 * BLOCK_SAMPLES) this.flush();
  }

  finish(): CurveIndex {
    if (this.samples.length) this.flush();
    return this.index;
  }

  private flush(): void {
    const { index, samples } = this;
    index.offsets.push(this.file.append(Float64Array.from(samples), samples.length));
    index.times.push(samples[0]);
    index.maxima.push(this.most);
    this.samples = [];
    this.most = 0;
  }
}

export class Curve {
  private readonly path: string;
  private readonly index: CurveIndex;
  private readonly offset: number;

  /** `offset` is added to every stored time. */
  constructor(path: string, index: CurveIndex, offset: number) {
    this.path = path;
    this.index = index;
    this.offset = offset;
  }

  /** The times of its first sample and its last. */
  edges(): number[] {
    const { count, offsets, times } = this.index;
    const { doubles } = cachedPage(this.path, offsets[offsets.length - 1], 2 * (count - (offsets.length - 1) * BLOCK_SAMPLES));
    return [times[0] + this.offset, doubles[doubles.length - 2] + this.offset];
  }

  /** The times and values of the steps that touch a range, a few thousand at a time. */
  *blocks({ fromNs, toNs }: TimeRange = { fromNs: -Infinity, toNs: Infinity }): Generator<[time: number, value: number][]> {
    const { times } = this.index;
    for (const [block, first] of times.entries()) {
      const from = first + this.offset;
      const to = (times[block + 1] ?? Infinity) + this.offset;
      const steps: [number, number][] = [];
      if (to > fromNs && from <= toNs)
        this.walk(
          Math.max(from, fromNs),
          Math.min(to, toNs),
          () => false,
          (time, _, value) => time < to && steps.push([time, value]),
        );
      yield steps;
    }
  }

  /** Visits the steps that touch a range. A block for which `isNarrow` holds is visited as one step, with its largest value. */
  walk(
    from: number,
    to: number,
    isNarrow: (from: number, to: number) => boolean,
    visit: (from: number, to: number, value: number) => void,
  ): void {
    const { count, offsets, times, maxima } = this.index;
    for (let block = Math.max(0, bisectRight(times, from - this.offset) - 1); times[block] + this.offset <= to; block++) {
      const start = times[block] + this.offset;
      const end = times[block + 1] + this.offset;
      if (block + 1 < times.length && isNarrow(start, end)) {
        visit(start, end, maxima[block]);
        continue;
      }
      const { doubles } = cachedPage(this.path, offsets[block], 2 * Math.min(BLOCK_SAMPLES, count - block * BLOCK_SAMPLES));
      for (let at = 0; at < doubles.length; at += 2) {
        const time = doubles[at] + this.offset;
        const next = at + 2 < doubles.length ? doubles[at + 2] + this.offset : end;
        if (next > from && time <= to && !Number.isNaN(doubles[at + 1])) visit(time, next, doubles[at + 1]);
      }
    }
  }
}
