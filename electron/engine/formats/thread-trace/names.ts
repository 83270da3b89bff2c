import { basename, dirname } from 'node:path';
import type { WaveTraceRecord } from '../../store/waveTrace';
import { hostInPath, type FilePlace, type WaveOrigin } from '../common/identity';

/** What the names of a thread trace's files say. The start of a name is the user's, so they are matched from the right. */
export interface TraceName {
  folder: string;
  /** With the folder, this names a process. */
  prefix: string;
  /** The same for all streams of one dispatch. */
  set: string;
  agent?: number;
  engine?: number;
  dispatch?: number;
}

export const DECODED_INDEX = 'filenames.json';

const nameOf = (path: string): string => basename(path).replace(/\.gz$/i, '');

export function parseStreamName(path: string): TraceName {
  const folder = dirname(path);
  const stem = nameOf(path).replace(/\.\w+$/, '');
  const current = /^(?:(.*)_)?(\d+)_shader_engine_(\d+)_(\d+)$/.exec(stem);
  if (current) {
    const [agent, engine, dispatch] = current.slice(2).map(Number);
    return { folder, prefix: current[1] ?? '', set: `${current[1]} ${agent} ${dispatch}`, agent, engine, dispatch };
  }
  // rocprofv2's names, and those of streams that were numbered as they were taken out of something else.
  const older = /^(?:\d+_(?=kern))?(.*)_se(\d+)$/.exec(stem);
  return { folder, prefix: older ? '' : stem, set: older?.[1] ?? stem, engine: older ? Number(older[2]) : undefined };
}

export function parseCodeObjectName(path: string): { prefix: string; arch: string; id: number } | undefined {
  const match = /^(?:(.*)_)?(gfx\w+?)_code_object_id_(\d+)\.out$/.exec(nameOf(path));
  return match ? { prefix: match[1] ?? '', arch: match[2], id: Number(match[3]) } : undefined;
}

/** Of a decoded folder, or of its statistics. */
export function parseDecodedName(path: string): { agent?: number; dispatch?: number } {
  const [agent, dispatch] = /ui_output_agent_(\d+)_dispatch_(\d+)/.exec(basename(path))?.slice(1).map(Number) ?? [];
  return { agent, dispatch };
}

export function isStatisticsName(path: string): boolean {
  return /^(stats_.*|att_output)\.csv$/i.test(nameOf(path));
}

export function waveOriginOf({ path, root }: FilePlace, { source, dispatch }: WaveTraceRecord): WaveOrigin {
  const { folder, prefix, set } = parseStreamName(path);
  // Decoded output names no process, and lies beside the results or one folder above them.
  if (source === 'decoded') return { prefix: '', launcher: { folder: dirname(folder) } };
  return {
    prefix,
    host: hostInPath(folder, prefix, root),
    loneName: dispatch === undefined ? set : undefined,
    launcher: source === 'raw' ? { folder, prefix } : { folder },
  };
}
