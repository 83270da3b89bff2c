// Streams JSON of any size. It finds where values begin and end, and leaves their parsing to JSON.parse, a batch at a time.
import {
  BACKSLASH,
  classes,
  CLOSE,
  CLOSE_ARRAY,
  CLOSE_OBJECT,
  COMMA,
  LONG_NUMBER,
  NEWLINE,
  OPEN,
  OPEN_ARRAY,
  OPEN_OBJECT,
  parseJson,
  PLAIN,
  QUOTE,
  SEPARATOR,
  SPACE,
  STRING,
} from './jsonBytes';
import { mendJson } from './jsonMending';
import { JsonTemplates, type Repeats } from './jsonTemplates';
import { INPUT_BYTES } from './matcher/layout';

const MOST_VALUE_BYTES = 16 << 20;
const MOST_DEPTH = 256;
const BATCH_BYTES = 1 << 17;
const MOST_PAUSED_ITEMS = 256;

/** Go into a container, take each element of an array, take the value whole, or pass over it without holding any of it. */
export type Route = 'enter' | 'items' | 'value' | 'skip';

export interface JsonListener {
  /** A path is keys joined by dots, with `[]` for an element. The root's is empty. */
  route(path: string): Route;
  take(path: string, value: unknown): void;
  /** For an array whose elements are taken. Those that it takes do not reach `take`. */
  repeats?(path: string): Repeats | undefined;
  damage(byte: number, kind: 'cut' | 'invalid' | 'mended' | 'too long' | 'too deep'): void;
}

interface Container {
  path: string;
  isArray: boolean;
  takesItems: boolean;
  key?: string;
  templates?: JsonTemplates;
}

export class JsonStream {
  private readonly listener: JsonListener;
  private readonly open: Container[] = [];
  private readonly isFragment: boolean;
  private position = 0;
  private isStopped = false;
  /** The values being gathered, separated by commas. The first byte is kept for a bracket. */
  private out = Buffer.allocUnsafe(4 * BATCH_BYTES);
  private length = 1;
  /** For each value in `out`, where it begins there and in the file. */
  private starts: number[] = [];
  private purpose?: 'key' | 'item' | 'value' | 'skip';
  private path = '';
  private depth = 0;
  private inString = false;
  private isEscaped = false;
  /** Of the number or word that is being copied. */
  private run = 0;
  /** The spaces since the last line break between values. */
  private indent = 0;
  /** Set while the rest of a broken item is passed over. */
  private broken?: { itemIndent: number; lastMark: number; isLineStart: boolean };

  /** Whether an item has just ended. */
  private isAfterItem = false;
  /** Where templates keep failing, they are tried ever more rarely. */
  private failures = 0;
  private pausedItems = 0;
  /** The templates that have a copy of the current chunk. */
  private holdingChunk?: JsonTemplates;

  /** A fragment is elements with no array around them. */
  constructor(listener: JsonListener, isFragment = false) {
    this.listener = listener;
    this.isFragment = isFragment;
    if (isFragment) this.open.push({ path: '', isArray: true, takesItems: true });
  }

  push(bytes: Uint8Array): void {
    for (let at = 0; at < bytes.length; at += INPUT_BYTES) this.pushChunk(bytes.subarray(at, at + INPUT_BYTES));
  }

  private pushChunk(chunk: Uint8Array): void {
    this.holdingChunk = undefined;
    // Quoting a long number adds two bytes to its sixteen.
    if (this.out.length < this.length + 2 * chunk.length + 8)
      this.out = Buffer.concat([this.out], 2 * (this.length + chunk.length + 8));
    const bom = !this.position && chunk[0] === 0xef ? 3 : 0;
    for (let at = bom; at < chunk.length && !this.isStopped;) {
      if (this.isAfterItem) at = this.takeRepeats(chunk, at);
      else if (this.broken) at = this.findNextItem(chunk, at, this.broken);
      else at = this.purpose ? this.copy(chunk, at) : this.between(chunk, at);
    }
    this.position += chunk.length;
    if (this.purpose && this.purpose !== 'skip' && this.length - this.starts[this.starts.length - 2] > MOST_VALUE_BYTES)
      this.refuseValue('too long');
    if (this.purpose === 'skip') this.length = 1;
  }

