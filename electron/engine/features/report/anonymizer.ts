import { isIP } from 'node:net';
import { maskSecrets } from '../../../../shared/base/secrets';
import { compareText, plural } from '../../../../shared/base/text';
import { outlineCommand, programOf, type Outline } from '../../../../shared/model/commandOutline';
import type { EventKind } from '../../../../shared/model/events';
import { classifyKernel, stepTests, type NameRule } from '../../../../shared/model/nameRules';
import { ANY_PROGRAM } from '../../../../shared/model/recording';
import { namesIn } from './knownNames';
import { isCommonWord, keptEndingOf, replacePrivate, type PrivateKind } from './privateWords';

const ADDRESS = /(?<![\w.:])(?:\d{1,3}(?:\.\d{1,3}){3}(?![\w.]\w)|[\da-f]{1,4}(?::[\da-f]{0,4}){3,7}(?![\w:]))/gi;
/** A shorter name, such as `amd`, is also a part of other words. */
const LEAST_INSIDE_WORDS = 5;
/** Every machine has these, and `root` is also a part of kernels' names. */
const EVERYONES_NAMES = new Set(['root', 'localhost']);
const PROFILERS_PASS = /^(pass \d+|the run|timestamps|pmc_perf(_\d+)?|SQC?_[A-Z_]+)$/;

type NameType = 'kernel' | 'marker' | 'curve' | 'track' | 'thread' | 'process';

/** The same text always gets the same number. */
class Numbering {
  readonly numbers = new Map<string, number>();

  of(text: string): number {
    if (!this.numbers.has(text)) this.numbers.set(text, this.numbers.size + 1);
    return this.numbers.get(text) ?? 0;
  }
}

export interface Known {
  hosts: string[];
  /** The host that the report is made on. */
  machine: string;
  users: string[];
  files: string[];
  prefixes: string[];
  /** Any other text, which may reveal more hosts and users. */
  texts: Iterable<string>;
}

function patternOf(word: string): string {
  const literal = word.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
  if (word.length < LEAST_INSIDE_WORDS) return `(?<![a-z\\d])${literal}(?![a-z\\d])`;
  return /\d$/.test(word) ? `${literal}(?!\\d)` : literal;
}

/** The analysis knows collectives and steps by their names, so their stand-ins begin alike. */
function standInHead(rules: NameRule[], type: NameType, name: string): string {
  if (type === 'kernel' && classifyKernel(rules, name).family === 'collective') return 'nccl_kernel_';
  const step = type === 'marker' ? stepTests(rules).findIndex((isStep) => isStep(name)) : -1;
  if (step < 0) return `${type}_`;
  return step ? 'step_' : 'ProfilerStep#';
}

/** Every text of a report passes through here. Without `known`, hosts, users and paths stay. */
export class Anonymizer {
  private readonly known?: Known;
  private readonly rules: NameRule[];
  private readonly replacesNames: boolean;
  /** The stand-ins of hosts and users, by their names in lower case. */
  private readonly words = new Map<string, string>();
  private readonly used = new Set<string>();
  private readonly wordPattern?: RegExp;
  private readonly prefixes = new Map<string, string>();
  /** The names and commands that were replaced, for the texts that quote them. */
  private readonly renamed = new Map<string, string>();
  private readonly numberings = new Map<PrivateKind | NameType | 'user' | 'pass', Numbering>(
    (['host', 'user', 'path', 'file'] as const).map((type) => [type, new Numbering()]),
  );

  constructor(known: Known | undefined, replacesNames: boolean, rules: NameRule[] = []) {
    this.rules = rules;
    this.known = known;
    this.replacesNames = replacesNames;
    if (!known) return;
    const revealed = namesIn(known.texts);
    // Hosts and processes keep their order, by which passes are matched.
    for (const host of [...known.hosts.toSorted(compareText), known.machine, ...revealed.hosts]) {
      this.learn(host, 'host');
      const short = host.toLowerCase().split('.')[0];
      const isTelling =
        known.hosts.includes(host) || /\d/.test(short) || (short.length >= LEAST_INSIDE_WORDS && !isCommonWord(short));
      const standIn = this.words.get(host.toLowerCase());
      if (standIn && isTelling && !isIP(host) && short && !this.words.has(short)) this.words.set(short, standIn);
    }
    for (const user of [...known.users, ...revealed.users]) this.learn(user, 'user');
    for (const prefix of known.prefixes.toSorted(compareText))
      if (!/^\d*$/.test(prefix) && !this.prefixes.has(prefix)) this.prefixes.set(prefix, `p${this.prefixes.size + 1}`);
    const longestFirst = [...this.words.keys()].toSorted((a, b) => b.length - a.length);
    this.wordPattern = longestFirst.length ? new RegExp(longestFirst.map(patternOf).join('|'), 'gi') : undefined;
  }

  host<Name extends string | null>(host: Name): Name {
    return (host && this.standInOf(host)) as Name;
  }

  /** A name or an argument. */
  text<Text extends string | null | undefined>(text: Text): Text {
    return (this.known && text ? this.withoutPrivate(this.withoutAddresses(maskSecrets(text)), false) : text) as Text;
  }

  /** A text in which four numbers with dots are no address. */
  version(text: string): string {
    return this.withoutPrivate(text, true);
  }

