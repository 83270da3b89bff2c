// Most records of a trace differ from an earlier one only in their times and ids. A template is such a record's bytes, with holes for those.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  FORK_WORDS,
  INPUT,
  MATCH_END,
  MATCH_TEMPLATES,
  MATCH_WORDS,
  MATCHES,
  MEMORY_BYTES,
  MOST_MATCHES,
  NO_HOLE,
  NODES,
  PIECE_DETAIL,
  PIECE_HOLE,
  PIECE_LENGTH,
  PIECE_NEXT,
  PIECE_WORDS,
  TREES,
} from './layout';

/** A stretch of a record that may differ. The kinds and their details are in `layout.ts`. */
export interface Hole {
  from: number;
  to: number;
  kind: number;
  detail: number;
}

interface Matcher {
  matchRecords(tree: number, from: number, to: number, most: number): number;
  missedTree: { value: number };
  missedAt: { value: number };
  memory: { buffer: ArrayBuffer };
}

export const MATCHER_FILE = 'matcher.wasm';
const FIRST_BATCH = 2;

let matcherPath = '';
let loaded: Matcher | undefined;

export function locateMatcher(distFolder: string): void {
  matcherPath = join(distFolder, MATCHER_FILE);
}

const nibbleOf = (byte: number, place: number): number => (byte >> ((place & 1) << 2)) & 15;

/**
 * Finds the templates of records with no parsing. The pieces that can come next form a tree, which forks only where they differ. A process
 * has one matcher, so a new set of templates takes the place of the last.
 */
export class Templates<Meaning> {
  /** A copy of the bytes that are matched. */
  input: Buffer;
  /** The slots of the matches, which begin at what `slotsOf` gives. */
  readonly numbers: Float64Array;

  private readonly matcher: Matcher;
  private readonly words: Int32Array;
  private readonly bytes: Uint8Array;
  private used = NODES / 4;
  private meanings: Meaning[] = [];
  private batch = FIRST_BATCH;

  constructor() {
    this.matcher = loaded ??= new WebAssembly.Instance(new WebAssembly.Module(readFileSync(matcherPath)), {})
      .exports as unknown as Matcher;
    const { buffer } = this.matcher.memory;
    this.numbers = new Float64Array(buffer, MATCHES, (MOST_MATCHES * MATCH_WORDS) / 2);
    this.words = new Int32Array(buffer);
    this.bytes = new Uint8Array(buffer);
    this.input = Buffer.from(buffer, INPUT, 0);
    this.clear();
  }

  /** At most `INPUT_BYTES`. */
  setInput(bytes: Uint8Array): void {
    this.input = Buffer.from(this.bytes.buffer, INPUT, bytes.length);
    this.input.set(bytes);
  }

  /**
   * Hands over the records from here on, and returns the end of the last one that was taken. `take` gets the number of a match, and says
   * whether it could use it. `learn` may add the template that a tree lacks at a place, and says whether it did.
   */
  takeAll(
    from: number,
    taker: { take(match: number, from: number): boolean; learn?(tree: number, at: number): boolean },
  ): number {
    const { matcher } = this;
    for (let at = from, learnt = 0; ;) {
      const { batch } = this;
      const count = matcher.matchRecords(0, at, this.input.length, batch);
      for (let match = 0; match < count; match++) {
        if (!taker.take(match, at)) {
          // What is matched beyond a record that cannot be used is wasted.
          this.batch = FIRST_BATCH;
          return at;
        }
        at = this.endOf(match);
        learnt = 0;
      }
      this.batch = Math.min(MOST_MATCHES, 2 * batch);
      if (count === batch) continue;
      const tree = matcher.missedTree.value;
      if (tree < 0 || learnt++ > TREES || !taker.learn?.(tree, matcher.missedAt.value)) return at;
    }
  }

  /** Where a known part ends, or 0. It spoils the matches. */
  partEnd(tree: number, from: number): number {
    return this.matcher.matchRecords(tree, from, this.input.length, 1) && this.endOf(0);
  }

