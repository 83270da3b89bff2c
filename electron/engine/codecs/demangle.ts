import { readFileSync } from 'node:fs';
import * as glue from 'gecko-profiler-demangle/index_bg.js';
import { LRUCache } from 'lru-cache';
import { textMatcher } from '../../../shared/base/text';
import { kernelLabels } from '../../../shared/model/labels';

const MOST_MANGLED_LENGTH = 1 << 16;
const MOST_READABLE_LENGTH = 1 << 17;
const MOST_COMPARED_NAMES = 5000;
const DESCRIPTOR_ENDING = /( \[clone \.kd\]| \(\.kd\)|\.kd)$/;
const recent = new LRUCache<string, string>({
  maxSize: 32 << 20,
  sizeCalculation: (readable, name) => readable.length + name.length,
});
let compiled: WebAssembly.Module | undefined;
let isReady = false;
let programPath = '';

/** Says where the demangler is. It is loaded when the first mangled name comes. */
export function locateDemangler(path: string): void {
  programPath = path;
}

function demangled(symbol: string): string {
  try {
    compiled ??= new WebAssembly.Module(readFileSync(programPath));
    if (!isReady) {
      const { exports } = new WebAssembly.Instance(compiled, { './index_bg.js': glue });
      glue.__wbg_set_wasm(exports);
      (exports.__wbindgen_start as () => void)();
      isReady = true;
    }
    const whole = glue.demangle_any(symbol);
    // What it cannot demangle comes back without its underscore.
    return whole === symbol.slice(1) ? symbol : whole;
  } catch {
    // A name that overflows its stack leaves the instance unusable.
    isReady = false;
    return symbol;
  }
}

/** The function's own name, from the length-prefixed words at the start of a symbol. */
function functionName(symbol: string): string | undefined {
  const words: string[] = [];
  let rest = symbol.replace(/^_ZL?(N[rVK]*[RO]?)?/, '');
  for (let match = /^L?(\d+)/.exec(rest); match; match = symbol.startsWith('_ZN') ? /^L?(\d+)/.exec(rest) : null) {
    const end = match[0].length + Number(match[1]);
    words.push(rest.slice(match[0].length, end).replace(/^_GLOBAL__N.*/, '(anonymous namespace)'));
    rest = rest.slice(end);
  }
  return words.length ? `${words.join('::')}${rest.startsWith('I') ? '<…>' : ''}(…)` : undefined;
}

/** A name as people read it: demangled or, failing that, its function's name. */
export function readableName(name: string): string {
  if (!name.startsWith('_Z')) return name;
  const known = recent.get(name);
  if (known !== undefined) return known;
  const symbol = name.replace(DESCRIPTOR_ENDING, '');
  const whole = symbol.length < MOST_MANGLED_LENGTH ? demangled(symbol) : symbol;
  const readable = whole !== symbol && whole.length < MOST_READABLE_LENGTH ? whole : (functionName(symbol) ?? name);
  recent.set(name, readable);
  return readable;
}

/** Equal for the spellings that profilers and their versions give one kernel. */
export function spellingFreeName(name: string): string {
  const readable = readableName(name);
  // A symbol that could not be demangled whole has lost what tells it from its overloads.
  return (readable.endsWith('(…)') ? name : readable).replace(DESCRIPTOR_ENDING, '').replaceAll(' ', '');
}

/** Either form of a name can be searched for. */
export function nameMatcher(wanted: string): (name: string) => boolean {
  const matches = textMatcher(wanted);
  return (name) => matches(name) || (name.startsWith('_Z') && matches(readableName(name)));
}

export interface Labels {
  get(name: string): string | undefined;
}

/** Labels that tell the names apart or, if there are too many to compare, that are made from each name alone. */
export function readableLabels(names: string[]): Labels {
  const distinct = new Set<string>();
  for (const name of names) if (distinct.add(name).size > MOST_COMPARED_NAMES) break;
  if (distinct.size <= MOST_COMPARED_NAMES) return kernelLabels(distinct, readableName);
  const made = new LRUCache<string, string>({
    max: 10_000,
    memoMethod: (name) => kernelLabels([name], readableName).get(name) ?? '',
  });
  return { get: (name) => made.memo(name) };
}
