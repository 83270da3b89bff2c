import {
  BACKSLASH,
  classes,
  CLOSE,
  COLON,
  COMMA,
  isNumberStart,
  LONG_NUMBER,
  OPEN,
  OPEN_OBJECT,
  parseJson,
  PLAIN,
  QUOTE,
  SPACE,
  STRING,
} from './jsonBytes';
import { ANY_NUMBER, DECIMAL, PART, TICKS, TREES } from './matcher/layout';
import { Templates, type Hole } from './matcher/templates';

// Reads the JSON records that repeat an earlier one without parsing them. Whatever is unusual is left to the general parser.

/**
 * By key, the values that may differ between two records of one template. `decimal` and `ticks` are slots, as `matcher/layout.ts` describes
 * them. `ignored` is any number or text. An object has templates of its own, so that its kinds and the record's need not be learnt in every
 * combination.
 */
export type JsonHoles = Record<string, { decimal: number } | { ticks: number } | 'ignored' | { object: JsonHoles }>;

/** A format's way with records that it has seen before. */
export interface Repeats<Plan = unknown> {
  holes: JsonHoles;
  /** Works out all that does not depend on the holes. Nothing if such records must be parsed each time. */
  plan(record: unknown): Plan | undefined;
  /** The slots begin at `at`, and one without a hole is NaN. False if the record must be parsed after all, and then nothing may have been done. */
  take(plan: Plan, numbers: Float64Array, at: number): boolean;
}

const TEXT_TREE = TREES - 1;
const MOST_RECORD_BYTES = 1 << 15;
const MOST_LEARNT_DEPTH = 32;

type Key = Pick<Hole, 'kind' | 'detail'> & { name: Buffer };

/** A template's value. With those of its objects, one after another, it leads to a plan. */
class Known {
  readonly value: object;
  /** Null until it is asked for. */
  plan: unknown = null;
  private lastObject?: Known = undefined;
  private lastJoined?: Known = undefined;
  private joined?: Map<Known, Known> = undefined;

  constructor(value: object) {
    this.value = value;
  }

  with(key: string, object: Known): Known {
    if (object === this.lastObject) return this.lastJoined as Known;
    const joined = (this.joined ??= new Map());
    this.lastObject = object;
    this.lastJoined = joined.get(object);
    if (!this.lastJoined) joined.set(object, (this.lastJoined = new Known({ ...this.value, [key]: object.value })));
    return this.lastJoined;
  }
}

function stringEnd(bytes: Buffer, from: number, limit: number): number {
  for (let at = from + 1; at < limit; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) return at + 1;
    if (byte === BACKSLASH) at++;
  }
  return 0;
}

export class JsonTemplates {
  private readonly repeats: Repeats;
  private readonly templates = new Templates<Known>();
  /** For each tree, its keys that have holes, by their lengths. */
  private readonly keys: Key[][][] = [[]];
  /** The key of each tree's objects. */
  private readonly objectKeys = [''];

  /** Only a record's own values can be objects with holes. */
  constructor(repeats: Repeats) {
    this.repeats = repeats;
    this.addKeys(0, repeats.holes);
  }

  /** At most `INPUT_BYTES`. */
  setInput(chunk: Uint8Array): void {
    this.templates.setInput(chunk);
  }

  /** Takes the records from here on, and returns the end of the last one that it could. */
  takeAll(from: number): number {
    return this.templates.takeAll(from, this);
  }

  take(match: number): boolean {
    const { templates, objectKeys, repeats } = this;
    let known = templates.meaningOf(templates.templateOf(match, 0));
    for (let tree = 1; tree < objectKeys.length; tree++) {
      const object = templates.templateOf(match, tree);
      if (object >= 0) known = known.with(objectKeys[tree], templates.meaningOf(object));
    }
    if (known.plan === null) known.plan = repeats.plan(known.value);
    return known.plan !== undefined && repeats.take(known.plan, templates.numbers, templates.slotsOf(match));
  }