  /** Hands over the whole values that have been seen. */
  pause(): void {
    if (this.purpose && this.purpose !== 'skip') this.dropValue();
    this.flush();
  }

  end(): void {
    const isInValue = this.purpose !== undefined;
    this.pause();
    // Chrome's format lets a writer leave the outer array open.
    const mayBeOpen = this.open.length === 1 && this.open[0].takesItems;
    if (!this.isStopped && (isInValue || (this.open.length && !mayBeOpen))) this.listener.damage(this.position, 'cut');
  }

  private takeRepeats(chunk: Uint8Array, from: number): number {
    const templates = this.open.at(-1)?.templates;
    this.isAfterItem = false;
    if (!templates || this.pausedItems-- > 0) return from;
    this.flush();
    if (templates !== this.holdingChunk) (this.holdingChunk = templates).setInput(chunk);
    const to = templates.takeAll(from);
    this.failures = to > from ? 0 : this.failures + 1;
    this.pausedItems = Math.min(MOST_PAUSED_ITEMS, this.failures >> 1);
    return to;
  }

  private refuseValue(why: 'too long' | 'too deep'): void {
    const byte = this.starts[this.starts.length - 1];
    this.dropValue();
    this.listener.damage(byte, why);
  }

  /** After a line break in a string, the brackets of the item cannot be trusted, and only its layout tells where it ends. */
  private abandonItem(): void {
    const byte = this.starts[this.starts.length - 1];
    const lastMark = this.out.subarray(0, this.length).findLast((one) => classes[one] !== SPACE && one !== COMMA) ?? 0;
    this.dropValue();
    this.listener.damage(byte, 'invalid');
    this.broken = { itemIndent: this.indent, lastMark, isLineStart: true };
    this.purpose = undefined;
    this.depth = this.indent = 0;
  }

  /** The next item, or the end of the array, begins a line after a closing brace, and is indented no deeper. */
  private findNextItem(chunk: Uint8Array, from: number, broken: NonNullable<JsonStream['broken']>): number {
    for (let at = from; at < chunk.length; at++) {
      const byte = chunk[at];
      if (classes[byte] === SPACE || byte === COMMA) {
        this.noteSpace(byte);
        broken.isLineStart ||= byte === NEWLINE;
        continue;
      }
      const isPlaced = broken.isLineStart && broken.lastMark === CLOSE_OBJECT && this.indent <= broken.itemIndent;
      if (isPlaced && (byte === OPEN_OBJECT || byte === CLOSE_ARRAY)) {
        this.broken = undefined;
        return at;
      }
      broken.lastMark = byte;
      broken.isLineStart = false;
    }
    return chunk.length;
  }

  private noteSpace(byte: number): void {
    if (byte === NEWLINE) this.indent = 0;
    else if (classes[byte] === SPACE) this.indent++;
  }

  private dropValue(): void {
    this.length = this.starts.splice(-2)[0];
    this.flush();
    this.purpose = 'skip';
    this.run = 0;
  }

  private stop(byte: number): void {
    this.pause();
    this.listener.damage(byte, 'invalid');
    this.isStopped = true;
  }

  /** Takes a byte that is in no value. */
  private between(chunk: Uint8Array, at: number): number {
    const kind = classes[chunk[at]];
    this.noteSpace(chunk[at]);
    if (kind === SPACE || kind === SEPARATOR) return at + 1;
    const parent = this.open.at(-1);
    if (kind === CLOSE || (!parent && kind !== OPEN)) {
      if (!parent || parent.isArray !== (chunk[at] === CLOSE_ARRAY)) this.stop(this.position + at);
      this.flush();
      if (!this.isFragment) this.open.pop();
      return at + 1;
    }
    if (parent?.takesItems) {
      this.purpose = 'item';
      this.path = parent.path;
    } else if (parent && !parent.isArray && parent.key === undefined) {
      this.purpose = 'key';
    } else {
      this.path = !parent ? '' : parent.isArray ? `${parent.path}[]` : [parent.path, parent.key].filter(Boolean).join('.');
      if (parent) parent.key = undefined;
      const route = this.listener.route(this.path);
      if (kind === OPEN && (route === 'enter' || route === 'items')) {
        const isArray = chunk[at] === OPEN_ARRAY;
        const takesItems = isArray && route === 'items';
        const repeats = takesItems ? this.listener.repeats?.(this.path) : undefined;
        this.open.push({ path: this.path, isArray, takesItems, templates: repeats && new JsonTemplates(repeats) });
        return at + 1;
      }
      this.purpose = route === 'value' ? 'value' : 'skip';
    }
    if (this.purpose !== 'skip') this.starts.push(this.length, this.position + at);
    return at;
  }

