const PAGE = 256;

/** The dispatches met so far. Their ids are dense, so pages of numbers hold far more of them than a Set would. */
export class SeenDispatches {
  private readonly tracks: Map<number, Float64Array>[] = [];

  /** Whether it is new. An id that comes again with another start is another dispatch. */
  add(track: number, dispatch: number, start: number): boolean {
    return !Object.is(this.swap(track, dispatch, start), start);
  }

  /** Notes a number for a dispatch, and returns the one that it had: Infinity if none. */
  swap(track: number, dispatch: number, value: number): number {
    const pages = (this.tracks[track] ??= new Map());
    const pageNumber = Math.floor(dispatch / PAGE);
    let starts = pages.get(pageNumber);
    if (!starts) pages.set(pageNumber, (starts = new Float64Array(PAGE).fill(Infinity)));
    const at = dispatch - pageNumber * PAGE;
    const before = starts[at];
    starts[at] = value;
    return before;
  }
}
