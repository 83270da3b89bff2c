const PAGE = 256;

/** The dispatches met so far. Their ids are dense, so pages of numbers hold far more of them than a Set would. */
export class SeenDispatches {
  private readonly tracks: Map<number, Float64Array>[] = [];

  /** Whether it is new. An id that comes again with another start is another dispatch. */
  add(track: number, dispatch: number, start: number): boolean {
    const pages = (this.tracks[track] ??= new Map());
    const pageNumber = Math.floor(dispatch / PAGE);
    let starts = pages.get(pageNumber);
    if (!starts) pages.set(pageNumber, (starts = new Float64Array(PAGE).fill(Infinity)));
    const at = dispatch - pageNumber * PAGE;
    const isNew = !Object.is(starts[at], start);
    starts[at] = start;
    return isNew;
  }
}
