import { closeSync, openSync, readSync, writeSync } from 'node:fs';

const PAGE_ROWS = 1 << 12;
const HELD_PAGES = 64;

interface Page {
  number: number;
  values: Float64Array;
  isChanged: boolean;
}

/** A few numbers for each id, in a file, with the pages in use in memory. It is quick while ids come nearly in order. All begin as NaN. */
export class SpilledNumbers {
  private readonly path: string;
  private readonly width: number;
  private readonly held: (Page | undefined)[] = Array.from({ length: HELD_PAGES });
  /** Where each page is in the file. */
  private readonly places = new Map<number, number>();
  private file?: number;
  /** Of the id that was last sought. */
  values: Float64Array = new Float64Array();
  at = 0;
  private page?: Page;

  constructor(path: string, width: number) {
    this.path = path;
    this.width = width;
  }

  /** The numbers of an id are then in `values`, from `at` on. NaN is no id, and never has any. */
  seek(id: number, toChange: boolean): void {
    if (Number.isNaN(id)) {
      this.values = new Float64Array(this.width).fill(NaN);
      this.at = 0;
      return;
    }
    const number = Math.floor(id / PAGE_ROWS);
    const page = this.page?.number === number ? this.page : (this.page = this.load(number));
    if (toChange) page.isChanged = true;
    this.values = page.values;
    this.at = ((id - number * PAGE_ROWS) | 0) * this.width;
  }

  close(): void {
    if (this.file !== undefined) closeSync(this.file);
  }

  private load(number: number): Page {
    const page = (this.held[number & (HELD_PAGES - 1)] ??= {
      number: NaN,
      values: new Float64Array(PAGE_ROWS * this.width),
      isChanged: false,
    });
    const { places } = this;
    const { values } = page;
    if (page.number === number) return page;
    if (page.isChanged) {
      if (!places.has(page.number)) places.set(page.number, places.size * values.byteLength);
      writeSync((this.file ??= openSync(this.path, 'w+')), values, 0, values.byteLength, places.get(page.number));
    }
    const place = places.get(number);
    if (place === undefined) values.fill(NaN);
    else readSync(this.file as number, values, 0, values.byteLength, place);
    return Object.assign(page, { number, isChanged: false });
  }
}