  /** Copies a value, without its spaces, until it or the chunk ends. */
  private copy(chunk: Uint8Array, from: number): number {
    const { out } = this;
    const end = chunk.length;
    let { length, depth, inString, run } = this;
    let at = from;
    let isDone = false;
    let isBroken = false;
    // What is passed over is never parsed, so it can have any depth.
    const mostDepth = this.purpose === 'skip' ? Infinity : MOST_DEPTH;
    if (this.isEscaped) out[length++] = chunk[at++];
    this.isEscaped = false;
    while (at < end) {
      let byte = chunk[at++];
      if (inString) {
        // No string holds a line break, so ending one there undoes the harm of an unescaped quote.
        while (byte !== QUOTE && byte !== BACKSLASH && byte !== NEWLINE && at < end) {
          out[length++] = byte;
          byte = chunk[at++];
        }
        out[length++] = byte;
        if (byte === BACKSLASH) {
          if (at < end) out[length++] = chunk[at++];
          else this.isEscaped = true;
        } else if (byte === QUOTE || byte === NEWLINE) {
          inString = false;
          isDone = depth === 0;
          isBroken = byte === NEWLINE && !isDone && this.purpose === 'item';
          if (isDone || isBroken) break;
        }
        continue;
      }
      const kind = classes[byte];
      if (kind === PLAIN) {
        out[length++] = byte;
        run++;
        continue;
      }
      if (run >= LONG_NUMBER) {
        for (let digit = length++; digit > length - 1 - run; digit--) out[digit] = out[digit - 1];
        out[length - 1 - run] = out[length++] = QUOTE;
      }
      isDone = run > 0 && depth === 0;
      run = 0;
      if (isDone) {
        at--;
        break;
      }
      if (kind === SPACE) continue;
      out[length++] = byte;
      if (kind === STRING) inString = true;
      else if (kind === OPEN && ++depth > mostDepth) break;
      else if (kind === CLOSE && (isDone = --depth === 0)) break;
    }
    this.length = length;
    this.depth = depth;
    this.inString = inString;
    this.run = run;
    if (depth > mostDepth) this.refuseValue('too deep');
    else if (isBroken) this.abandonItem();
    else if (isDone) this.finishValue();
    return at;
  }

  private finishValue(): void {
    const { purpose } = this;
    this.purpose = undefined;
    if (purpose === 'skip') {
      this.length = 1;
      return;
    }
    this.out[this.length++] = COMMA;
    this.isAfterItem = purpose === 'item';
    if (purpose === 'key') {
      const key = this.parsed(1, this.length - 1);
      const byte = this.starts[1];
      this.length = 1;
      this.starts = [];
      if (typeof key === 'string') this.open[this.open.length - 1].key = key;
      else this.stop(byte);
    } else if (purpose === 'value' || this.length > BATCH_BYTES) {
      this.flush();
    }
  }

  private parsed(from: number, to: number): unknown {
    return parseJson(this.out.toString('utf8', from, to));
  }

  private takeAlone(text: string, byte: number): void {
    const asWritten = parseJson(text);
    const value = asWritten === undefined ? parseJson(mendJson(text)) : asWritten;
    if (asWritten === undefined) this.listener.damage(byte, value === undefined ? 'invalid' : 'mended');
    if (value !== undefined) this.listener.take(this.path, value);
  }

  private flush(): void {
    const { out, length, starts, listener, path } = this;
    this.length = 1;
    this.starts = [];
    if (!starts.length) return;
    out[0] = OPEN_ARRAY;
    out[length - 1] = CLOSE_ARRAY;
    const batch = this.parsed(0, length) as unknown[] | undefined;
    if (batch) for (const value of batch) listener.take(path, value);
    for (let index = 0; !batch && index < starts.length; index += 2)
      this.takeAlone(out.toString('utf8', starts[index], (starts[index + 2] ?? length) - 1), starts[index + 1]);
  }
}
