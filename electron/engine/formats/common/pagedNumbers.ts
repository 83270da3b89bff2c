const PAGE = 256;

/** A number for each id. Ids are dense, so pages of numbers hold far more of them than a Map would. */
export class PagedNumbers {
  private readonly pages = new Map<number, Float64Array>();

  /** Infinity if it has none. */
  get(id: number): number {
    const pageNumber = Math.floor(id / PAGE);
    return this.pages.get(pageNumber)?.[id - pageNumber * PAGE] ?? Infinity;
  }

  set(id: number, value: number): void {
    const pageNumber = Math.floor(id / PAGE);
    let page = this.pages.get(pageNumber);
    if (!page) this.pages.set(pageNumber, (page = new Float64Array(PAGE).fill(Infinity)));
    page[id - pageNumber * PAGE] = value;
  }
}
