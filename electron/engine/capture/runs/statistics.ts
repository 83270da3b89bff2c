import { groups } from 'd3-array';
import type { LoadedFile, Process } from './model';

/** The tables of kernel statistics whose folders hold no kernel trace of their process. Of copies, one counts. */
export function loneStatistics(files: LoadedFile[], processes: Process[]): LoadedFile[] {
  const traced = processes.filter(({ tracks }) => tracks.some(({ stored }) => stored.kind === 'kernel'));
  const isTraced = ({ fromPath }: LoadedFile): boolean =>
    traced.some(({ folder, prefix }) => folder === fromPath.folder && (prefix === fromPath.prefix || !fromPath.table));
  const lone = files.filter((file) => file.segment.manifest.totals && !isTraced(file));
  return groups(lone, ({ segment }) => JSON.stringify(segment.manifest.totals)).map(([, [first]]) => first);
}
