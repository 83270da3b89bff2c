// Finds paths, file names and hosts in free text. Words joined by slashes or dots are taken for private unless they are known not to be.

export type PrivateKind = 'path' | 'file' | 'host';

const wordSet = (words: string): Set<string> => new Set(words.split(' '));

const fileEndings = wordSet(
  'arrow att bin c cc cfg ckpt co conf cpp csv cu cuh dat data db f90 gguf gz h h5 hdf5 hip hpp hsaco ini ipynb jl jpg js json jsonl ' +
    'log md npy npz o onnx out parquet pb pftrace pickle pkl png pt pth py pyc rgp rpd rs safetensors sh so tar tfrecord toml tsv txt xlsx xml yaml yml zip zst',
);
/** These say only what kind of file it was, so they stay on its stand-in. */
const keptEndings = wordSet('csv db json gz txt log yaml pftrace rgp att rpd py sh so c cc cpp cu h hpp hip f90');
const domains = wordSet('com org net edu gov mil io ai dev cloud local localdomain internal lan corp cluster example');
const frameworks = wordSet('torch aten nn prims autograd optimizer model module self jax triton c10d numpy');
const methods = wordSet('forward backward step apply call __call__ zero_grad default');
const commonWords = wordSet(
  'train training eval val validation test forward backward fwd bwd step epoch batch iteration optimizer loss data load save read write ' +
    'send recv prefill decode attention attn mlp layer compute copy input output in out on off and or b kb mb gb tb s ms us i o n a',
);
/** The profilers name these themselves, and messages speak of them. */
const standardFiles = wordSet('./app sysinfo.csv roofline.csv pmc_perf.csv timestamps.csv agent_info.csv counter_defs.yaml');
const STAND_IN = /^(path|file)\d+\.\w+$/;
const VERSION = /^v?\d+\.(\d|x$)/;
/** What compilers put after a kernel's name. */
const SYMBOL_SUFFIXES = /(\.(kd|cold|clone|omp_outlined\w*|(intern|llvm|part|isra|constprop)\.\w+|\d+))+$/;

const LETTER = String.raw`[\p{L}\p{N}_+%~-]`;
const WORD = String.raw`${LETTER}+(?:\.+${LETTER}+)*`;
const URL = String.raw`\b[a-z][a-z\d+]{1,15}://[^\s"'<>()]+`;
const QUOTED = String.raw`(?<=["'])(?:~?/|[A-Za-z]:\\)[^"'\n]+(?=["'])`;
/** A frame of a Python stack, such as `my project/run.py(4)`. */
const FRAME = String.raw`(?<=^|[;\n]|["'\[])[^\s;"'()\[][^;\n"'()\[]{0,1000}?\.[A-Za-z]\w*(?=\(\d+\))`;
const ABSOLUTE = String.raw`(?<![\p{L}\p{N}_)>\]/*])(?:~[\w.-]*|\.{1,2})?/(?=\.*${LETTER})|(?:\b[A-Za-z]:|\\)\\(?=${LETTER})`;
const JOINED = String.raw`(?<!${LETTER})${WORD}(?:[/\\]+\.*${WORD})*`;
const CANDIDATE = new RegExp(`(?<whole>${URL}|${QUOTED})|(?<frame>${FRAME})|(?<absolute>${ABSOLUTE})|${JOINED}`, 'gu');

const NO_PART_OF_A_PATH = /["'`<>|;\n]|[,:] |::/;
const FILE_ENDING = /(?<=\S)\.[a-z]\w{0,11}(?![\w/\\-]|\.\w)/i;
/** In prose, a path goes on past a space only if one of the next three words has a slash or an ending inside it. */
const PATH_IN_PROSE = /^\S+(?:(?: [^\s/\\]+){0,2} [^\s/\\]+(?:[/\\]|\.[a-z])\S*)*/i;
const MOST_PATH_LENGTH = 4096;

function endingOf(name: string): string {
  return /\.(\w+)$/.exec(name)?.[1].toLowerCase() ?? '';
}

/** The ending that a file's stand-in gets, with its dot. */
export function keptEndingOf(name: string): string {
  return keptEndings.has(endingOf(name)) ? name.slice(name.lastIndexOf('.')) : '';
}

export function isCommonWord(word: string): boolean {
  return commonWords.has(word.toLowerCase()) || frameworks.has(word.toLowerCase()) || /^[\d.]+$/.test(word);
}

/** Whether words with dots are a host's name. `hasPort` is whether a colon and a number follow. */
export function isHostName(name: string, hasPort: boolean): boolean {
  const ending = endingOf(name);
  return domains.has(ending) || (hasPort && /^[a-z]/.test(ending) && !fileEndings.has(ending));
}

function kindOfJoined(joined: string, hasPort: boolean): PrivateKind | undefined {
  if (/[/\\]/.test(joined)) return joined.split(/[/\\]+/).every(isCommonWord) ? undefined : 'path';
  const name = joined.replace(SYMBOL_SUFFIXES, '');
  if (!name.includes('.') || STAND_IN.test(name) || standardFiles.has(name)) return undefined;
  if (fileEndings.has(endingOf(name))) return 'file';
  if (isHostName(name, hasPort)) return 'host';
  const isCode = frameworks.has(name.split('.')[0].toLowerCase()) || methods.has(endingOf(name));
  return isCode || VERSION.test(name) ? undefined : 'file';
}

/** A folder's name can hold spaces, so a path ends only with a file's ending or a sign that no path has. */
function pathAt(text: string, start: number, isProse: boolean): string {
  const [rest] = text.slice(start, start + MOST_PATH_LENGTH).split(NO_PART_OF_A_PATH, 1);
  const longest = isProse ? (PATH_IN_PROSE.exec(rest)?.[0] ?? rest) : rest;
  const ending = FILE_ENDING.exec(longest);
  return ending ? longest.slice(0, ending.index + ending[0].length) : longest.replace(/[\s.,:)\]}]+$/, '');
}

/** `isProse` keeps the words after a path, which in a name or an argument may well be part of it. */
export function replacePrivate(text: string, isProse: boolean, replace: (kind: PrivateKind, found: string) => string): string {
  if (!/[./\\]/.test(text)) return text;
  let result = '';
  let end = 0;
  CANDIDATE.lastIndex = 0;
  for (let match = CANDIDATE.exec(text); match; match = CANDIDATE.exec(text)) {
    const { whole, frame, absolute } = match.groups as Partial<Record<string, string>>;
    const hasPort = /^:\d{2,5}\b/.test(text.slice(CANDIDATE.lastIndex, CANDIDATE.lastIndex + 7));
    const kind = (whole ?? frame ?? absolute) ? 'path' : kindOfJoined(match[0], hasPort);
    if (!kind) continue;
    const isOpenEnded = kind === 'path' && !whole && !frame;
    const found = isOpenEnded ? pathAt(text, match.index, isProse) || match[0] : match[0].replace(/\.$/, '');
    CANDIDATE.lastIndex = match.index + found.length;
    if (standardFiles.has(found) || STAND_IN.test(found)) continue;
    result += text.slice(end, match.index) + replace(kind, found);
    end = CANDIDATE.lastIndex;
  }
  return result + text.slice(end);
}
