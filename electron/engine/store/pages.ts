import { closeSync, openSync, readSync, writeSync } from 'node:fs';
import { LRUCache } from 'lru-cache';

/** A multiple of `FANOUT`, so that a summary's children share a page. */
export const PAGE_RECORDS = 1024;
export const FANOUT = 8;

// A record is a few doubles. The third is two 32-bit halves: the name and the row of the event, or of a summary's longest event.
export const START = 0;
export const END = 1;
export const IDS = 2;
export const BUSY = 3;
export const LONGEST = 4;
export const LONGEST_GAP = 5;
export const EVENT_DOUBLES = 3;
export const SUMMARY_DOUBLES = 6;

export interface Page {
  doubles: Float64Array;
  words: Uint32Array;
}

export function newPage(doubleCount: number): Page {
  const doubles = new Float64Array(doubleCount);
  return { doubles, words: new Uint32Array(doubles.buffer) };
}

export class PageWriter {
  readonly path: string;
  private readonly descriptor: number;
  private isClosed = false;
  private length = 0;

  constructor(path: string) {
    this.path = path;
    this.descriptor = openSync(path, 'w');
  }

  /** Returns the byte at which the doubles begin. */
  append(doubles: Float64Array, count: number): number {
    const offset = this.length;
    const bytes = new Uint8Array(doubles.buffer, doubles.byteOffset, count * 8);
    for (let written = 0; written < bytes.length;) written += writeSync(this.descriptor, bytes, written);
    this.length += bytes.length;
    return offset;
  }

  close(): void {
    if (!this.isClosed) closeSync(this.descriptor);
    this.isClosed = true;
  }
}

// A job of a thousand ranks has more lane files than a process may keep open.
const descriptors = new LRUCache<string, number>({ max: 64, dispose: (descriptor) => closeSync(descriptor) });
const recentPages = new LRUCache<string, Page>({ maxSize: 96 << 20, sizeCalculation: ({ doubles }) => doubles.byteLength + 200 });

export function readPageInto(page: Page, path: string, offset: number, doubleCount: number): Page {
  let descriptor = descriptors.get(path);
  if (descriptor === undefined) descriptors.set(path, (descriptor = openSync(path, 'r')));
  if (readSync(descriptor, page.doubles, 0, doubleCount * 8, offset) !== doubleCount * 8)
    throw new Error(`The cache file ${path} is cut short.`);
  return page;
}

export function cachedPage(path: string, offset: number, doubleCount: number): Page {
  const key = `${offset}${path}`;
  let page = recentPages.get(key);
  if (!page) recentPages.set(key, (page = readPageInto(newPage(doubleCount), path, offset, doubleCount)));
  return page;
}

export function releasePages(): void {
  descriptors.clear();
  recentPages.clear();
}
