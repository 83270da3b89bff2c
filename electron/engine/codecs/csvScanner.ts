const QUOTE = 34;
const SPACE = 32;
const CR = 13;
export const LONGEST_ROW_BYTES = 16 << 20;
const MOST_LINES_IN_A_ROW = 1000;
/** How far ahead the end of a properly quoted text of several lines is looked for. */
const LOOKAHEAD_BYTES = 1 << 16;
const NEEDS_MORE = -1;
const OPEN_QUOTE = -2;
const STRAY_QUOTE = -3;

/** Fields are skipped four bytes at a time, which may read this far past a line's end. */
const SLACK_BYTES = 4;

/** The first byte from `start` on that is the one in each byte of `wanted`, or a control character up to CR. */
function nextStop(view: DataView, start: number, wanted: number): number {
  for (let at = start; ; at += 4) {
    const word = view.getInt32(at, true);
    const difference = word ^ wanted;
    const stops = (((difference - 0x01010101) & ~difference) | ((word - 0x0e0e0e0e) & ~word)) & 0x80808080;
    if (stops) return at + ((31 - Math.clz32(stops & (~stops + 1))) >> 3);
  }
}

export interface CsvShape {
  delimiter: number;
  newline: number;
  columnCount: number;
  /** A row may also stop here, leaving out columns that someone added at the right. */
  knownColumnCount: number;
  /** The one column of free text, in which rocprofv3 writes quotes and line breaks unescaped; -1 if there is none. */
  textColumn: number;
}

export interface RowHandlers {
  row(): void;
  /** A line that is no row. The scanner's fields hold what could be made of it. */
  brokenRow(): void;
  oversizedRow(): void;
}

/** Splits a stream into rows and fields without making strings. During a handler, its public fields describe the row. */
export class CsvScanner {
  bytes: Buffer = Buffer.allocUnsafe(1 << 16);
  view: DataView = new DataView(this.bytes.buffer, this.bytes.byteOffset, this.bytes.length);
  /** Each field's bytes, without its quotes. */
  readonly starts: Int32Array;
  readonly ends: Int32Array;
  /** Without empty fields past the last column. */
  fieldCount = 0;
  line: number;
  /** Whether this is the last row, and the file ends without a line break. */
  unterminated = false;

  private readonly shape: CsvShape;
  private readonly handlers: RowHandlers;
  private length = 0;
  private skippingRow = false;
  private addedNewlineAt = -1;

  constructor(shape: CsvShape, firstLine: number, handlers: RowHandlers) {
    this.shape = shape;
    this.handlers = handlers;
    this.line = firstLine;
    this.starts = new Int32Array(shape.columnCount);
    this.ends = new Int32Array(shape.columnCount);
  }

  get isBetweenRows(): boolean {
    return !this.length && !this.skippingRow;
  }

  push(chunk: Buffer): void {
    let rest = chunk;
    if (this.skippingRow) {
      const end = chunk.indexOf(this.shape.newline);
      if (end < 0) return;
      rest = chunk.subarray(end + 1);
      this.skippingRow = false;
      this.line++;
    }
    this.append(rest);
    this.scan(false);
    if (this.length > LONGEST_ROW_BYTES) {
      this.handlers.oversizedRow();
      this.line += this.countLines(0, this.length);
      this.length = 0;
      this.skippingRow = true;
    }
  }

  end(): void {
    if (this.length && this.bytes[this.length - 1] !== this.shape.newline) {
      this.addedNewlineAt = this.length;
      this.append(Buffer.of(this.shape.newline));
    }
    this.scan(true);
  }

  /** A quoted field that is valid by RFC 4180 is read so. Any other is taken literally. */
  text(column: number): string {
    if (column < 0 || column >= this.fieldCount) return '';
    const text = this.bytes.toString('utf8', this.starts[column], this.ends[column]);
    if (this.starts[column] === 0 || this.bytes[this.starts[column] - 1] !== QUOTE) return text.trim();
    return text.includes('"') && !text.replaceAll('""', '').includes('"') ? text.replaceAll('""', '"') : text;
  }

  private append(chunk: Buffer): void {
    if (this.length + chunk.length + SLACK_BYTES > this.bytes.length) {
      const larger = Buffer.allocUnsafe(2 * (this.length + chunk.length));
      this.bytes.copy(larger, 0, 0, this.length);
      this.bytes = larger;
      this.view = new DataView(larger.buffer, larger.byteOffset, larger.length);
    }
    this.length += chunk.copy(this.bytes, this.length);
  }

  private scan(final: boolean): void {
    // Every loop below stops at a line break, so whole lines need no bounds checks.
    const limit = this.length && this.bytes.lastIndexOf(this.shape.newline, this.length - 1) + 1;
    let at = 0;
    while (at < limit) {
      let next = this.split(at, at);
      if (next > 0 && this.isWhole()) {
        this.deliver(at, next, 1);
      } else {
        next = this.recover(at, limit, final);
        if (next === NEEDS_MORE) break;
      }
      at = next;
    }
    this.bytes.copyWithin(0, at, this.length);
    this.length -= at;
  }

  private isWhole(): boolean {
    return this.fieldCount === this.shape.columnCount || this.fieldCount === this.shape.knownColumnCount;
  }

  private isBlank(): boolean {
    if (this.fieldCount > this.shape.columnCount) return false;
    for (let column = 0; column < this.fieldCount; column++) if (this.ends[column] > this.starts[column]) return false;
    return true;
  }

