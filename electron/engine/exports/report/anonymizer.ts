import { isIP } from 'node:net';
import { extname } from 'node:path';
import type { EventKind } from '../../../../shared/model/events';
import { familyOf } from '../../../../shared/model/families';
import { maskSecrets } from '../../../../shared/model/secrets';
import { compareText, plural } from '../../../../shared/model/text';
import { stepPatterns } from '../../queries/analysis/steps';

const WORD = String.raw`[\p{L}\p{N}_.+@%=~-]`;
const URL = String.raw`\b[a-z][a-z\d+]{1,15}://[^\s"'<>()]+`;
const ABSOLUTE = String.raw`(?<![\p{L}\p{N}_)>\]/*])(?:~[\w.-]*|\.{1,2})?/${WORD}+(?:/+${WORD}*)*|(?:\b[A-Za-z]:|\\)\\[^\s"'<>(),;]+`;
const QUOTED = String.raw`(?<=["'])(?:~?/|[A-Za-z]:\\)[^"'\n]+(?=["'])`;
/** Without an ending, `train/forward` is more often a marker's name. */
const RELATIVE = String.raw`(?<!${WORD})${WORD}+(?:[/\\]${WORD}+)+\.[A-Za-z]\w{0,7}\b`;
const [absolutePaths, allPaths] = [
  [URL, QUOTED, ABSOLUTE],
  [URL, QUOTED, ABSOLUTE, RELATIVE],
].map((some) => new RegExp(some.join('|'), 'gu'));
const ADDRESS = /(?<![\w.:])(?:\d{1,3}(?:\.\d{1,3}){3}(?![\w.]\w)|[\da-f]{1,4}(?::[\da-f]{0,4}){3,7}(?![\w:]))/gi;

const userSigns = [
  /[/\\](?:home\d?|users?|u)[/\\]+([\p{L}\p{N}_.-]+)/giu,
  /(?<![\w.-])([a-z][\w.-]*)@[a-z\d][\w.-]*/gi,
  /(?<![\w-])(?:--)?(?:user(?:name)?|logname)(?:=|: |(?<=--\w+) )([a-z][\w.-]*)/gi,
  /(?<!\S)~([a-z][\w.-]*)\//gi,
];
const hostSigns = [
  /(?<![\w.-])[a-z][\w.-]*@([a-z\d][\w.-]*[a-z\d])/gi,
  /(?<![\w-])(?:--)?(?:host(?:name)?|master[_-]addr|nodelist|rdzv[_-]endpoint)(?:=|: |(?<=--[\w-]+) )([a-z][\w.-]*[a-z\d])/gi,
];
/** A shorter name, such as `amd` or `root`, is also a part of other words. */
const LEAST_INSIDE_WORDS = 5;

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

/** Every text of a report passes through here. Without `known`, only the names of kernels and markers can change. */
export class Anonymizer {
  /** Kernel names that were kept although a host or a user is in them. */
  readonly tellingKernels = new Set<string>();
  private readonly known?: Known;
  private readonly replacesNames: boolean;
  private readonly words = new Map<string, string>();
  private readonly used = new Set<string>();
  private readonly wordPattern?: RegExp;
  private readonly prefixes = new Map<string, string>();
  private readonly renamed = new Map<string, string>();
  private readonly numbering = {
    host: new Numbering(),
    user: new Numbering(),
    path: new Numbering(),
    file: new Numbering(),
    kernel: new Numbering(),
    marker: new Numbering(),
  };

  constructor(known: Known | undefined, replacesNames: boolean) {
    this.known = known;
    this.replacesNames = replacesNames;
    if (!known) return;
    const [hosts, users] = [new Set([...known.hosts.toSorted(compareText), known.machine]), new Set(known.users)];
    for (const text of known.texts) {
      if (!/[/\\@=:]|--/.test(text)) continue;
      for (const [signs, found] of [
        [userSigns, users],
        [hostSigns, hosts],
      ] as const)
        for (const sign of signs) for (const [, name] of text.matchAll(sign)) found.add(name);
    }
    // Hosts and processes keep their order, by which passes are matched.
    for (const host of hosts) {
      const [whole, short] = [host.toLowerCase(), host.toLowerCase().split('.')[0]];
      this.learn(host, 'host');
      if (!isIP(host) && short && !this.words.has(short)) this.words.set(short, this.words.get(whole) ?? '');
    }
    for (const user of users) this.learn(user, 'user');
    for (const prefix of known.prefixes.toSorted(compareText))
      if (!/^\d*$/.test(prefix) && !this.prefixes.has(prefix)) this.prefixes.set(prefix, `p${this.prefixes.size + 1}`);
    const alternatives = [...this.words.keys()]
      .toSorted((a, b) => b.length - a.length)
      .map((word) => {
        const literal = word.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
        return word.length >= LEAST_INSIDE_WORDS
          ? `${literal}${/\d$/.test(word) ? '(?!\\d)' : ''}`
          : `(?<![a-z\\d])${literal}(?![a-z\\d])`;
      });
    this.wordPattern = alternatives.length ? new RegExp(alternatives.join('|'), 'gi') : undefined;
  }