  endOf(match: number): number {
    return this.words[MATCHES / 4 + match * MATCH_WORDS + MATCH_END];
  }

  slotsOf(match: number): number {
    return (match * MATCH_WORDS) / 2;
  }

  /** -1 if the record has no part of that tree. */
  templateOf(match: number, tree: number): number {
    return this.words[MATCHES / 4 + match * MATCH_WORDS + MATCH_TEMPLATES + tree];
  }

  meaningOf(template: number): Meaning {
    return this.meanings[template];
  }

  /** False if a piece is the beginning of another, since the two could not be told apart. When the memory is full, it starts anew. */
  add(tree: number, from: number, to: number, holes: Hole[], meaning: Meaning): boolean {
    const mostWords = ((to - from) >> 2) + (holes.length + 1) * (PIECE_WORDS + FORK_WORDS + 8);
    if (4 * (this.used + mostWords) > MEMORY_BYTES) this.clear();
    let root = tree;
    let at = from;
    for (let index = 0; index <= holes.length; index++) {
      const hole = index < holes.length ? holes[index] : { from: to, to, kind: NO_HOLE, detail: 0 };
      const piece = this.pieceOf(root, at, hole);
      if (!piece) return false;
      root = piece + PIECE_NEXT;
      at = hole.to;
    }
    this.words[root] = this.meanings.push(meaning) - 1;
    return true;
  }

  clear(): void {
    this.words.fill(0, 0, TREES);
    this.used = NODES / 4;
    this.meanings = [];
  }

  /** Finds or adds a piece in the tree at `root`. 0 if it clashes with one that is there. */
  private pieceOf(root: number, from: number, hole: Hole): number {
    const { words, bytes, input } = this;
    if (!words[root]) return -(words[root] = -this.newPiece(from, hole));
    let link = words[root];
    while (link > 0) {
      const fork = link;
      link = words[this.linkAt(fork, from)];
      for (let any = fork + 1; !link; any++) link = words[any];
    }
    const nearest = -link;
    const length = hole.from - from;
    const shared = Math.min(length, words[nearest + PIECE_LENGTH]);
    const nearestBytes = 4 * (nearest + PIECE_WORDS);
    let at = 0;
    while (at < shared && input[from + at] === bytes[nearestBytes + at]) at++;
    if (at === shared) {
      const hasSameHole = hole.kind === words[nearest + PIECE_HOLE] && hole.detail === words[nearest + PIECE_DETAIL];
      return hasSameHole && length === words[nearest + PIECE_LENGTH] ? nearest : 0;
    }

    const other = bytes[nearestBytes + at];
    const place = 2 * at + ((other ^ input[from + at]) & 15 ? 0 : 1);
    let slot = root;
    while (words[slot] > 0 && words[words[slot]] < place) slot = this.linkAt(words[slot], from);
    if (words[slot] <= 0 || words[words[slot]] !== place) {
      const fork = this.allocate(FORK_WORDS);
      words[fork] = place;
      words[fork + 1 + nibbleOf(other, place)] = words[slot];
      words[slot] = fork;
    }
    return -(words[this.linkAt(words[slot], from)] = -this.newPiece(from, hole));
  }

  private linkAt(fork: number, from: number): number {
    const place = this.words[fork];
    return fork + 1 + nibbleOf(this.bytes[INPUT + from + (place >> 1)], place);
  }

  private newPiece(from: number, hole: Hole): number {
    const { words } = this;
    const length = hole.from - from;
    const piece = this.allocate(PIECE_WORDS + ((length + 3) >> 2));
    words[piece + PIECE_LENGTH] = length;
    words[piece + PIECE_HOLE] = hole.kind;
    words[piece + PIECE_DETAIL] = hole.detail;
    this.bytes.copyWithin(4 * (piece + PIECE_WORDS), INPUT + from, INPUT + hole.from);
    return piece;
  }

  private allocate(count: number): number {
    const first = this.used;
    this.used += count;
    for (let word = first; word < first + Math.min(count, FORK_WORDS); word++) this.words[word] = 0;
    return first;
  }
}