  private deliver(start: number, next: number, lines: number): void {
    this.unterminated = next - 1 === this.addedNewlineAt;
    if (next - start > LONGEST_ROW_BYTES) this.handlers.oversizedRow();
    else if (!this.isBlank()) this.handlers.row();
    this.line += lines;
  }

  /** Splits by RFC 4180 and returns where the next row starts, or why it cannot. Quotes may span the line breaks before `lastLine`. */
  private split(start: number, lastLine: number): number {
    const { bytes, view, starts, ends } = this;
    const { delimiter, newline, columnCount } = this.shape;
    const delimiters = Math.imul(delimiter, 0x01010101);
    let at = start;
    let count = 0;
    for (let column = 0; ; column++) {
      let byte = bytes[at];
      while (byte === SPACE) byte = bytes[++at];
      let from = at;
      let to: number;
      if (byte === QUOTE) {
        from++;
        for (;;) {
          at = nextStop(view, at + 1, QUOTE * 0x01010101);
          byte = bytes[at];
          if (byte === QUOTE) {
            if (bytes[++at] !== QUOTE) break;
          } else if (byte === newline && at >= lastLine) {
            this.fieldCount = count;
            return OPEN_QUOTE;
          }
        }
        to = at - 1;
        byte = bytes[at];
        while (byte === SPACE || (byte === CR && newline !== CR)) byte = bytes[++at];
        if (byte !== delimiter && byte !== newline) {
          this.fieldCount = count;
          return STRAY_QUOTE;
        }
      } else {
        at = nextStop(view, at, delimiters);
        byte = bytes[at];
        while (byte !== delimiter && byte !== newline) byte = bytes[++at];
        to = byte === newline && at > from && bytes[at - 1] === CR ? at - 1 : at;
      }
      if (column < columnCount) {
        starts[column] = from;
        ends[column] = to;
        count = column + 1;
      } else if (to > from) {
        count = column + 1;
      }
      at++;
      if (byte === newline) {
        this.fieldCount = count;
        return at;
      }
    }
  }

  private countLines(from: number, to: number): number {
    return this.bytes.subarray(from, to).reduce((count, byte) => count + Number(byte === this.shape.newline), 0);
  }

  private lineEnd(at: number): number {
    return this.bytes.indexOf(this.shape.newline, at) + 1;
  }

  /** Deals with a line that is no plain row: a blank one, one with unescaped text or line breaks, or a broken one. */
  private recover(start: number, limit: number, final: boolean): number {
    const horizon = Math.min(limit - 1, start + LOOKAHEAD_BYTES);
    const properEnd = this.split(start, horizon);
    if (properEnd === OPEN_QUOTE && horizon === limit - 1 && !final) return NEEDS_MORE;
    if (properEnd > 0 && this.isWhole()) {
      this.deliver(start, properEnd, this.countLines(start, properEnd));
      return properEnd;
    }

    const firstEnd = this.lineEnd(start);
    const wellQuoted = this.split(start, start) > 0;
    const blank = wellQuoted && this.isBlank();
    const mayContinue = !wellQuoted || (this.shape.textColumn >= 0 && this.fieldCount > this.shape.textColumn);
    const rowStart = this.fieldCount ? this.bytes.subarray(start, this.ends[0] + 2) : undefined;

    for (let lastLine = start, lines = 1; !blank && mayContinue && lines <= MOST_LINES_IN_A_ROW; lines++) {
      const next = this.lineEnd(lastLine);
      if ((this.split(start, lastLine) === next && this.isWhole()) || this.splitFromBothEnds(start, next, rowStart)) {
        this.deliver(start, next, lines);
        return next;
      }
      if (next >= limit && !final) return NEEDS_MORE;
      // A row that was cut must not swallow the good one after it.
      if (next >= limit || (this.split(next, next) > 0 && this.isWhole())) break;
      lastLine = next;
    }
    this.split(start, start);
    this.unterminated = firstEnd - 1 === this.addedNewlineAt;
    if (!blank) this.handlers.brokenRow();
    this.line++;
    return firstEnd;
  }

  /** The fields on either side of the free text are simple, so whatever lies between them is the text. */
  private splitFromBothEnds(start: number, next: number, rowStart: Buffer | undefined): boolean {
    const { bytes, starts, ends } = this;
    const { delimiter, textColumn, columnCount } = this.shape;
    this.split(start, start);
    if (textColumn < 1 || this.fieldCount < textColumn) return false;
    const open = bytes.indexOf(delimiter, ends[textColumn - 1]) + 1;
    if (open <= 0 || open >= next || bytes[open] !== QUOTE) return false;

    let end = bytes[next - 2] === CR ? next - 2 : next - 1;
    for (let column = columnCount - 1; column > textColumn; column--) {
      const from = bytes.lastIndexOf(delimiter, end - 1) + 1;
      if (from <= open + 2) return false;
      const quoted = bytes[from] === QUOTE && bytes[end - 1] === QUOTE && end - from > 1;
      // rocprofv3 leaves the number after the text bare. A tool that quotes numbers also escapes text.
      if (quoted && column === textColumn + 1) return false;
      [starts[column], ends[column]] = quoted ? [from + 1, end - 1] : [from, end];
      end = from - 1;
    }
    if (bytes[end - 1] !== QUOTE) return false;
    const holdsAnotherRow = rowStart?.[0] === QUOTE && bytes.subarray(open + 1, end).includes(rowStart);
    starts[textColumn] = open + 1;
    ends[textColumn] = end - 1;
    this.fieldCount = columnCount;
    return !holdsAnotherRow;
  }
}