  /** The label of a GPU, a process or a track, whose numbers are no names. It can hold a file's prefix. */
  label(label: string): string {
    return this.withoutRenamed(label, [])
      .split(/( · | \/ |process )/)
      .map((piece, index) => (index % 2 ? piece : (this.prefixes.get(piece) ?? this.text(piece))))
      .join('');
  }

  /** Sentences, which can name the capture's files, kernels and commands. */
  message(text: string): string {
    const files = (this.known?.files ?? []).filter((file) => /[./]/.test(file) && text.includes(file));
    const renamed = this.withoutRenamed(text, files);
    return this.known ? this.withoutPrivate(this.withoutAddresses(maskSecrets(renamed)), true) : renamed;
  }

  /** Nothing if names are replaced and the command is only the program. Call it before any message that quotes the program. */
  command(command: string): Outline | undefined {
    const outline = outlineCommand(command);
    const program = programOf(outline);
    const profilerWords = outline.slice(0, outline.length - program.length);
    const shownProgram = this.replacesNames ? ANY_PROGRAM : this.commandWords(program);
    this.renamed.set(`-- ${program}`, `-- ${shownProgram}`);
    return this.replacesNames && !profilerWords ? undefined : outlineCommand(this.commandWords(profilerWords) + shownProgram);
  }

  /** A pass is named after its input file. Call it before any message that names the pass. */
  pass<Name extends string | undefined>(name: Name): Name {
    if (!this.known || !name || PROFILERS_PASS.test(name)) return name;
    this.renamed.set(name, `pass_${this.numberOf('pass', name)}`);
    return this.renamed.get(name) as Name;
  }

  file<Name extends string | null | undefined>(file: Name): Name {
    return (this.known && file ? this.numbered('file', file) : file) as Name;
  }

  prefix(prefix: string): string {
    return this.prefixes.get(prefix) ?? prefix;
  }

  /** The names of API calls and copies are the runtime's, and say nothing of the program. */
  name(kind: EventKind, name: string): string {
    if (kind === 'marker' || kind === 'cpu' || kind === 'other') return this.programName('marker', name);
    if (kind !== 'kernel' && kind !== 'wave') return this.text(name);
    // Masking could make one name of two, and a symbol holds no credential.
    return this.replacesNames ? this.programName('kernel', name) : this.withoutPrivate(this.withoutAddresses(name), false);
  }

  /** A name that the profiled program chose. */
  programName<Name extends string | undefined>(type: NameType, name: Name): Name {
    if (!this.replacesNames || name === undefined) return this.text(name);
    this.renamed.set(name, `${standInHead(this.rules, type, name)}${this.numberOf(type, name)}`);
    return this.renamed.get(name) as Name;
  }

  /** In words. */
  removed(): string[] {
    return [...this.numberings].flatMap(([type, { numbers }]) => {
      const isWord = type === 'host' || type === 'user';
      const count = isWord ? [...this.used].filter((name) => name.startsWith(type)).length : numbers.size;
      return count ? [plural(count, type === 'path' ? type : `${type} name`)] : [];
    });
  }

  /** In a command, every word with a slash is a path, and so are a program and the value of an option for a file. */
  private commandWords(words: string): string {
    if (!this.known) return words;
    const isPath = (word: string, index: number, all: string[]): boolean =>
      /^-[Eido]$|^--(input|extra-counters|output-(directory|file))$/.test(all[index - 1] ?? '')
        ? /^\D/.test(word)
        : /[./]/.test(word) || !index;
    const isPublic = (word: string): boolean => /^(|…|.*=…|-.*|\.\/app|env|python[\d.]*|bash|rocprofv3)$/.test(word);
    return words
      .split(' ')
      .map((word, index, all) => (!isPublic(word) && isPath(word, index, all) ? this.numbered('path', word) : word))
      .join(' ');
  }

  private withoutRenamed(text: string, files: string[]): string {
    const names = [...this.renamed].filter(([name]) => name.length > 3 && text.includes(name));
    return [...files.map((file) => [file, this.file(file)]), ...names]
      .toSorted(([a], [b]) => b.length - a.length)
      .reduce((result, [old, fresh]) => result.replaceAll(old, fresh), text);
  }

  private withoutAddresses(text: string): string {
    return this.known ? text.replace(ADDRESS, (address) => (isIP(address) ? this.numbered('host', address) : address)) : text;
  }

  private withoutPrivate(text: string, isProse: boolean): string {
    if (!this.known) return text;
    const rest = replacePrivate(text, isProse, (kind, found) => this.numbered(kind, found));
    return this.wordPattern ? rest.replace(this.wordPattern, (word) => this.standInOf(word)) : rest;
  }

  private numbered(kind: PrivateKind, found: string): string {
    if (kind === 'host') this.learn(found, kind);
    return this.words.has(found.toLowerCase())
      ? this.standInOf(found)
      : `${kind}${this.numberOf(kind, found)}${keptEndingOf(found)}`;
  }

  private standInOf(name: string): string {
    const fresh = this.words.get(name.toLowerCase());
    if (fresh) this.used.add(fresh);
    return fresh ?? name;
  }

  private learn(name: string, type: 'host' | 'user'): void {
    const word = name.toLowerCase();
    if (word && !this.words.has(word) && !EVERYONES_NAMES.has(word)) this.words.set(word, `${type}${this.numberOf(type, name)}`);
  }

  private numberOf(type: PrivateKind | NameType | 'user' | 'pass', text: string): number {
    const numbering = this.numberings.get(type) ?? new Numbering();
    this.numberings.set(type, numbering);
    return numbering.of(text);
  }
}