  /** Adds the template of the value at a place, and returns whether it could. A record's takes in the spaces and the comma before it. */
  learn(tree: number, from: number): boolean {
    const { input } = this.templates;
    const limit = Math.min(input.length, from + MOST_RECORD_BYTES);
    let first = from;
    while (!tree && first < limit && (classes[input[first]] === SPACE || input[first] === COMMA)) first++;
    if (input[first] !== (tree === TEXT_TREE ? QUOTE : OPEN_OBJECT)) return false;
    const holes: Hole[] = [];
    const to = tree === TEXT_TREE ? stringEnd(input, first, limit) : this.findHoles(tree, first, limit, holes);
    const value = to ? parseJson(input.toString('utf8', first, to)) : undefined;
    return value !== undefined && this.templates.add(tree, from, to, holes, new Known(value as object));
  }

  private addKeys(tree: number, holes: JsonHoles): void {
    for (const [key, hole] of Object.entries(holes)) {
      const add = (kind: number, detail: number): unknown =>
        (this.keys[tree][key.length] ??= []).push({ name: Buffer.from(key), kind, detail });
      if (hole === 'ignored') add(ANY_NUMBER, 0);
      else if ('decimal' in hole) add(DECIMAL, hole.decimal);
      else if ('ticks' in hole) add(TICKS, hole.ticks);
      else {
        add(PART, this.objectKeys.push(key) - 1);
        this.addKeys(this.keys.push([]) - 1, hole.object);
      }
    }
  }

  /** Returns where the object ends, or 0 if it is to have no template. */
  private findHoles(tree: number, from: number, limit: number, holes: Hole[]): number {
    const { input } = this.templates;
    let depth = 0;
    let run = 0;
    let keyFrom = 0;
    let keyTo = 0;
    for (let at = from; at < limit && depth < MOST_LEARNT_DEPTH;) {
      const byte = input[at];
      const type = classes[byte];
      // The general parser makes text of a long number.
      if ((run = type === PLAIN ? run + 1 : 0) >= LONG_NUMBER) return 0;
      at = type === STRING ? (keyTo = stringEnd(input, (keyFrom = at), limit)) : at + 1;
      if (type === OPEN) depth++;
      if (!at || (type === CLOSE && !--depth)) return at;
      if (byte !== COLON || depth !== 1) continue;
      // An escape could hide a key that has a hole.
      for (let inKey = keyFrom; inKey < keyTo; inKey++) if (input[inKey] === BACKSLASH) return 0;
      const key = this.keyAt(tree, keyFrom + 1, keyTo - 1);
      if (!key) continue;
      while (classes[input[at]] === SPACE) at++;
      const hole = this.holeAt(key, at);
      if (!hole || (key.kind === PART && holes.some(({ kind, detail }) => kind === PART && detail === key.detail))) return 0;
      holes.push(hole);
      at = hole.to;
    }
    return 0;
  }

  private keyAt(tree: number, from: number, to: number): Key | undefined {
    const { input } = this.templates;
    for (const key of this.keys[tree][to - from] ?? []) {
      let at = 0;
      while (at < to - from && key.name[at] === input[from + at]) at++;
      if (at === to - from) return key;
    }
    return undefined;
  }

  private holeAt({ kind, detail }: Key, from: number): Hole | undefined {
    const { templates } = this;
    const { input } = templates;
    const isText = kind === ANY_NUMBER && input[from] === QUOTE;
    if (isText || kind === PART) {
      const tree = isText ? TEXT_TREE : detail;
      const to = templates.partEnd(tree, from) || (this.learn(tree, from) && templates.partEnd(tree, from));
      return to ? { from, to, kind: PART, detail: tree } : undefined;
    }
    let to = from;
    while (to < input.length && classes[input[to]] === PLAIN) to++;
    return isNumberStart(input[from]) ? { from, to, kind, detail } : undefined;
  }
}
