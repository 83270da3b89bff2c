// The one gate for recorded commands. A command line can hold a credential anywhere, so only its outline is ever kept or shown.
import { maskSecrets } from '../base/secrets';

/** A command's program, scripts, option names and small numbers. It holds nothing that a shell would act on. */
export type Outline = string & { readonly checked: 'for secrets' };

export const LEFT_OUT = '…';
const MOST_WORDS = 200;

/** A quoted stretch is part of one word, whatever it holds. */
const WORD = /(?:"[^"]*"?|'[^']*'?|\\.?|[^\s"'\\])+/gs;
const PATH = /^[\w./+~-]{1,300}$/;
const SCRIPT = /^[\w./+~-]{1,300}\.(py|sh)$/;
const KNOWN_PROGRAM = /^([\w./+-]*\/)?(env|python[\d.]*|(ba)?sh|torchrun|mpirun|mpiexec|srun|numactl|vllm|rocprof(v[23])?)$/;
const OPTION = /^(--?|-[a-z]|--[a-z][\w-]{0,40})$/i;
const NAMED_VALUE = /^(--[a-z][\w-]{0,40}|[a-z_]\w{0,40})=(.*)$/is;
const NUMBER = /^\d{1,8}$/;
/** After these, even a number can be a password. */
const GUARDED_OPTION = /^-[pP]$|(^|[-_])(pw|pwd|pass|pin|otp|code)($|[-_])/i;

const PROFILER = /^([\w./+-]*\/)?rocprofv3$/;
/** The options of rocprofv3 whose values are files, folders, formats and counters. */
const PROFILER_OPTION = /^(-[AEido]|--(pmc|agent-index|input|extra-counters|output-(format|directory|file)))$/;
const PROFILER_VALUE = /^[\w./:,%+-]{1,300}$/;

function outlineWord(word: string, previous: string): string {
  if (OPTION.test(word)) return word;
  const [, name, value] = NAMED_VALUE.exec(word) ?? [];
  if (name) return name.startsWith('--') && NUMBER.test(value) && !GUARDED_OPTION.test(name) ? word : `${name}=${LEFT_OUT}`;
  if (OPTION.test(previous) && GUARDED_OPTION.test(previous)) return LEFT_OUT;
  return NUMBER.test(word) || SCRIPT.test(word) || KNOWN_PROGRAM.test(word) ? word : LEFT_OUT;
}

function outlineProgram(words: string[]): string[] {
  const firstPlain = words.findIndex((word) => !word.includes('=') && word !== 'env');
  // Logs drop quotes, so a bare word after `NAME=value` can be the rest of that value.
  const isProgram = (word: string, index: number): boolean =>
    index === firstPlain && PATH.test(word) && (index === 0 || word.startsWith('./'));
  return words.map((word, index) => (isProgram(word, index) ? word : outlineWord(word, words[index - 1] ?? '')));
}

function outlineProfiler([profiler, ...words]: string[]): string[] {
  let option = '';
  const kept = words.map((word) => {
    if (word.startsWith('-')) option = word;
    return PROFILER_OPTION.test(option) && PROFILER_VALUE.test(word) ? word : outlineWord(word, option);
  });
  return [profiler, ...kept];
}

/** Where the profiled program begins among a command's words. */
function programStart(words: string[]): number {
  return PROFILER.test(words[0] ?? '') ? words.indexOf('--') + 1 : 0;
}

/** An outline comes through unchanged. */
export function outlineCommand(command: string): Outline {
  const words = (maskSecrets(command).match(WORD) ?? []).slice(0, MOST_WORDS);
  const start = programStart(words);
  const kept = [...(start ? outlineProfiler(words.slice(0, start)) : []), ...outlineProgram(words.slice(start))];
  return kept.filter((word, index) => word !== LEFT_OUT || kept[index - 1] !== LEFT_OUT).join(' ') as Outline;
}

/** The profiled program, without a rocprofv3 line in front of it. */
export function programOf(outline: Outline): Outline {
  const words = outline.split(' ');
  return words.slice(programStart(words)).join(' ') as Outline;
}

/** The file that a rocprofv3 line gives with `-E`. */
export function extraFileOf(outline: Outline): string | undefined {
  const words = outline.split(' ');
  const at = words.slice(0, programStart(words)).findIndex((word) => word === '-E' || word === '--extra-counters');
  return at < 0 ? undefined : words[at + 1];
}

const COMMAND_KEY = /(^|[^a-z])(cmd|command|cmd.?line|command.?line|argv)$/i;

/** The value of an event's argument, which some writers fill with their command line. */
export function outlineArgument(key: string, value: string): string {
  return COMMAND_KEY.test(key) ? outlineCommand(value) : value;
}

/** Some writers name a process after its whole command line. */
export function outlineProcessName(name: string): string {
  return /\s--?[a-z]|\w=|\.(py|sh)\s|^\.{0,2}\/\S+\s/i.test(name) ? outlineCommand(name) : name;
}
