import { group } from 'd3-array';
import { cutEnd, cutMiddle, printable } from '../base/text';

export const LABEL_LENGTH = 40;
/** Names whose functions begin alike for this long would look alike once cut. */
const SIBLING_PREFIX = 20;
const LEAST_HEAD = 12;
/** Bounds the work on a name of megabytes. Names that differ only later are numbered. */
const LONGEST_NAME = 20_000;

const PLAIN_WORD =
  /^(void|bool|char|short|int|long|unsigned|float|double|const|operator|lambda|_*half|Half|\w*[bB][fF]loat16)\**$/;

interface Parsed {
  name: string;
  functionName: string;
  /** The function with its template arguments. */
  simple: string;
  tokens: string[];
  /** The tokens that tell it from its siblings. */
  picked: string[];
}

function withoutArguments(text: string): string {
  if (!text.endsWith(')')) return text;
  let depth = 0;
  for (let at = text.length - 1; at > 0; at--) {
    if (text[at] === ')') depth++;
    else if (text[at] === '(' && --depth === 0) return text.slice(0, at);
  }
  return text;
}

function parse(name: string, readable: string): Parsed {
  const whole = printable(readable.slice(0, LONGEST_NAME))
    .replace(/( \[clone [^\]]*\]| \(\.kd\)|\.kd)$/, '')
    .replace(/^void /, '')
    .replaceAll('(anonymous namespace)::', '');
  const bare = whole.replace(/\b\w+::/g, '');
  const simple = withoutArguments(bare).trim() || whole;
  const functionName = simple.split('<', 1)[0] || simple;
  const rest = bare.slice(functionName.length).match(/#?\w+\**/g) ?? [];
  const namespaces = whole.split(/[<(]/, 1)[0].split('::').slice(0, -1);
  return { name, functionName, simple, tokens: [...functionName.split('_'), ...rest, ...namespaces], picked: [] };
}

/** The token that the fewest siblings share, or none if all of them have all of this one's. Telling words beat plain ones, and those beat numbers. */
function rarestToken({ tokens }: Parsed, holders: Map<string, number>, siblings: number): string | undefined {
  let best: string | undefined;
  let bestScore = Infinity;
  for (const token of tokens) {
    const count = holders.get(token) ?? 0;
    const dullness = /^[#\d]/.test(token) ? 2 : Number(PLAIN_WORD.test(token));
    const score = count + dullness * siblings - Math.min(token.length, 99) / 100;
    if (count < siblings && score < bestScore) {
      best = token;
      bestScore = score;
    }
  }
  return best;
}

function pickTokens(siblings: Parsed[], depth = 0): void {
  if (siblings.length < 2 || depth > 3) return;
  const holders = new Map<string, number>();
  for (const { tokens } of siblings) for (const token of new Set(tokens)) holders.set(token, (holders.get(token) ?? 0) + 1);
  let parts = group(siblings, (sibling) => rarestToken(sibling, holders, siblings.length));
  if (parts.size === 1) {
    // The same tokens in another order, such as <64, 128> and <128, 64>.
    const at = siblings[0].tokens.findIndex((token, index) => siblings.some(({ tokens }) => tokens[index] !== token));
    parts = group(siblings, ({ tokens }): string | undefined => tokens[at]);
    if (parts.size === 1) return;
  }
  for (const [token, members] of parts) {
    if (token) for (const member of members) member.picked.push(token);
    pickTokens(members, depth + 1);
  }
}

/** Shortens the longest tokens until all of them fit. */
function fitTokens(tokens: string[], length: number): string {
  const cutTo = (most: number): string => tokens.map((token) => (/\d$/.test(token) ? cutMiddle : cutEnd)(token, most)).join(',');
  let most = length;
  while (most > 1 && cutTo(most).length > length) most--;
  return cutTo(most);
}

function compose({ functionName, simple, tokens, picked }: Parsed): string {
  const ordered = picked.toSorted((a, b) => tokens.indexOf(a) - tokens.indexOf(b));
  const visible = functionName.slice(0, functionName.length <= LABEL_LENGTH ? undefined : LEAST_HEAD).split('_');
  const needed = ordered.filter((token) => !visible.includes(token));
  if (!needed.length) return ordered.length ? cutMiddle(functionName, LABEL_LENGTH) : cutEnd(simple, LABEL_LENGTH);
  const inner = fitTokens(needed, LABEL_LENGTH - Math.min(LEAST_HEAD, functionName.length) - 3);
  if (`${functionName}<…${inner}>`.length <= LABEL_LENGTH) return `${functionName}<…${inner}>`;
  const tail = simple === functionName && functionName.length > LABEL_LENGTH ? inner : `<${inner}>`;
  return `${functionName.slice(0, LABEL_LENGTH - tail.length - 1)}…${tail}`;
}

/** A short label for each kernel name. No two are the same, and none is longer than `LABEL_LENGTH`. */
export function kernelLabels(names: Iterable<string>, readable = (name: string): string => name): Map<string, string> {
  const labels = new Map<string, string>();
  const uses = new Map<string, number>();
  const parsed = [...new Set(names)].toSorted().map((name) => parse(name, readable(name)));
  for (const siblings of group(parsed, ({ functionName }) => functionName.slice(0, SIBLING_PREFIX)).values()) {
    const twins = group(siblings, ({ simple }) => simple);
    const unclear = new Set(siblings.filter(({ simple }) => simple.length > LABEL_LENGTH || twins.get(simple)?.length !== 1));
    if (unclear.size) pickTokens(siblings);
    for (const sibling of siblings) {
      const wanted = unclear.has(sibling) ? compose(sibling) : sibling.simple;
      let label = wanted;
      while (uses.has(label)) {
        const number = (uses.get(wanted) ?? 1) + 1;
        uses.set(wanted, number);
        label = `${cutMiddle(wanted, LABEL_LENGTH - ` #${number}`.length)} #${number}`;
      }
      uses.set(label, 1);
      labels.set(sibling.name, label);
    }
  }
  return labels;
}

/** The label of a call, a marker or a copy, whose name is already meant for people. */
export function plainLabel(name: string): string {
  return printable(cutEnd(name, 120));
}