  host<Name extends string | null>(host: Name): Name {
    return (host && this.replaced(host)) as Name;
  }

  text<Text extends string | null | undefined>(text: Text): Text {
    if (!this.known || !text) return text;
    return this.version(maskSecrets(text)).replace(ADDRESS, (address) =>
      isIP(address) ? this.replaced(address, 'host') : address,
    ) as Text;
  }

  /** A text in which four numbers with dots are no address. */
  version(text: string): string {
    const rest = this.known ? this.withoutPaths(text, allPaths) : text;
    return this.wordPattern ? rest.replace(this.wordPattern, (word) => this.replaced(word)) : rest;
  }

  /** The label of a GPU, a process or a track, whose numbers are no names. It can hold a file's prefix. */
  label(label: string): string {
    return label
      .split(/( · | \/ |process )/)
      .map((piece, index) => (index % 2 ? piece : (this.prefixes.get(piece) ?? this.text(piece))))
      .join('');
  }

  /** A text that can name the capture's files, and its kernels. */
  message(text: string): string {
    const named = (this.known?.files ?? [])
      .filter((file) => /[./]/.test(file) && text.includes(file))
      .map((file): [string, string] => [file, this.file(file)]);
    const replaced = [...named, ...[...this.renamed].filter(([name]) => name.length > 3 && text.includes(name))];
    return this.text(
      replaced.toSorted(([a], [b]) => b.length - a.length).reduce((result, [old, fresh]) => result.replaceAll(old, fresh), text),
    );
  }

  /** In a command, every word with a slash is a path. */
  command(command: string): string {
    return this.message(this.known ? this.withoutPaths(command, /[^\s="']*[/\\][^\s"']*/g) : command);
  }

  file<Name extends string | null | undefined>(file: Name): Name {
    return (this.known && file ? `file${this.numbering.file.of(file)}${this.endingOf(file)}` : file) as Name;
  }

  prefix(prefix: string): string {
    return this.prefixes.get(prefix) ?? prefix;
  }

  /** The names of API calls and copies are the runtime's, and say nothing of the program. */
  name(kind: EventKind, name: string): string {
    const isKernel = kind === 'kernel' || kind === 'wave';
    if (this.replacesNames && (isKernel || kind === 'marker' || kind === 'cpu' || kind === 'other')) {
      const type = isKernel ? 'kernel' : 'marker';
      // The analysis knows collectives and steps by their names.
      const step = stepPatterns.findIndex((pattern) => pattern.test(name));
      const head = isKernel
        ? `${familyOf(name) === 'collective' ? 'nccl_' : ''}kernel_`
        : step < 0
          ? 'marker_'
          : step
            ? 'step_'
            : 'ProfilerStep#';
      this.renamed.set(name, `${head}${this.numbering[type].of(name)}`);
      return this.renamed.get(name) ?? '';
    }
    if (!isKernel) return this.text(name);
    const kept = this.known ? this.withoutPaths(name, absolutePaths) : name;
    if (this.wordPattern && kept.search(this.wordPattern) >= 0) this.tellingKernels.add(kept);
    return kept;
  }

  /** In words. */
  removed(): string[] {
    return Object.entries(this.numbering).flatMap(([type, { numbers }]) => {
      const count =
        type === 'host' || type === 'user' ? [...this.used].filter((name) => name.startsWith(type)).length : numbers.size;
      return count ? [plural(count, type === 'path' ? type : `${type} name`)] : [];
    });
  }

  private replaced(name: string, type?: 'host'): string {
    if (type) this.learn(name, type);
    const fresh = this.words.get(name.toLowerCase());
    if (fresh) this.used.add(fresh);
    return fresh ?? name;
  }

  private learn(name: string, type: 'host' | 'user'): void {
    if (name && !this.words.has(name.toLowerCase()))
      this.words.set(name.toLowerCase(), `${type}${this.numbering[type].of(name)}`);
  }

  private endingOf(path: string): string {
    return (
      /^\.(csv|db|json|gz|txt|log|yaml|pftrace|rgp|att|rpd|py|sh|so|c|cc|cpp|cu|h|hpp|hip|f90)$/i.exec(extname(path))?.[0] ?? ''
    );
  }

  private withoutPaths(text: string, pattern: RegExp): string {
    return /[/\\]/.test(text)
      ? text.replace(pattern, (found) => {
          const path = found.replace(/\.$/, '');
          return `path${this.numbering.path.of(path)}${this.endingOf(path)}${found.slice(path.length)}`;
        })
      : text;
  }
}
