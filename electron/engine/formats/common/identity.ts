// What a file's path says of its process. Whatever the file itself states (`ProcessRecord`) beats it.
import { basename, dirname } from 'node:path';
import { isPassFolder, isRequestFolder, parseOutputName, passOf, rankInPath } from './fileNames';

export interface FilePlace {
  path: string;
  /** The path as it is shown: relative to `root`. */
  name: string;
  /** The folder that was opened. */
  root: string;
}

/** A file's place among the passes of a rocprof-compute workload. */
export interface WorkloadPass {
  name: string;
  /** Passes are sorted by it, and the first gives the timeline. */
  order: string;
  /** Whether it holds all the passes side by side. */
  isJoined: boolean;
  /** Whether its name alone shows that it is a pass. */
  isNamedAsPass: boolean;
  /** Whether it has just the name that the tool gave it, and so is no copy. */
  isOriginal: boolean;
}

/** The process that a wave trace is shown as. */
export interface WaveOrigin {
  prefix: string;
  host?: string;
  /** In the prefix's place, if there is none and no other trace joins it. */
  loneName?: string;
  /** Whether its run is called after its file, and not after its folder. */
  isNamedAfterFile?: boolean;
  /** Where the kernel trace with the same dispatch lies. Without a prefix, it is the only one in that folder or just below it. */
  launcher?: { folder: string; prefix?: string };
}

export interface PathIdentity {
  /** Files with the same folder and prefix are of one process. */
  folder: string;
  prefix: string;
  /** Which of the process's tables it is, such as `kernel_trace`. */
  table?: string;
  host?: string;
  rank?: number;
  pass?: { root: string; pass: number };
  /** The folder whose results a log, a request or a description tells about. */
  about: string;
  workloadPass?: WorkloadPass;
  waves?: WaveOrigin;
}

/** From ROCm 6.3, files are `<host>/<pid>_...` unless the user names them. The one folder that was opened is the user's `-d`. */
export function hostInPath(folder: string, prefix: string, root: string): string | undefined {
  const name = basename(folder);
  return /^\d+$/.test(prefix) && folder !== root && !isPassFolder(name) ? name : undefined;
}

/** By the way in which ROCm's profilers name files and folders. It holds for a format that says nothing else. */
export function usualIdentity({ path, name, root }: FilePlace): PathIdentity {
  const { folder, prefix, kind } = parseOutputName(path);
  return {
    folder,
    prefix,
    table: kind,
    host: hostInPath(folder, prefix, root),
    rank: rankInPath(name),
    pass: passOf(folder),
    about: isRequestFolder(folder) ? dirname(folder) : folder,
  };
}
