import { basename, dirname, sep } from 'node:path';

const outputName = new RegExp(
  '^(?:(.*)_)??(kernel_trace|[a-z]+_api_trace|regions_trace|memory_copy_trace|memory_allocation_trace|scratch_memory_trace|' +
    'counter_collection(?:_trace)?|agent_info|(?:kernel|domain|[a-z]+_api|memory_[a-z]+|scratch_memory)_stats|results)(.*)$',
  'i',
);

export interface OutputName {
  folder: string;
  /** With the folder, this names a process. */
  prefix: string;
  /** Such as `kernel_trace`; absent if the file is not named the way rocprofv3 names them. */
  kind?: string;
}

export function parseOutputName(path: string): OutputName {
  const stem = basename(path)
    .replace(/\.gz$/i, '')
    .replace(/\.[a-z0-9]+$/i, '');
  const match = outputName.exec(stem);
  // What follows the kind, such as the " (1)" of a second download, tells sets of files apart just as the prefix does.
  return match
    ? { folder: dirname(path), prefix: (match[1] ?? '') + match[3], kind: match[2].toLowerCase() }
    : { folder: dirname(path), prefix: stem };
}

/** The counter pass that a folder lies in, and the folder that holds all the passes. */
export function passOf(folder: string): { root: string; pass: number } | undefined {
  const parts = folder.split(sep);
  const at = parts.findLastIndex((part) => /^(pmc|pass)_\d+$/i.test(part));
  return at < 0 ? undefined : { root: parts.slice(0, at).join(sep), pass: Number(parts[at].split('_')[1]) };
}
